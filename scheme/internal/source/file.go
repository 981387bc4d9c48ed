package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/document"
)

type unrecognisedError struct {
	file string
	// expected is set for what always lies beside discovery, and isn't worth a note.
	expected bool
}

func (e unrecognisedError) Error() string {
	return e.file + ": this is neither discovery, OpenAPI, CRDs nor the output of `kubectl api-resources`"
}

// complaint matches what kubectl writes to standard error, which `2>&1` mixes into a dump.
var complaint = regexp.MustCompile(`^(Error from server|[Ee]rror: |Warning: |Unable to connect|[EWI]\d{4} )`)

func (s *Source) readFile(name string, data []byte, maxDocumentBytes int) error {
	const checksum = 32
	if bytes.HasPrefix(data, []byte("\x00\x05\x16\x07")) || bytes.Contains(data[:min(len(data), checksum+8)], []byte("HTTP/")) {
		// A macOS resource fork, or an entry of kubectl's HTTP cache.
		return unrecognisedError{file: name, expected: true}
	}
	text, _ := document.Decode(data)
	if len(bytes.TrimSpace(text)) == 0 {
		return fmt.Errorf("%s: the file is empty", name)
	}
	recognised, rest := false, text
	for {
		rest = bytes.TrimLeft(rest, " \t\r\n\uFEFF")
		line, next, _ := bytes.Cut(rest, []byte("\n"))
		if complaint.Match(line) {
			s.Notes = append(s.Notes, fmt.Sprintf("%s: kubectl said: %.200s", name, bytes.TrimSpace(line)))
			rest = next
			continue
		}
		if !bytes.HasPrefix(rest, []byte("{")) {
			break
		}
		length, known, err := s.readValue(rest)
		if err != nil && length == 0 {
			// It may be YAML in flow style, and if it isn't, that reader says where it breaks.
			break
		} else if err != nil {
			return fmt.Errorf("%s:%d: %w", name, lineOf(text, rest), err)
		}
		recognised, rest = recognised || known, rest[length:]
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

func lineOf(text, rest []byte) int {
	return bytes.Count(text[:len(text)-len(rest)], []byte("\n")) + 1
}

// readText reads a table or YAML, which begins on the given line of its file.
func (s *Source) readText(name string, text []byte, line, maxDocumentBytes int) (recognised bool, err error) {
	if isTable(text) {
		return true, s.readTable(name, string(text), line)
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return false, nil
	}
	for doc := range document.Split(text) {
		doc.Line += line - 1
		if doc.Format == document.LooseJSON && len(doc.Text) > 1<<16 {
			// Nobody writes this much flow YAML by hand: it is a dump that was cut short.
			doc.Format = document.BrokenJSON
		}
		parsed := doc.Parse(maxDocumentBytes)
		for _, problem := range doc.ProblemsInFile(name, parsed.Problems) {
			if problem.Severity == protocol.Error {
				return false, fmt.Errorf("%s:%d:%d: %s", name, problem.Line, problem.Column, problem.Message)
			}
		}
		values := []json.RawMessage{parsed.Raw}
		switch parsed.Value.(type) {
		case map[string]any:
		case []any:
			err = json.Unmarshal(parsed.Raw, &values)
		default:
			continue
		}
		for _, value := range values {
			if bytes.HasPrefix(value, []byte("{")) {
				_, known, valueErr := s.readValue(value)
				recognised, err = recognised || known, errors.Join(err, valueErr)
			}
		}
		if err != nil {
			return false, fmt.Errorf("%s:%d: %w", name, doc.Line+doc.StartLine()-1, err)
		}
	}
	return recognised, nil
}

// IsDump reports whether a text starts like discovery or OpenAPI, rather than like a manifest.
func IsDump(text []byte) bool {
	head := text[:min(len(text), 2048)]
	return isTable(bytes.TrimSpace(head)) || dumpMarker.Match(head)
}

var dumpMarker = regexp.MustCompile(`(?m)^\s*\{[^{]*("kind":\s*"(APIGroupList|APIResourceList|APIGroupDiscoveryList|APIVersions|KindscopeDump)"|"(swagger|openapi|gitVersion)":\s*")|^kind: (APIGroupList|APIResourceList|APIGroupDiscoveryList)\s*$`)
