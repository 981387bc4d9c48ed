// Package edit changes a user's file in place, and leaves every other byte as it was.
package edit

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// ErrOverlap means that two edits change the same text.
var ErrOverlap = errors.New("two changes overlap")

// Apply makes edits, whose spans all count in the text as it is. The encoding and the line endings stay.
func Apply(raw []byte, edits []diag.Edit) ([]byte, error) {
	codec := encodingOf(raw)
	text, err := codec.NewDecoder().Bytes(raw)
	if err != nil {
		return nil, err
	}
	lines := bytes.SplitAfter(text, []byte("\n"))
	starts := make([]int, len(lines)+1)
	for i, line := range lines {
		starts[i+1] = starts[i] + len(line)
	}
	offset := func(line, column int) int {
		if line > len(lines) {
			return len(text)
		}
		content, at := bytes.TrimRight(lines[line-1], "\r\n"), 0
		for ; column > 1 && at < len(content); column-- {
			_, size := utf8.DecodeRune(content[at:])
			at += size
		}
		return starts[line-1] + at
	}
	var changed []byte
	done := 0
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), func(a, b diag.Edit) int { return compare(a.Span, b.Span) }) {
		start, end := offset(edit.Line, edit.Column), offset(edit.EndLine, edit.EndColumn)
		if start < done {
			return nil, ErrOverlap
		}
		// The last line may have no ending of its own.
		if bytes.HasSuffix(lines[max(min(edit.Line, len(lines)-1), 1)-1], []byte("\r\n")) {
			edit.Text = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(edit.Text)
		}
		changed, done = append(append(changed, text[done:start]...), edit.Text...), end
	}
	return codec.NewEncoder().Bytes(append(changed, text[done:]...))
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

func encodingOf(raw []byte) encoding.Encoding {
	for mark, codec := range map[string]encoding.Encoding{
		"\xef\xbb\xbf": unicode.UTF8BOM, "\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if bytes.HasPrefix(raw, []byte(mark)) {
			return codec
		}
	}
	return encoding.Nop
}

// Save replaces a file's content at once, so that a full disk loses nothing. Its mode stays, and so does a link to it.
func Save(path string, data []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	// A rename would get round a file's being read-only.
	original, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	info, err := original.Stat()
	if err = errors.Join(err, original.Close()); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), ".kindscope-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(data)
	if err = errors.Join(err, temporary.Chmod(info.Mode().Perm()), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
