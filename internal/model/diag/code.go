package diag

import (
	"maps"
	"slices"
)

// Code names a sort of problem. Users silence by it, so a released one is never renamed.
type Code string

// Entry documents a code, for docs/codes.md and for SARIF's rules.
type Entry struct {
	// Severity is the usual one.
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

// Entry is zero for a code that doesn't exist.
func (c Code) Entry() Entry { return entries[c] }

// At starts a problem of this code, with its usual severity.
func (c Code) At(span Span, message string) Problem {
	return Problem{Code: c, Severity: entries[c].Severity, Span: span, Message: message, By: ByKindscope}
}
