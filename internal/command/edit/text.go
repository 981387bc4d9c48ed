package edit

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/secret"
)

var (
	errOverlap     = errors.New("two changes overlap")
	errSOPS        = errors.New(secret.WhyNotEdited)
	errLineEndings = errors.New("some of its lines end in a carriage return alone; save it with one kind of line ending")
	errEncoding    = errors.New("the change would replace a byte that isn't valid text; save the file as UTF-8")
)

// decoded is a file as characters, each of which knows where its bytes are.
type decoded struct {
	codec encoding.Encoding
	runes []rune
	// offsets has one for each rune, and one for the end. lines has the index of each line's first rune.
	offsets, lines []int
	damaged        bool
}

// decode gives the characters that the engine reads. The decoder is fed as few bytes at a time as yield one.
func decode(raw []byte) (*decoded, error) {
	d, at, width := &decoded{codec: unicode.UTF8, lines: []int{0}}, 0, 1
	switch {
	case bytes.HasPrefix(raw, []byte("\xef\xbb\xbf")):
		at = 3
	case bytes.HasPrefix(raw, []byte("\xff\xfe")):
		d.codec, at, width = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), 2, 2
	case bytes.HasPrefix(raw, []byte("\xfe\xff")):
		d.codec, at, width = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), 2, 2
	}
	decoder, buffer := d.codec.NewDecoder(), make([]byte, utf8.UTFMax)
	for at < len(raw) {
		// The decoder stops when its output is full, so the least room that it accepts holds one character.
		var written, read int
		for room := 1; written == 0; room++ {
			written, read, _ = decoder.Transform(buffer[:room], raw[at:min(at+2*utf8.UTFMax*width, len(raw))], true)
		}
		r, _ := utf8.DecodeRune(buffer[:written])
		d.runes, d.offsets, d.damaged, at = append(d.runes, r), append(d.offsets, at), d.damaged || r == utf8.RuneError, at+read
	}
	d.offsets = append(d.offsets, len(raw))

	text, ending := string(d.runes), '\n'
	switch {
	case secret.IsSOPS([]byte(text)):
		return nil, errSOPS
	case !strings.Contains(text, "\n"):
		ending = '\r'
	case strings.Count(text, "\r") > strings.Count(text, "\r\n"):
		return nil, errLineEndings
	}
	for i, r := range d.runes {
		if r == ending {
			d.lines = append(d.lines, i+1)
		}
	}
	return d, nil
}

// line returns where a line's content starts and ends among the runes, and its ending.
func (d *decoded) line(number int) (start, end int, ending string) {
	start, end = d.lines[number-1], len(d.runes)
	if number < len(d.lines) {
		end = d.lines[number]
	}
	content := end
	for content > start && (d.runes[content-1] == '\n' || d.runes[content-1] == '\r') {
		content--
	}
	return start, content, string(d.runes[content:end])
}

func (d *decoded) offset(line, column int) int {
	if line > len(d.lines) {
		return d.offsets[len(d.runes)]
	}
	start, end, _ := d.line(line)
	return d.offsets[min(start+max(column, 1)-1, end)]
}

// Apply makes edits, whose spans are all positions in the original text. Every byte outside them stays.
func Apply(raw []byte, edits []diag.Edit) (changed []byte, _ error) {
	d, err := decode(raw)
	if err != nil {
		return nil, err
	}
	done := 0
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), func(a, b diag.Edit) int { return compare(a.Span, b.Span) }) {
		start, end := d.offset(edit.Line, edit.Column), d.offset(edit.EndLine, edit.EndColumn)
		switch {
		case start < done:
			return nil, errOverlap
		case d.damaged && strings.ContainsRune(edit.Text, utf8.RuneError):
			return nil, errEncoding
		}
		// The last line may have no ending of its own.
		_, _, ending := d.line(max(min(edit.Line, len(d.lines)-1), 1))
		ending = cmp.Or(ending, "\n")
		text, err := d.codec.NewEncoder().String(strings.NewReplacer("\r\n", ending, "\n", ending).Replace(edit.Text))
		if err != nil {
			return nil, err
		}
		changed, done = append(append(changed, raw[done:start]...), text...), end
	}
	return append(changed, raw[done:]...), nil
}

// Overlap reports whether an edit of one list touches one of the other.
func Overlap(some, others []diag.Edit) bool {
	endsBefore := func(a, b diag.Edit) bool { return cmp.Or(a.EndLine-b.Line, a.EndColumn-b.Column) < 0 }
	return slices.ContainsFunc(some, func(a diag.Edit) bool {
		return slices.ContainsFunc(others, func(b diag.Edit) bool { return !endsBefore(a, b) && !endsBefore(b, a) })
	})
}

func compare(a, b diag.Span) int {
	return cmp.Or(a.Line-b.Line, a.Column-b.Column, a.EndLine-b.EndLine, a.EndColumn-b.EndColumn)
}
