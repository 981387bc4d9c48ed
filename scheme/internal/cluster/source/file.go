package source

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
)

type unrecognisedError struct {
	file string
	// expected is set for files that are normally stored next to discovery data, and aren't worth a note.
	expected bool
}

func (e unrecognisedError) Error() string {
	return e.file + ": this isn't discovery data, OpenAPI, CRDs or the output of `kubectl api-resources`"
}

// stderrLine matches what kubectl writes to standard error, which `2>&1` mixes into a dump.
var stderrLine = regexp.MustCompile(`^(Error from server|[Ee]rror: |Warning: |Unable to connect|[EWI]\d{4} )`)

func (s *Source) readFile(name string, data []byte, maxDocumentBytes int) error {
	if startsAsProse(data) && !liesBesideDiscovery(data) && !resemblesSource(data) {
		return unrecognisedError{file: name}
	}
	err := s.readContent(name, data, maxDocumentBytes)
	var unknown unrecognisedError
	switch {
	case err == nil, errors.As(err, &unknown) && !liesBesideDiscovery(data):
	case liesBesideDiscovery(data):
		return unrecognisedError{file: name, expected: true}
	case !resemblesSource(data):
		return unrecognisedError{file: name}
	}
	for _, crd := range s.CRDs {
		crd.File = name
	}
	return err
}

// resemblesSource distinguishes a damaged source from prose, such as a licence, whose syntax errors are of no interest.
func resemblesSource(data []byte) bool {
	text, _ := document.Decode(data)
	text = bytes.TrimSpace(text)
	return len(text) == 0 || text[0] == '{' || isTable(text) || hasSourceKey(text)
}

func hasSourceKey(text []byte) bool {
	for line := range bytes.Lines(text) {
		key, _, found := bytes.Cut(line, []byte(":"))
		if found && slices.Contains([]string{"apiVersion", "kind", "openapi", "swagger"}, string(bytes.Trim(key, " \t-\""))) {
			return true
		}
	}
	return false
}

// startsAsProse avoids parsing text such as a licence, because the parser is slow to explain why it isn't YAML.
func startsAsProse(data []byte) bool {
	line, _, _ := bytes.Cut(bytes.TrimSpace(data), []byte("\n"))
	first, _ := utf8.DecodeRune(line)
	return unicode.IsUpper(first) && bytes.ContainsRune(line, ' ') && !bytes.ContainsRune(line, ':') && !stderrLine.Match(line)
}

// liesBesideDiscovery recognises a macOS resource fork, and an entry of kubectl's HTTP cache with or without its checksum.
func liesBesideDiscovery(data []byte) bool {
	isReply := func(at int) bool { return bytes.HasPrefix(data[min(at, len(data)):], []byte("HTTP/")) }
	return bytes.HasPrefix(data, []byte("\x00\x05\x16\x07")) || isReply(0) || isReply(sha256.Size)
}

func (s *Source) readContent(name string, data []byte, maxDocumentBytes int) error {
	text, _ := document.Decode(data)
	if len(bytes.TrimSpace(text)) == 0 {
		return fmt.Errorf("%s: the file is empty", name)
	}
	recognised, rest := false, text
	for {
		rest = bytes.TrimLeft(rest, " \t\r\n\uFEFF")
		line, next, _ := bytes.Cut(rest, []byte("\n"))
		if stderrLine.Match(line) {
			s.noteStderrLine(name, bytes.TrimSpace(line))
			rest = next
			continue
		}
		if !bytes.HasPrefix(rest, []byte("{")) {
			break
		}
		length, known, err := s.readValue(rest)
		if err != nil && length == 0 {
			// It may be YAML in flow style. If it isn't, the YAML reader reports the position of the error.
			break
		} else if err != nil {
			return fmt.Errorf("%s:%d: %w", name, lineOf(text, rest), err)
		}
		recognised, rest, s.mixed = recognised || known, rest[length:], s.mixed || !known
	}
	if len(rest) > 0 {
		known, err := s.readText(name, rest, lineOf(text, rest), maxDocumentBytes)
		if err != nil {
			return err
		}
		recognised = recognised || known
	}
	if !recognised && len(s.Notes) == 0 {
		return unrecognisedError{file: name}
	}
	return nil
}

func (s *Source) noteStderrLine(name string, line []byte) {
	if secret.MayBeIn(line) {
		line, s.mixed = []byte(secret.Hidden), true
	}
	s.Notes = append(s.Notes, fmt.Sprintf("%s: kubectl said: %.200s", name, line))
}

func lineOf(text, rest []byte) int {
	return bytes.Count(text[:len(text)-len(rest)], []byte("\n")) + 1
}

// readText reads a table or YAML, which begins on the given line of its file.
func (s *Source) readText(name string, text []byte, line, maxDocumentBytes int) (recognised bool, err error) {
	if isTable(text) {
		return true, s.readTable(name, string(text), line)
	}
	if bytes.IndexByte(text, 0) >= 0 {
		s.mixed = true
		return false, nil
	}
	s.mixed = s.mixed || secret.InComments(text)
	for doc := range document.NewFile(text, maxDocumentBytes).WholeDocuments() {
		doc.Line += line - 1
		if doc.Format == document.LooseJSON && len(doc.Text) > 1<<16 {
			// Nobody writes this much flow YAML by hand: it is a dump that was cut short.
			doc.Format = document.BrokenJSON
		}
		if s.extract == nil && s.readCRDOutline(doc, maxDocumentBytes) {
			recognised = true
			continue
		}
		parsed := doc.Parse(maxDocumentBytes)
		for _, problem := range doc.ProblemsInFile(name, parsed.Problems) {
			if problem.Severity == diag.Error {
				return false, fmt.Errorf("%s:%d:%d: %s", name, problem.Line, problem.Column, problem.Message)
			}
		}
		// If a `---` is missing, duplicate keys may hide a whole object.
		s.mixed = s.mixed || len(parsed.Problems) > 0 && secret.MayBeIn(doc.Text)
		values := []json.RawMessage{parsed.Raw}
		switch parsed.Value.(type) {
		case map[string]any:
		case []any:
			err = json.Unmarshal(parsed.Raw, &values)
		default:
			s.mixed = s.mixed || parsed.Value != nil
			continue
		}
		for _, value := range values {
			known := false
			if bytes.HasPrefix(value, []byte("{")) {
				var valueErr error
				_, known, valueErr = s.readValue(value)
				err = errors.Join(err, valueErr)
			}
			recognised, s.mixed = recognised || known, s.mixed || !known
		}
		if err != nil {
			return false, fmt.Errorf("%s:%d: %w", name, doc.Line+doc.StartLine()-1, err)
		}
	}
	return recognised, nil
}
