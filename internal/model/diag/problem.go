// Package diag has the one type for all that is wrong with a user's text, and the codes that sort it.
package diag

import (
	"slices"
	"strings"
)

// Severity says how a problem affects the verdict.
type Severity string

// The severities, gravest first.
const (
	Error   Severity = "error"   // kubectl or the server would refuse
	Warning Severity = "warning" // accepted, but probably not what was meant
	Note    Severity = "note"
)

// Who finds a problem.
const (
	ByKubectl   = "kubectl"
	ByServer    = "server"
	BySchema    = "schema"
	ByKindscope = "kindscope" // its own limits, and what nothing else reports
)

// Span is a stretch of text. Lines and columns count from 1, columns in code points; the end is exclusive.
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
	// Safe is set when the fix only spells out what the text already means. Any other is a suggestion, for a person to judge.
	Safe bool `json:"safe"`
}

// QuoteTitle is the title of the fix that puts quotes around a value, and changes nothing else.
const QuoteTitle = "Quote the value"

// SafeIf marks a fix, which may be nil.
func (f *Fix) SafeIf(safe bool) *Fix {
	if f != nil {
		f.Safe = safe
	}
	return f
}

// Related is another place that takes part in a problem, such as the old value or the first of two keys.
type Related struct {
	// File is empty while the place counts from the start of the problem's own document.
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
	// Original is the text of kubectl or the server, which is what people search for.
	Original string    `json:"serverMessage,omitempty"`
	By       string    `json:"by,omitempty"`
	Release  string    `json:"release,omitempty"`
	Related  []Related `json:"related,omitempty"`
	// ValueAt is the place of the value that a chart's template has put at the problem's line, if that is known.
	ValueAt *Related `json:"-"`
	// Pack names the pack that would check the object.
	Pack string `json:"pack,omitempty"`
	// Subject tells apart the problems that have one code and one place.
	Subject string `json:"-"`
	// MayBeDefined is set for an unknown kind that is no slip of a known one, so that a CRD could supply it.
	MayBeDefined bool `json:"-"`
	// IsConvertible is set when the kind has a current version that the object could move to.
	IsConvertible bool `json:"-"`
	// Fixes are alternatives, the likeliest first.
	Fixes []Fix `json:"fixes,omitempty"`
	// Excerpt is the line that the problem is on, from column ExcerptColumn.
	Excerpt       string `json:"-"`
	ExcerptColumn int    `json:"-"`
	// Secret is set once a Secret's values have been taken out of the problem. No line of its document may then be quoted.
	Secret bool `json:"-"`
}

// SafeFix is the fix to apply without asking, or nil. Between alternatives, only the user can choose.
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

// Absorb takes in a problem that says the same, keeping the server's words for both.
func (p *Problem) Absorb(twin Problem) {
	if !slices.Contains(strings.Split(p.Original, "\n"), twin.Original) {
		p.Original += "\n" + twin.Original
	}
}

// Text is the message with the path that it is about.
func (p Problem) Text() string {
	if p.Path == "" {
		return p.Message
	}
	return p.Path + ": " + p.Message
}

// IsError reports whether the problem is a refusal.
func (p Problem) IsError() bool { return p.Severity == Error }

// HasError reports whether any of the problems is a refusal.
func HasError(problems []Problem) bool { return slices.ContainsFunc(problems, Problem.IsError) }

// Errors are the refusals among some problems, in a new list.
func Errors(problems []Problem) []Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p Problem) bool { return !p.IsError() })
}
