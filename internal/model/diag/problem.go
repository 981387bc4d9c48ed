// Package diag defines Problem, which describes anything that is wrong with a user's input, and the codes that classify problems.
package diag

import (
	"slices"
	"strings"
)

// Severity says how a problem affects the verdict.
type Severity string

// The severities, most severe first.
const (
	Error   Severity = "error"   // kubectl or the server would refuse
	Warning Severity = "warning" // accepted, but probably not what was meant
	Note    Severity = "note"
)

// The values of Problem.By, which says who finds the problem.
const (
	ByKubectl   = "kubectl"
	ByServer    = "server"
	BySchema    = "schema"
	ByKindscope = "kindscope" // its own limits, and problems that kubectl and the server don't report
)

// Span is a range of text. Lines and columns count from 1, columns in code points; the end is exclusive.
type Span struct {
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"endLine,omitempty"`
	EndColumn int `json:"endColumn,omitempty"`
}

// At is the span of width characters on one line.
func At(line, column, width int) Span {
	return Span{Line: line, Column: column, EndLine: line, EndColumn: column + width}
}

// Edit replaces a span with text.
type Edit struct {
	Span
	Text string `json:"text"`
}

// Fix is a change to the problem's file that keeps its comments and layout.
type Fix struct {
	Title string `json:"title"`
	Edits []Edit `json:"edits"`
	// Safe is set when the fix only makes explicit what the text already means. Any other fix is a suggestion, for a person to judge.
	Safe bool `json:"safe"`
}

// QuoteTitle is the title of the fix that puts quotes around a value, and changes nothing else.
const QuoteTitle = "Quote the value"

// SafeIf sets Safe and returns the fix, which may be nil.
func (f *Fix) SafeIf(safe bool) *Fix {
	if f != nil {
		f.Safe = safe
	}
	return f
}

// Related is another place that is relevant to a problem, such as the old value or the first of two keys.
type Related struct {
	// File is empty while the span is still relative to the start of the problem's own document.
	File string `json:"file"`
	Span
	Message string `json:"message"`
}

// Problem is one thing that is wrong, at its place in the user's file.
type Problem struct {
	File string `json:"file"`
	Span
	Severity Severity `json:"severity"`
	// Code is for programs, which must never read Message.
	Code Code `json:"code"`
	// Field is spelled as the server spells it, and Path as the user's file does.
	Field   string `json:"field,omitempty"`
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
	// Original is the message from kubectl or the server, which is what people search for.
	Original string    `json:"serverMessage,omitempty"`
	By       string    `json:"by,omitempty"`
	Release  string    `json:"release,omitempty"`
	Related  []Related `json:"related,omitempty"`
	// ValueAt is the place of the value that a chart's template has put at the problem's line, if that is known.
	ValueAt *Related `json:"-"`
	// Pack names the pack that would check the object.
	Pack string `json:"pack,omitempty"`
	// Subject distinguishes problems that have the same code and place.
	Subject string `json:"-"`
	// MayBeDefined is set for an unknown kind that isn't a misspelling of a known one, so a CRD could define it.
	MayBeDefined bool `json:"-"`
	// IsConvertible is set when the kind has a current version that the object could move to.
	IsConvertible bool `json:"-"`
	// Fixes are alternatives, the likeliest first.
	Fixes []Fix `json:"fixes,omitempty"`
	// Excerpt is the line that the problem is on, from column ExcerptColumn.
	Excerpt       string `json:"-"`
	ExcerptColumn int    `json:"-"`
	// Secret is set once a Secret's values have been removed from the problem. No line of its document may then be quoted.
	Secret bool `json:"-"`
}

// SafeFix returns the fix to apply without asking, or nil. If there are alternatives, only the user can choose.
func (p Problem) SafeFix() *Fix {
	if len(p.Fixes) == 1 && p.Fixes[0].Safe {
		return &p.Fixes[0]
	}
	return nil
}

// Offer adds a fix, unless it is nil because the text's layout allows no edit.
func (p *Problem) Offer(fix *Fix) {
	if fix != nil {
		p.Fixes = append(p.Fixes, *fix)
	}
}

// Absorb merges a duplicate into the problem, keeping the server's messages for both.
func (p *Problem) Absorb(duplicate Problem) {
	if !slices.Contains(strings.Split(p.Original, "\n"), duplicate.Original) {
		p.Original += "\n" + duplicate.Original
	}
}

// Text is the message with the path that it is about.
func (p Problem) Text() string {
	if p.Path == "" {
		return p.Message
	}
	return p.Path + ": " + p.Message
}

// IsError reports whether the problem's severity is Error.
func (p Problem) IsError() bool { return p.Severity == Error }

// HasError reports whether any of the problems is an error.
func HasError(problems []Problem) bool { return slices.ContainsFunc(problems, Problem.IsError) }

// Errors returns a new list with only the errors.
func Errors(problems []Problem) []Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p Problem) bool { return !p.IsError() })
}
