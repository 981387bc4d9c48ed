package view

import (
	"strings"
)

// description draws the text of a schema. That is a Go comment, in which authors use some Markdown: paragraphs,
// lists, headings, tables, indented or fenced code, and what inline draws. Nothing else counts, and HTML stays text.
func description(text string) node {
	var blocks []node
	for _, b := range blocksOf(text) {
		switch b.tag {
		case "pre":
			blocks = append(blocks, el("pre", strings.Join(b.lines, "\n")))
		case "p", "p.title":
			blocks = append(blocks, el(b.tag, inline(strings.Join(b.lines, " "))))
		default:
			blocks = append(blocks, el(b.tag, each(b.lines, func(item string) node { return el("li", inline(item)) })))
		}
	}
	return when(len(blocks) > 0, el("div.description", blocks))
}

// opening is as many whole sentences of a description as make a line or two, and whether there is more.
func opening(text string) (start string, more bool) {
	const enough = 190
	blocks := blocksOf(text)
	if len(blocks) == 0 {
		return "", false
	}
	paragraph := strings.Join(blocks[0].lines, " ")
	for sentence := range strings.SplitAfterSeq(paragraph, ". ") {
		midSentence := strings.HasSuffix(start, "e.g. ") || strings.HasSuffix(start, "i.e. ") || strings.Count(start, "`")%2 == 1 || strings.Count(start, "**")%2 == 1
		if start != "" && !midSentence && len(start)+len(sentence) > enough {
			break
		}
		start += sentence
	}
	return strings.TrimSpace(start), len(blocks) > 1 || len(start) < len(paragraph)
}

type block struct {
	tag   string
	lines []string
}

func blocksOf(text string) (blocks []block) {
	fenced, open := false, false
	add := func(tag, line string) {
		if last := len(blocks) - 1; last >= 0 && blocks[last].tag == tag && (open || tag[0] != 'p' || tag == "pre") {
			blocks[last].lines = append(blocks[last].lines, line)
		} else {
			blocks = append(blocks, block{tag, []string{line}})
		}
		open = true
	}
	for line := range strings.SplitSeq(text, "\n") {
		trimmed := strings.TrimSpace(line)
		list, item := listItem(trimmed)
		switch last := len(blocks) - 1; {
		case strings.HasPrefix(trimmed, "```") && strings.Count(trimmed, "```") == 1:
			fenced = !fenced
		case fenced:
			add("pre", line)
		case trimmed == "" || trimmed == "---":
			open = false
		case headingOf(line) != "":
			open = false
			add("p.title", headingOf(line))
			open = false
		case strings.HasPrefix(trimmed, "|") && strings.HasSuffix(trimmed, "|"):
			add("pre", trimmed)
		case list != "":
			for _, own := range splitItems(item, trimmed[:len(trimmed)-len(item)]) {
				add(list, own)
			}
		case open && (blocks[last].tag == "ul" || blocks[last].tag == "ol"):
			blocks[last].lines[len(blocks[last].lines)-1] += " " + trimmed
		case (line[0] == '\t' || strings.HasPrefix(line, "    ")) && (!open || blocks[last].tag == "pre"):
			add("pre", strings.TrimPrefix(line, "\t"))
		default:
			lead, items := flattenedList(trimmed)
			add("p", lead)
			for _, own := range items {
				add("ul", own)
			}
		}
	}
	return blocks
}

// headingOf needs two marks or more, since one also begins a comment in an example.
func headingOf(line string) string {
	if marks, title, _ := strings.Cut(line, " "); len(marks) > 1 && strings.Trim(marks, "#") == "" {
		return title
	}
	return ""
}

func listItem(line string) (tag, item string) {
	marker, item, _ := strings.Cut(line, " ")
	switch digits := strings.TrimRight(marker, ".)"); {
	case marker == "-" || marker == "*":
		return "ul", item
	case len(marker) == len(digits)+1 && len(digits) > 0 && len(digits) < 3 && strings.Trim(digits, "0123456789") == "":
		return "ol", item
	}
	return "", ""
}

// flattenedList finds a list that Kubernetes' generator has joined into one line: "Values: - A does. - B does."
func flattenedList(line string) (lead string, items []string) {
	for _, marker := range []string{"- ", "* "} {
		if lead, rest, found := strings.Cut(line, ": "+marker); found {
			return lead + ":", splitItems(rest, marker)
		}
	}
	return line, nil
}

// splitItems cuts only where a marker follows the end of a sentence or precedes a quoted value, since a dash may be ordinary punctuation.
func splitItems(text, marker string) (items []string) {
	for piece := range strings.SplitSeq(text, " "+marker) {
		last := len(items) - 1
		if last >= 0 && !strings.HasSuffix(items[last], ".") && !strings.HasSuffix(items[last], ";") && !startsItem(piece) {
			items[last] += " " + marker + piece
		} else {
			items = append(items, piece)
		}
	}
	return items
}

func startsItem(piece string) bool {
	word, _, _ := strings.Cut(piece, " ")
	return word != "" && (strings.ContainsAny(word[:1], "\"'`") || strings.HasSuffix(word, ":"))
}
