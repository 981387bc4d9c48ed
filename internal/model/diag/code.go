package diag

import (
	"maps"
	"slices"
)

// Code identifies a type of problem. Users silence problems by code, so a released code is never renamed.
type Code string

// Entry documents a code, for docs/codes.md and for SARIF's rules.
type Entry struct {
	// Severity is the default for problems with this code.
	Severity Severity
	// Title says what is wrong, and Help why and what to do. Both are sentences in Markdown.
	Title, Help string
}

var entries = map[Code]Entry{}

func define(code Code, severity Severity, title, help string) Code {
	entries[code] = Entry{Severity: severity, Title: title, Help: help}
	return code
}

// Codes lists every code, by name.
func Codes() []Code { return slices.Sorted(maps.Keys(entries)) }

// Entry returns the code's documentation, or the zero Entry if the code doesn't exist.
func (c Code) Entry() Entry { return entries[c] }

// At returns a problem with this code and its default severity.
func (c Code) At(span Span, message string) Problem {
	return Problem{Code: c, Severity: entries[c].Severity, Span: span, Message: message, By: ByKindscope}
}
