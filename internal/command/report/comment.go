package report

import (
	"fmt"
	"html"
	"strings"
	"unicode/utf8"

	"github.com/kindscope/kindscope/internal/command/terminal"
)

// GitHub takes 65,536 characters in a comment. Bytes are counted, which are never fewer, and some are left for a line of the user's own.
const (
	maxCommentBytes = 65_000
	maxDetailsBytes = 12_000
	maxLineRunes    = 300
	// sectionBytes is enough for a section's heading and remark, and its note of what was cut.
	sectionBytes = 450
)

// section is one list of a comment.
type section struct {
	// title and remark are Markdown.
	title, remark string
	// isVital sections get their room first.
	isVital bool
	entries []entry
	// shown has the Markdown of the first entries, as many as fit. Shortened counts those without their details.
	shown     []string
	shortened int
}

// entry is one item of a section. Users' text appears only in code spans and blocks, where GitHub sees no markup, mention or link.
type entry struct {
	// subject and quote may be users' text, and details is lines that a Terminal has printed.
	subject, quote, details string
	// remark is Kindscope's own sentence. With details, it must have no markup.
	remark string
}

func (s *section) add(one entry) { s.entries = append(s.entries, one) }

// fitComment gives every vital entry a line before any gets its details, and then does the same for the others.
func fitComment(head string, sections []*section, foot string) string {
	room := maxCommentBytes - len(head) - len(foot) - len(sections)*sectionBytes
	var vital, others []*section
	for _, s := range sections {
		if s.isVital {
			vital = append(vital, s)
		} else {
			others = append(others, s)
		}
	}
	for _, group := range [][]*section{vital, others} {
		room = listInTurns(group, room)
		for _, s := range group {
			room = s.addDetails(room)
		}
	}
	blocks := []string{head}
	for _, s := range sections {
		blocks = append(blocks, s.markdown()...)
	}
	return joinBlocks(append(blocks, foot))
}

// joinBlocks puts an empty line between any two blocks but the items of a list.
func joinBlocks(blocks []string) string {
	var text strings.Builder
	for i, block := range blocks {
		if i > 0 && (block[0] != '-' || blocks[i-1][0] != '-') {
			text.WriteString("\n")
		}
		text.WriteString(block)
	}
	return text.String()
}

// listInTurns keeps one long section from taking the room of the others. It returns the room that is left.
func listInTurns(sections []*section, room int) int {
	for hasAdded := true; hasAdded; {
		hasAdded = false
		for _, s := range sections {
			if len(s.shown) == len(s.entries) {
				continue
			}
			if line := s.entries[len(s.shown)].line(); len(line) <= room {
				s.shown, room, hasAdded = append(s.shown, line), room-len(line), true
			}
		}
	}
	return room
}

func (s *section) addDetails(room int) int {
	const gaps = len("\n\n")
	for i, line := range s.shown {
		if s.entries[i].details == "" {
			continue
		}
		if folded := s.entries[i].folded(); len(folded)+gaps-len(line) <= room {
			s.shown[i], room = folded, room-len(folded)-gaps+len(line)
		} else {
			s.shortened++
		}
	}
	return room
}

func (s *section) markdown() (blocks []string) {
	if len(s.entries) == 0 {
		return nil
	}
	if blocks = []string{fmt.Sprintf("#### %s (%d)\n", s.title, len(s.entries))}; s.remark != "" {
		blocks = append(blocks, s.remark+"\n")
	}
	blocks = append(blocks, s.shown...)
	var cuts []string
	if unlisted := len(s.entries) - len(s.shown); unlisted > 0 {
		cuts = append(cuts, fmt.Sprintf("%d of these", unlisted))
	}
	if s.shortened > 0 {
		cuts = append(cuts, fmt.Sprintf("the details of %d", s.shortened))
	}
	if len(cuts) > 0 {
		blocks = append(blocks, "*Left out to fit in a comment: "+strings.Join(cuts, ", and ")+". The text and JSON outputs have everything.*\n")
	}
	return blocks
}

func (e entry) heading(code func(string) string) string {
	var parts []string
	if e.subject != "" {
		parts = append(parts, code(e.subject))
	}
	if e.quote != "" {
		parts = append(parts, code(e.quote))
	}
	if e.remark != "" {
		parts = append(parts, e.remark)
	}
	return strings.Join(parts, " · ")
}

func (e entry) line() string { return "- " + e.heading(codeSpan) + "\n" }

// folded has its heading in HTML, since Markdown isn't read in a summary.
func (e entry) folded() string {
	heading := e.heading(func(text string) string { return "<code>" + html.EscapeString(oneLine(text)) + "</code>" })
	return "<details><summary>" + heading + "</summary>\n\n" + codeBlock(e.details) + "\n</details>\n"
}

func oneLine(text string) string { return clipped(terminal.WithoutLogCommands(terminal.Safe(text))) }

func clipped(line string) string {
	if utf8.RuneCountInString(line) <= maxLineRunes {
		return line
	}
	return fmt.Sprintf("%.*s…", maxLineRunes, line)
}

// fence is a run of backticks that a text doesn't have.
func fence(text string, least int) string {
	run := strings.Repeat("`", least)
	for strings.Contains(text, run) {
		run += "`"
	}
	return run
}

func codeSpan(text string) string {
	if text = oneLine(text); strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return fence(text, 1) + text + fence(text, 1)
}

func codeBlock(text string) string {
	var kept strings.Builder
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		if kept.Len() > maxDetailsBytes {
			fmt.Fprintf(&kept, "# Left out: %s.\n", terminal.Count(len(lines)-i, "more line"))
			break
		}
		kept.WriteString(clipped(line) + "\n")
	}
	marks := fence(kept.String(), 3)
	return marks + "diff\n" + kept.String() + marks + "\n"
}
