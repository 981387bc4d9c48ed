// Package document reads bytes as kubectl does: it decodes them, splits them into documents and turns each into
// JSON. It adds what kubectl lacks: positions, limits, and warnings about text that is silently dropped or changed.
package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// Document is a part of a file that contains one value.
type Document struct {
	Text []byte
	// Line and Column are where Text starts in the file.
	Line, Column int
	Format       Format
	List         List
	// Envelope, on a list's first item, is the list's text without its items.
	Envelope []byte
	// InRepository is set when the document is assumed to be applied by a deployment tool, rather than by kubectl alone.
	InRepository bool
	// Build is nil unless a kustomization or chart produced the document.
	Build *Build

	substituted *substituted
	// file may be nil. offset is where Text starts in what was split.
	file   *File
	offset int
}

// Format says how kubectl reads a document.
type Format uint8

// The formats.
const (
	YAML Format = iota
	JSON
	// LooseJSON starts like JSON but isn't valid JSON. It is early enough in the stream for kubectl to fall back to YAML.
	LooseJSON
	// BrokenJSON is invalid JSON later in the stream, where kubectl gives up.
	BrokenJSON
)

// Origin describes a file before it was decoded.
type Origin struct {
	Size     int
	Encoding string
}

// Decode returns a file as UTF-8.
func Decode(raw []byte) (text []byte, origin Origin) {
	origin.Size = len(raw)
	switch {
	case bytes.HasPrefix(raw, []byte("\xef\xbb\xbf")):
		return raw[3:], Origin{len(raw), "UTF-8 with a byte order mark"}
	case bytes.HasPrefix(raw, []byte("\xff\xfe")), bytes.HasPrefix(raw, []byte("\xfe\xff")):
		origin.Encoding = "UTF-16"
	case utf8.Valid(raw):
		return raw, Origin{len(raw), "UTF-8"}
	default:
		origin.Encoding = "UTF-8 with invalid bytes"
	}
	// These decoders replace what they can't read, and never fail.
	text, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	return text, origin
}

// Split yields the documents of a text. Unlike kubectl, it continues after a broken one.
func Split(text []byte) iter.Seq[Document] {
	return func(yield func(Document) bool) {
		s := splitter{text: text, line: 1, column: 1, yield: yield}
		format := YAML
		const kubectlPeeks = 4096
		if bytes.HasPrefix(bytes.TrimSpace(text[:min(len(text), kubectlPeeks)]), []byte("{")) {
			format = s.splitJSON()
		}
		for len(s.text) > 0 {
			s.splitYAML(format)
			format = YAML
		}
	}
}

type splitter struct {
	text         []byte
	line, column int
	offset       int
	yield        func(Document) bool
}

func (s *splitter) skip(length int) {
	skipped := s.text[:length]
	if last := bytes.LastIndexByte(skipped, '\n'); last >= 0 {
		// To YAML and to editors, a lone carriage return ends a line too.
		if s.line += bytes.Count(skipped, []byte("\n")); bytes.IndexByte(skipped, '\r') >= 0 {
			s.line += bytes.Count(skipped[:last+1], []byte("\r")) - bytes.Count(skipped, []byte("\r\n"))
		}
		s.column, skipped = 1, skipped[last+1:]
	}
	s.column += utf8.RuneCount(skipped)
	s.text, s.offset = s.text[length:], s.offset+length
}

func (s *splitter) emit(length int, format Format) {
	more := s.yield(Document{Text: s.text[:length:length], Line: s.line, Column: s.column, Format: format, offset: s.offset})
	if more && length < len(s.text) {
		s.skip(length)
	} else {
		s.text = nil
	}
}

// splitJSON returns the format of the document that follows, if the stream turns out to be YAML.
func (s *splitter) splitJSON() Format {
	for count := 0; len(s.text) > 0; count++ {
		rest := bytes.TrimLeft(s.text, " \t\r\n")
		if len(rest) == 0 {
			s.text = nil
			break
		}
		length, err := jsonLength(rest)
		if err != nil && JSONTooDeep(rest[:bracketsEnd(rest)], MaxDepth) >= 0 {
			// The decoder has its own depth limit. Continue, and let Parse report Kindscope's limit instead.
			length, err = bracketsEnd(rest), nil
		}
		// To fall back to YAML, kubectl's decoder must be able to read four more bytes.
		if err != nil && count <= 1 && len(bytes.TrimLeft(s.text, " \t\r")) >= 4 {
			if line, _, found := bytes.Cut(s.text, []byte("\n")); found && len(bytes.TrimSpace(line)) == 0 {
				s.skip(len(line) + 1)
			} else {
				s.skip(len(s.text) - len(bytes.TrimLeft(s.text, " \t")))
			}
			if rest[0] != '{' {
				return YAML
			}
			return LooseJSON
		}
		s.skip(len(s.text) - len(rest))
		if err == nil {
			s.emit(length, JSON)
		} else if next := bytes.Index(rest, []byte("\n{")); next >= 0 {
			s.emit(next+1, BrokenJSON)
		} else {
			s.emit(len(rest), BrokenJSON)
		}
	}
	return YAML
}

// ignored accepts any JSON value without copying it.
type ignored struct{}

func (*ignored) UnmarshalJSON([]byte) error { return nil }

func jsonLength(text []byte) (int, error) {
	// A decoder would copy the value, which may be a very large List.
	if end := bracketsEnd(text); len(text) > 0 && text[0] == '{' && json.Valid(text[:end]) {
		return end, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	err := decoder.Decode(&ignored{})
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return int(decoder.InputOffset()), err
}

// splitYAML cuts at a line that starts with three dashes. kubectl drops that line, unless it would leave an empty
// document. A separator line with content on it, which kubectl refuses, becomes the start of the next document.
func (s *splitter) splitYAML(format Format) {
	end := bytes.Index(s.text, []byte("\n---"))
	if end < 0 {
		s.emit(len(s.text), format)
		return
	}
	s.emit(end+1, format)
	line, _, found := bytes.Cut(s.text, []byte("\n"))
	switch {
	case len(s.text) == 0 || separatorContent(line) != nil:
	case found:
		s.skip(len(line) + 1)
	default:
		s.text = nil
	}
}

// separatorContent returns the text after the dashes of a separator line, unless it is a comment.
func separatorContent(line []byte) []byte {
	rest, isSeparator := bytes.CutPrefix(line, []byte("---"))
	if rest = bytes.TrimSpace(rest); !isSeparator || len(rest) == 0 || rest[0] == '#' {
		return nil
	}
	return rest
}

// InFile converts a span from the document's coordinates to the file's.
func (d Document) InFile(span diag.Span) diag.Span {
	if d.substituted != nil {
		span = d.substituted.span(span)
	}
	if span.Line == 1 {
		span.Column += d.Column - 1
	}
	if span.EndLine == 1 {
		span.EndColumn += d.Column - 1
	}
	span.Line += d.Line - 1
	if span.EndLine > 0 {
		span.EndLine += d.Line - 1
	}
	return span
}

// FixInFile is InFile for a fix, which may be nil.
func (d Document) FixInFile(fix *diag.Fix) *diag.Fix {
	if fix == nil {
		return nil
	}
	moved := &diag.Fix{Title: fix.Title, Safe: fix.Safe}
	for _, edit := range fix.Edits {
		moved.Edits = append(moved.Edits, diag.Edit{Span: d.InFile(edit.Span), Text: edit.Text})
	}
	return moved
}

// ProblemsInFile returns copies of problems in the file's coordinates. Every problem goes through it before it leaves the engine.
func (d Document) ProblemsInFile(file string, problems []diag.Problem) []diag.Problem {
	moved := make([]diag.Problem, len(problems))
	var written *Parsed
	if d.substituted != nil {
		written = d.substituted.written.Unparsed()
	}
	for i, problem := range problems {
		if written != nil {
			problem = d.substituted.restore(problem, written)
		}
		if problem.Line == 1 {
			problem.ExcerptColumn += d.Column - 1
		}
		problem.File, problem.Span = file, d.InFile(problem.Span)
		problem.Fixes, problem.Related = slices.Clone(problem.Fixes), slices.Clone(problem.Related)
		for j := range problem.Fixes {
			problem.Fixes[j] = *d.FixInFile(&problem.Fixes[j])
		}
		for j, related := range problem.Related {
			if related.File == "" {
				problem.Related[j] = d.RelatedInFile(file, related)
			}
		}
		moved[i] = problem
	}
	d.protect(moved)
	for i := 0; d.Build != nil && i < len(moved); i++ {
		d.Build.Move(&moved[i])
	}
	return moved
}
