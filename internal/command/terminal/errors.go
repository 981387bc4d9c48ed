package terminal

import (
	"net/url"
	"strings"
)

// Multiline marks an error in which every line break is part of the message, and none comes from a user's text.
type Multiline struct{ Err error }

func (m Multiline) Error() string { return m.Err.Error() }

func (m Multiline) Unwrap() error { return m.Err }

// Error prints an error after a prefix. Any further lines are indented, so that each error starts at the margin.
func (t *Terminal) Error(prefix string, err error) {
	for _, line := range ErrorLines(err) {
		t.Line("%s%s", prefix, line)
		prefix = "  "
	}
}

// ErrorLines splits an error at the line breaks that belong to its message. A line break in the text that it quotes,
// such as a file's name, stays inside its line, where it is escaped when the line is printed.
func ErrorLines(err error) []string {
	text := err.Error()
	if !strings.Contains(text, "\n") {
		return []string{text}
	}
	switch err := err.(type) { //nolint:errorlint // Each error of the tree is visited in turn.
	case Multiline, *url.Error:
		// A url.Error quotes its URL, and may carry client-go's paragraphs of advice about a credential plugin.
		return paragraphLines(text)
	case interface{ Unwrap() error }:
		return linesAround(text, []error{err.Unwrap()})
	case interface{ Unwrap() []error }:
		return linesAround(text, err.Unwrap())
	}
	// Both versions of the YAML library list their errors in this form.
	if list, isYAML := strings.CutPrefix(text, yamlHeading+"\n  line "); isYAML {
		lines := []string{yamlHeading}
		for item := range strings.SplitSeq(list, "\n  line ") {
			lines = append(lines, "line "+item)
		}
		return lines
	}
	return []string{text}
}

const yamlHeading = "yaml: unmarshal errors:"

// paragraphLines returns the lines that aren't blank, with their leading tabs as spaces.
func paragraphLines(text string) (lines []string) {
	for line := range strings.SplitSeq(text, "\n") {
		if words := strings.TrimLeft(line, "\t"); strings.TrimSpace(words) != "" {
			lines = append(lines, strings.Repeat("  ", len(line)-len(words))+words)
		}
	}
	return lines
}

// linesAround splits the text of an error that wraps some causes: within each cause, and between those that errors.Join has joined.
func linesAround(text string, causes []error) []string {
	lines := []string{""}
	for i, cause := range causes {
		if cause == nil {
			continue
		}
		before, after, isQuoted := strings.Cut(text, cause.Error())
		if !isQuoted {
			continue
		}
		if i > 0 && before == "\n" {
			lines, before = append(lines, ""), ""
		}
		for j, line := range ErrorLines(cause) {
			if j == 0 {
				lines[len(lines)-1] += before + line
			} else {
				lines = append(lines, line)
			}
		}
		text = after
	}
	lines[len(lines)-1] += text
	return lines
}
