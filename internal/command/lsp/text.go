package lsp

import (
	"bytes"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	lsp "go.lsp.dev/protocol"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// text converts between three ways to name a place: an offset in bytes, the editor's position in the agreed
// encoding, and the engine's line and column, which count from 1 and in code points.
type text struct {
	content  []byte
	encoding lsp.PositionEncodingKind
	// lines has the offset of each line. The engine's first line starts after a byte order mark, at start.
	lines []int
	start int
}

const byteOrderMark = "\uFEFF"

func newText(content []byte, encoding lsp.PositionEncodingKind) *text {
	t := &text{content: content, encoding: encoding, lines: []int{0}}
	if bytes.HasPrefix(content, []byte(byteOrderMark)) {
		t.start = len(byteOrderMark)
	}
	for i, b := range content {
		if b == '\n' || b == '\r' && !bytes.HasPrefix(content[i:], []byte("\r\n")) {
			t.lines = append(t.lines, i+1)
		}
	}
	return t
}

// width is in the units of the editor's columns.
func (t *text) width(r rune, size int) int {
	switch t.encoding {
	case lsp.PositionEncodingKindUTF8:
		return size
	case lsp.PositionEncodingKindUTF32:
		return 1
	}
	return utf16.RuneLen(r)
}

// startOf is the end of the text for a line after the last.
func (t *text) startOf(line int) int {
	if line >= len(t.lines) {
		return len(t.content)
	}
	return t.lines[line]
}

// advance goes some units on from an offset, and stops at the end of its line.
func (t *text) advance(at, units int, width func(rune, int) int) int {
	for units > 0 && at < len(t.content) && t.content[at] != '\n' && t.content[at] != '\r' {
		r, size := utf8.DecodeRune(t.content[at:])
		at, units = at+size, units-width(r, size)
	}
	return at
}

func (t *text) lineOf(offset int) int {
	after, _ := slices.BinarySearch(t.lines, offset+1)
	return max(after-1, 0)
}

func (t *text) offsetOf(position lsp.Position) int {
	return t.advance(t.startOf(int(position.Line)), int(position.Character), t.width)
}

func (t *text) positionOf(offset int) lsp.Position {
	line, units := t.lineOf(offset), 0
	for at := t.lines[line]; at < offset; {
		r, size := utf8.DecodeRune(t.content[at:])
		at, units = at+size, units+t.width(r, size)
	}
	return lsp.Position{Line: uint32(line), Character: uint32(units)}
}

func (t *text) offsetAt(line, column int) int {
	return t.advance(max(t.startOf(max(line-1, 0)), t.start), column-1, func(rune, int) int { return 1 })
}

func (t *text) placeOf(offset int) (line, column int) {
	line = t.lineOf(offset)
	return line + 1, utf8.RuneCount(t.content[min(max(t.lines[line], t.start), offset):offset]) + 1
}

// rangeOf gives a span without an end the rest of its line.
func (t *text) rangeOf(span diag.Span) lsp.Range {
	start, end := t.offsetAt(span.Line, span.Column), t.offsetAt(span.EndLine, span.EndColumn)
	if span.EndLine == 0 {
		end = t.offsetAt(span.Line, len(t.content)+1)
	}
	return lsp.Range{Start: t.positionOf(start), End: t.positionOf(max(start, end))}
}

func (t *text) replaced(at lsp.Range, with string) *text {
	start := t.offsetOf(at.Start)
	return newText(slices.Concat(t.content[:start], []byte(with), t.content[max(start, t.offsetOf(at.End)):]), t.encoding)
}
