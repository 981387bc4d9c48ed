package splice

import (
	"slices"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
)

// source is the lines of text that one object occupies. YAML nodes only record where they start, so source finds where they end.
type source struct {
	root *yamlnode.Node
	json bool
	// text is in code points, as columns are. Its lines begin at lineStarts, and the first has the number firstLine.
	text       []rune
	lineStarts []int
	firstLine  int
	start, end int
}

// slot is an entry of a map or an item of a list. In a block it runs from its key or dash to the end of its last line.
type slot struct {
	key, value *yamlnode.Node
	start, end int
}

func isFlow(node *yamlnode.Node) bool { return node.Style&yamlnode.FlowStyle != 0 }

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

func newSource(doc *document.Parsed, root *yamlnode.Node) *source {
	s := &source{root: root, json: doc.Format == document.JSON, firstLine: root.Line}
	lines, last := doc.Lines(), root
	for len(last.Content) > 0 {
		last = last.Content[len(last.Content)-1]
	}
	// The last scalar may span more lines, and closing brackets may follow it.
	end := min(last.Line, len(lines))
	for end < len(lines) && continues(lines[end], root) {
		end++
	}
	for _, line := range lines[min(root.Line-1, end):end] {
		s.lineStarts = append(s.lineStarts, len(s.text))
		s.text = append(append(s.text, []rune(line)...), '\n')
	}
	if isFlow(root) {
		s.start, s.end = s.at(root), s.flowEnd(root)
	} else {
		s.start = s.at(root.Content[0])
		s.end = s.lastContent(s.start, len(s.text))
	}
	return s
}

// continues reports whether a line after the start of a map's last scalar may still belong to the map.
func continues(line string, mapping *yamlnode.Node) bool {
	text := strings.TrimSpace(line)
	return text == "" || text[0] == '#' || isFlow(mapping) && strings.ContainsAny(text[:1], "]},") || document.Indentation(line) >= mapping.Content[0].Column
}

func (s *source) at(node *yamlnode.Node) int {
	if line := node.Line - s.firstLine; line < len(s.lineStarts) {
		return min(s.lineStarts[line]+node.Column-1, len(s.text))
	}
	return len(s.text)
}

func (s *source) slice(from, to int) string { return string(s.text[min(from, to):to]) }

func (s *source) lineOf(offset int) int {
	line, exact := slices.BinarySearch(s.lineStarts, offset)
	if !exact {
		line--
	}
	return line
}

// column counts from 0.
func (s *source) column(offset int) int { return offset - s.lineStarts[s.lineOf(offset)] }

// lastContent is the end of the last line before limit that belongs to the slot that begins at start.
func (s *source) lastContent(start, limit int) int {
	for end := limit; end > start; {
		from := s.lineStarts[s.lineOf(end-1)]
		line := strings.TrimSuffix(s.slice(from, end), "\n")
		if from <= start || strings.TrimSpace(line) != "" && (!isComment(line) || document.Indentation(line) > s.column(start)) {
			return from + len([]rune(line))
		}
		end = from
	}
	return start
}

// dash finds the dash of a list item. There may be a comment between the two.
func (s *source) dash(item *yamlnode.Node) int {
	end := s.at(item)
	for line := s.lineOf(end); line >= 0; line-- {
		text, _, _ := strings.Cut(s.slice(s.lineStarts[line], end), "#")
		if at := strings.LastIndexByte(text, '-'); at >= 0 {
			return s.lineStarts[line] + len([]rune(text[:at]))
		}
		end = s.lineStarts[line]
	}
	return s.at(item)
}

// slots lists the entries of a map or the items of a list. For a block collection, end is where it ends.
func (s *source) slots(node *yamlnode.Node, end int) (slots []slot) {
	for i, child := range node.Content {
		switch {
		case node.Kind == yamlnode.MappingNode && i%2 == 0:
			slots = append(slots, slot{key: child, value: node.Content[i+1], start: s.at(child)})
		case node.Kind == yamlnode.MappingNode:
		case isFlow(node):
			slots = append(slots, slot{value: child, start: s.at(child)})
		default:
			slots = append(slots, slot{value: child, start: s.dash(child)})
		}
	}
	for i := range slots {
		switch {
		case isFlow(node):
			slots[i].end = s.flowEnd(slots[i].value)
		case i+1 < len(slots):
			slots[i].end = s.lastContent(slots[i].start, slots[i+1].start)
		default:
			slots[i].end = s.lastContent(slots[i].start, end)
		}
	}
	return slots
}

// flowEnd is the end of a bracketed collection, or of a scalar inside one.
func (s *source) flowEnd(node *yamlnode.Node) int {
	at := s.at(node)
	if !isFlow(node) {
		if end, found := s.scalarEnd(node); found {
			return end
		}
		for at < len(s.text) && !strings.ContainsRune(",]}\n", s.text[at]) {
			at++
		}
		return at
	}
	if len(node.Content) > 0 {
		at = s.flowEnd(node.Content[len(node.Content)-1])
	}
	for inComment := false; at < len(s.text); at++ {
		r := s.text[at]
		if inComment = r == '#' || inComment && r != '\n'; !inComment && (r == ']' || r == '}') {
			return at + 1
		}
	}
	return at
}

// scalarEnd finds the end of a scalar that is quoted, or plain and on one line.
func (s *source) scalarEnd(node *yamlnode.Node) (end int, found bool) {
	at := s.at(node)
	if node.Kind != yamlnode.ScalarNode || at == len(s.text) {
		return 0, false
	}
	quote := s.text[at]
	if quote != '"' && quote != '\'' {
		end = min(at+len([]rune(node.Value)), len(s.text))
		return end, node.Value != "" && s.slice(at, end) == node.Value
	}
	for at++; at+1 < len(s.text); at++ {
		switch r := s.text[at]; {
		case quote == '"' && r == '\\', quote == '\'' && r == quote && s.text[at+1] == quote:
			at++
		case r == quote:
			return at + 1, true
		}
	}
	return 0, false
}

// within returns the whole document, with the object replaced by text.
func (s *source) within(lines []string, text string) string {
	own := s.slice(0, s.start) + text + strings.TrimSuffix(s.slice(s.end, len(s.text)), "\n")
	all := slices.Concat(lines[:s.firstLine-1], []string{own}, lines[s.firstLine-1+len(s.lineStarts):])
	if strings.TrimSpace(all[0]) == "---" {
		all = all[1:]
	}
	return strings.Join(all, "\n") + "\n"
}

// edits returns a single edit that turns the object's text into the given text, leaving out their common prefix and suffix.
func (s *source) edits(text string) []diag.Edit {
	from, to, current := s.start, s.end, []rune(text)
	for from < to && len(current) > 0 && s.text[from] == current[0] {
		from, current = from+1, current[1:]
	}
	for from < to && len(current) > 0 && s.text[to-1] == current[len(current)-1] {
		to, current = to-1, current[:len(current)-1]
	}
	if from == to && len(current) == 0 {
		return nil
	}
	span := diag.Span{Line: s.firstLine + s.lineOf(from), Column: s.column(from) + 1, EndLine: s.firstLine + s.lineOf(to), EndColumn: s.column(to) + 1}
	return []diag.Edit{{Span: span, Text: string(current)}}
}

// shift moves every line but the first to the right, or to the left.
func shift(text string, by int) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines[1:] {
		if line != "" {
			lines[i+1] = strings.Repeat(" ", max(by, 0)) + line[min(max(-by, 0), document.Indentation(line)):]
		}
	}
	return strings.Join(lines, "\n")
}
