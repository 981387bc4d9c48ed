package document

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// Substitution replaces the bytes of a document from Start to End, on one line, with text that has no line break.
type Substitution struct {
	Start, End int
	Text       string
	// StandsIn is set when Text is a made-up value. Messages then show the original text instead.
	StandsIn bool
}

// substituted maps a substituted document's problems back to the original text.
type substituted struct {
	written Document
	// changes are by line, and from left to right.
	changes  map[int][]change
	standIns *strings.Replacer
}

// change is a substitution with its column in the substituted text.
type change struct {
	Substitution
	column, width, writtenWidth int
}

// Substitute returns the document with the substitutions made, which must be in order. Its problems get positions in the original text.
func (d Document) Substitute(substitutions []Substitution) Document {
	if len(substitutions) == 0 {
		return d
	}
	s := &substituted{written: d, changes: map[int][]change{}}
	var text []byte
	var standIns []string
	at, done := splitter{line: 1, column: 1}, 0
	for _, next := range substitutions {
		at.text = d.Text[done:next.Start]
		text = append(append(text, at.text...), next.Text...)
		at.skip(len(at.text))
		written, width := d.Text[next.Start:next.End], utf8.RuneCountInString(next.Text)
		s.changes[at.line] = append(s.changes[at.line], change{next, at.column, width, utf8.RuneCount(written)})
		if at.column, done = at.column+width, next.End; next.StandsIn {
			standIns = append(standIns, next.Text, string(written))
		}
	}
	s.standIns = strings.NewReplacer(standIns...)
	d.Text, d.substituted = append(text, d.Text[done:]...), s
	return d
}

// IsSubstituted reports whether any substitutions have been made in the text.
func (d Document) IsSubstituted() bool { return d.substituted != nil }

// AsWritten replaces the made-up values in a text with what the user wrote.
func (d Document) AsWritten(text string) string {
	if d.substituted == nil {
		return text
	}
	return d.substituted.standIns.Replace(text)
}

// StandIns maps each made-up value to the text that it replaced.
func (d Document) StandIns() map[string]string {
	pairs := map[string]string{}
	if d.substituted == nil {
		return pairs
	}
	for _, changes := range d.substituted.changes {
		for _, c := range changes {
			if c.StandsIn {
				pairs[c.Text] = string(d.substituted.written.Text[c.Start:c.End])
			}
		}
	}
	return pairs
}

// column converts a column to the original text. A column inside a change
// maps to the start of the replaced text, or to its end if isEnd is set.
func (s *substituted) column(line, column int, isEnd bool) int {
	shift := 0
	for _, c := range s.changes[line] {
		switch {
		case column < c.column || column == c.column && (c.width > 0 || !isEnd):
			return column + shift
		case column < c.column+c.width && !isEnd:
			return c.column + shift
		case column < c.column+c.width:
			return c.column + shift + c.writtenWidth
		}
		shift += c.writtenWidth - c.width
	}
	return column + shift
}

func (s *substituted) span(span diag.Span) diag.Span {
	span.Column, span.EndColumn = s.column(span.Line, span.Column, false), s.column(span.EndLine, span.EndColumn, true)
	return span
}

// restore rewrites a problem to refer to the original text. InFile converts its spans later.
func (s *substituted) restore(problem diag.Problem, written *Parsed) diag.Problem {
	for _, text := range []*string{&problem.Message, &problem.Original, &problem.Path, &problem.Field} {
		*text = s.standIns.Replace(*text)
	}
	quoted := written.Problem(problem.Code, s.span(problem.Span), "")
	problem.Excerpt, problem.ExcerptColumn = quoted.Excerpt, quoted.ExcerptColumn
	problem.Fixes = slices.DeleteFunc(slices.Clone(problem.Fixes), func(fix diag.Fix) bool { return slices.ContainsFunc(fix.Edits, s.losesPlaceholder) })
	return problem
}

// losesPlaceholder reports whether an edit would overwrite a placeholder, or copy its value.
func (s *substituted) losesPlaceholder(edit diag.Edit) bool {
	for line, changes := range s.changes {
		for _, c := range changes {
			before := line < edit.Line || line == edit.Line && c.column+c.width <= edit.Column
			after := line > edit.EndLine || line == edit.EndLine && c.column >= edit.EndColumn
			if !before && !after || c.Text != "" && strings.Contains(edit.Text, c.Text) {
				return true
			}
		}
	}
	return false
}
