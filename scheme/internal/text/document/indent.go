package document

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// This file lists the ways to replace tabs with spaces. tabs.go chooses among them.

func hasTabIndent(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " "), "\t") }

// margin is the indentation and the list dashes before a line's content.
type margin struct{ lead, dashes string }

func marginOf(line string) margin {
	rest := strings.TrimLeft(line, " \t")
	m := margin{lead: line[:len(line)-len(rest)]}
	for strings.HasPrefix(rest, "- ") || strings.HasPrefix(rest, "-\t") {
		rest = strings.TrimLeft(rest[1:], " \t")
	}
	m.dashes = line[len(m.lead) : len(line)-len(rest)]
	return m
}

func (m margin) String() string { return m.lead + m.dashes }

func (m margin) hasTab() bool {
	return strings.Contains(m.lead, "\t") || strings.Contains(m.dashes, "\t")
}

// indenter goes through a document's lines, and remembers how it has indented them.
type indenter struct {
	scanner
	// textIndent is the indentation of the open block scalar, once its first line has been read.
	textIndent int
	// run has the columns chosen for the consecutive tab-indented lines just above.
	run     []placed
	last    *edited
	guessed bool
}

type placed struct {
	lead   string
	column int
}

// edited is a linked list of edits, so that alternative indentations can share their common prefix.
type edited struct {
	diag.Edit
	before *edited
}

// mustChange reports whether a line has a tab where YAML allows none.
func (in *indenter) mustChange(line string) bool {
	switch {
	case !marginOf(line).hasTab(), in.quote != 0, in.flow > 0:
		return false
	case in.inText(Indentation(line)):
		return hasTabIndent(line) && (in.textIndent == 0 || Indentation(line) < in.textIndent)
	}
	return true
}

// pass moves to the next line, after replacing this line's margin with spaced.
func (in *indenter) pass(number int, line, spaced string) {
	if old := marginOf(line).String(); spaced != old {
		in.last, line = &edited{diag.Edit{Span: diag.At(number, 1, len(old)), Text: spaced}, in.last}, spaced+line[len(old):]
	}
	if strings.TrimSpace(line) == "" {
		return
	}
	if !in.inText(Indentation(line)) {
		in.textIndent = 0
	} else if in.textIndent == 0 {
		in.textIndent = Indentation(line)
	}
	in.scanLine([]byte(line), 0)
}

func (in *indenter) result(lines []string) untabbed {
	way := untabbed{guessed: in.guessed}
	lines = slices.Clone(lines)
	for at := in.last; at != nil; at = at.before {
		lines[at.Line-1], way.edits = at.Text+lines[at.Line-1][at.EndColumn-1:], append(way.edits, at.Edit)
	}
	slices.Reverse(way.edits)
	way.text = []byte(strings.Join(lines, "\n") + "\n")
	return way
}

// withTabStops reads tabs as an editor shows them.
func (p *Parsed) withTabStops(width int) untabbed {
	in := indenter{scanner: newScanner()}
	for i, line := range p.Lines() {
		spaced := marginOf(line).String()
		if in.mustChange(line) {
			for at := strings.IndexByte(spaced, '\t'); at >= 0; at = strings.IndexByte(spaced, '\t') {
				spaced = spaced[:at] + strings.Repeat(" ", width-at%width) + spaced[at+1:]
			}
			// Inside a block scalar, a tab could be either indentation or content.
			in.guessed = in.guessed || in.inText(Indentation(spaced))
		}
		in.pass(i+1, line, spaced)
	}
	return in.result(p.Lines())
}

// linedUp handles a mix of tabs and spaces. It tries each line at every column that fits the lines around it.
func (p *Parsed) linedUp() (ways []untabbed) {
	const mostWays, mostBytes = 64, 1 << 20
	most, lines := min(mostWays, mostBytes/len(p.Text)+1), p.Lines()
	all, cut := []indenter{{scanner: newScanner()}}, false
	for i, line := range lines {
		var next []indenter
		for _, in := range all {
			if in.mustChange(line) {
				next = append(next, in.branches(lines, i)...)
				continue
			}
			if !isBlank(line) {
				in.run = nil
			}
			in.pass(i+1, line, marginOf(line).String())
			next = append(next, in)
		}
		all, cut = next[:min(len(next), most)], cut || len(next) > most
	}
	for _, in := range all {
		in.guessed = in.guessed || cut
		ways = append(ways, in.result(lines))
	}
	return ways
}

// branches returns a copy of the indenter for each way to indent one line.
func (in *indenter) branches(lines []string, i int) (all []indenter) {
	line, m, below := lines[i], marginOf(lines[i]), columnsBelow(lines[i+1:])
	dashes := strings.Repeat("- ", strings.Count(m.dashes, "-"))
	if !strings.Contains(m.dashes, "\t") {
		dashes = m.dashes
	}
	branch := func(column int, dashes string) {
		other := *in
		other.blocks = slices.Clone(in.blocks)
		if !isBlank(line) && hasTabIndent(line) && !slices.Contains(in.run, placed{m.lead, column}) {
			other.run = append(slices.Clip(in.run), placed{m.lead, column})
		}
		other.guessed = in.guessed || in.inText(column) && strings.TrimSpace(line) != ""
		other.pass(i+1, line, strings.Repeat(" ", column)+dashes)
		all = append(all, other)
	}
	for _, column := range in.columnsFor(lines, i, below, len(dashes)) {
		branch(column, dashes)
		// The item's other keys may show how many spaces follow the dash.
		if len(below) > 0 && dashes != m.dashes && below[0] > column+len(dashes) {
			branch(column, dashes+strings.Repeat(" ", below[0]-column-len(dashes)))
		}
	}
	return all
}

// columnsFor lists where a line could start, the innermost first.
func (in *indenter) columnsFor(lines []string, i int, below []int, dashWidth int) (columns []int) {
	line, lead := lines[i], marginOf(lines[i]).lead
	switch {
	case !hasTabIndent(line):
		return []int{len(lead)}
	case strings.TrimSpace(line) == "":
		return []int{0}
	case isBlank(line) && !in.inBlockScalar:
		return append(below, 0)[:1]
	}
	innermost := append([]int{-1}, in.blocks...)[len(in.blocks)]
	isText := dashWidth == 0 && !strings.Contains(line+" ", ": ")
	if in.inBlockScalar && in.textIndent > 0 {
		columns = []int{in.textIndent}
	} else if !in.inScalar || in.inBlockScalar || isText {
		// The line may start a new block, which the lines below continue.
		for _, column := range below {
			columns = append(columns, column-dashWidth, column)
		}
		columns = slices.DeleteFunc(append(columns, max(innermost+2, strings.Count(lead, " "))), func(column int) bool { return column <= innermost })
		slices.Sort(columns)
		slices.Reverse(columns)
	}
	for _, column := range slices.Backward(in.blocks) {
		columns = append(columns, column)
	}
	return slices.DeleteFunc(slices.Compact(append(columns, 0)), func(column int) bool {
		return column < strings.Count(lead, " ") || slices.ContainsFunc(in.run, func(above placed) bool { return above.contradicts(placed{lead, column}) })
	})
}

// contradicts reports whether the chosen columns of two lines disagree with the nesting that their tabs imply.
func (a placed) contradicts(b placed) bool {
	return a.lead == b.lead && a.column != b.column ||
		a.lead != b.lead && (strings.HasPrefix(b.lead, a.lead) && b.column <= a.column || strings.HasPrefix(a.lead, b.lead) && a.column <= b.column)
}

// columnsBelow returns the indentation of the next line without tabs, and of each later line that is indented less.
func columnsBelow(lines []string) (columns []int) {
	const reach = 500
	for _, line := range lines[:min(len(lines), reach)] {
		if !isBlank(line) && !hasTabIndent(line) && (columns == nil || Indentation(line) < columns[len(columns)-1]) {
			columns = append(columns, Indentation(line))
		}
	}
	return columns
}
