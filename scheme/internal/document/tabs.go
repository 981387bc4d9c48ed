package document

import (
	"slices"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// untabbed is a document with spaces in place of the tabs that indent it.
type untabbed struct {
	text  []byte
	edits []diag.Edit
}

// readPastTabs gives a document that tabs broke its fix, and reads it as if that were applied, so
// that its other problems show too. It reports whether any way of reading the tabs gave valid YAML.
func (p *Parsed) readPastTabs() bool {
	for _, indent := range []indenter{asNeighbours, tabsOf(2), tabsOf(4), tabsOf(8)} {
		spaced := p.untab(indent)
		if len(spaced.edits) == 0 {
			continue
		}
		trial := &Parsed{Document: Document{Text: spaced.text}, untabbed: &untabbed{text: spaced.text}}
		if trial.parseYAML(); trial.Value == nil {
			continue
		}
		first := spaced.edits[0]
		column := strings.IndexByte(p.line(first.Line), '\t') + 1
		problem := p.refuse(diag.At(first.Line, column, 1), diag.Syntax, "YAML doesn't allow a tab for indentation; use spaces. The rest was checked as if it had them")
		problem.Offer(&diag.Fix{Title: "Indent with spaces", Edits: spaced.edits})
		p.Value, p.Raw, p.untabbed, p.tree = trial.Value, trial.Raw, &spaced, nil
		p.findLosses()
		return true
	}
	return false
}

// indenter says how many spaces a line's indentation stands for, given the lines above it and its content.
// It is negative when it can't tell.
type indenter func(above []string, indent, content string) int

func tabsOf(width int) indenter {
	return func(_ []string, indent, _ string) (column int) {
		for _, c := range indent {
			if column++; c == '\t' {
				column += (width - column%width) % width
			}
		}
		return column
	}
}

// asNeighbours is for a stray tab among spaces. The line goes under a key that opens a block; or else
// where a common width of tab lines it up with an open block, the innermost first; or else beside the line above.
func asNeighbours(above []string, indent, content string) int {
	isDash := strings.HasPrefix(content, "- ")
	var open []int
	limit := -1
	for _, line := range slices.Backward(above) {
		if isBlank(line) {
			continue
		}
		dash, key := indentation(line), len(line)-len(strings.TrimLeft(line, " -"))
		if limit < 0 && strings.HasSuffix(strings.TrimSpace(line), ":") {
			return key + 2
		}
		if limit >= 0 && dash >= limit {
			continue
		}
		if limit = dash; isDash && key > dash {
			open = append(open, dash)
		} else if !isDash {
			open = append(open, key)
		}
	}
	for _, column := range open {
		if slices.ContainsFunc([]int{2, 4, 8}, func(width int) bool { return tabsOf(width)(nil, indent, "") == column }) {
			return column
		}
	}
	return append(open, -1)[0]
}

func (p *Parsed) untab(indent indenter) (spaced untabbed) {
	lines := slices.Clone(p.Lines())
	stray := slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, " ") && !hasTabIndent(line) })
	s := newScanner()
	for i, line := range lines {
		if content := strings.TrimLeft(line, " \t"); hasTabIndent(line) && !s.inText(indentation(line)) {
			width := len(line) - len(content)
			above := lines[:i]
			if !stray {
				above = nil
			}
			column := indent(above, line[:width], content)
			if column < 0 {
				return untabbed{}
			}
			spaces := strings.Repeat(" ", column)
			lines[i], spaced.edits = spaces+content, append(spaced.edits, diag.Edit{Span: diag.At(i+1, 1, width), Text: spaces})
		}
		s.scanLine([]byte(lines[i]), 0)
	}
	spaced.text = []byte(strings.Join(lines, "\n") + "\n")
	return spaced
}

func hasTabIndent(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " "), "\t") }

// restoreColumns moves the nodes of the text with spaces to where they stand in the text with tabs.
func (u *untabbed) restoreColumns(node *yamlnode.Node) {
	if at, found := slices.BinarySearchFunc(u.edits, node.Line, func(edit diag.Edit, line int) int { return edit.Line - line }); found {
		node.Column += u.edits[at].EndColumn - 1 - len(u.edits[at].Text)
	}
	for _, child := range node.Content {
		u.restoreColumns(child)
	}
}
