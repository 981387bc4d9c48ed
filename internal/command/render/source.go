package render

import (
	"os"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/secret"
)

// source is a file, or YAML that stands in a string of one.
type source struct {
	file  string
	lines []string
	// documents ends before the first that doesn't parse.
	documents func() []*yaml.Node
	secrets   func() []secretDocument
	isSOPS    func() bool
	// host has the string, which is its node.
	host *source
	node *yaml.Node
}

// sources reads each file once.
type sources map[string]*source

// at gives an empty source for a file that can't be read, which the build then reports.
func (s sources) at(file string) *source {
	if s[file] == nil {
		raw, _ := os.ReadFile(file)
		text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
		s[file] = newSource(file, string(text))
	}
	return s[file]
}

func newSource(file, text string) *source {
	secrets := sync.OnceValue(func() []secretDocument { return findSecrets(text) })
	isSOPS := sync.OnceValue(func() bool { return secret.IsSOPS([]byte(text)) })
	return &source{file: file, lines: strings.Split(text, "\n"), secrets: secrets, isSOPS: isSOPS, documents: sync.OnceValue(func() (roots []*yaml.Node) {
		for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
			var document yaml.Node
			if decoder.Decode(&document) != nil {
				return roots
			}
			roots = append(roots, document.Content...)
		}
	})}
}

// inline is the YAML in one of the source's strings.
func (s *source) inline(node *yaml.Node) *source {
	inner := newSource(s.file, node.Value)
	inner.host, inner.node = s, node
	return inner
}

// objects are the documents, with each List replaced by its items.
func (s *source) objects() (objects []*yaml.Node) {
	for _, root := range s.documents() {
		if items := child(root, "items"); items != nil && strings.HasSuffix(text(root, "kind"), "List") {
			objects = append(objects, items.Content...)
		} else {
			objects = append(objects, root)
		}
	}
	return objects
}

// holdsObject goes by lines, so that it is true of a broken manifest too.
func (s *source) holdsObject() bool {
	has := func(key string) bool {
		return slices.ContainsFunc(s.lines, func(line string) bool { return strings.HasPrefix(line, key) })
	}
	return has("apiVersion:") && has("kind:")
}

func (s *source) line(number int) string {
	if number < 1 || number > len(s.lines) {
		return ""
	}
	return strings.TrimRight(s.lines[number-1], "\r")
}

// place is a stretch of one line of a user's file.
type place struct {
	file    string
	excerpt string
	diag.Span
}

// wholeLine is a line without its indentation.
func (s *source) wholeLine(number int) place {
	line := s.line(number)
	content := strings.TrimLeft(line, " \t")
	return place{s.file, line, diag.At(number, len(line)-len(content)+1, utf8.RuneCountInString(content))}
}

// placeOf marks a scalar, or the start of anything else. A nil node is the first line.
func (s *source) placeOf(node *yaml.Node) place {
	if node == nil {
		return s.wholeLine(1)
	}
	if node.Kind == yaml.MappingNode && len(node.Content) > 0 {
		node = node.Content[0]
	}
	width := utf8.RuneCountInString(node.Value)
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		width += 2
	}
	line := s.line(node.Line)
	at := place{s.file, line, diag.At(node.Line, node.Column, max(min(width, utf8.RuneCountInString(line)-node.Column+1), 1))}
	if s.host == nil {
		return at
	} else if s.node.Style&yaml.LiteralStyle == 0 {
		return s.host.placeOf(s.node)
	}
	number := s.node.Line + node.Line
	indent := len(s.host.line(number)) - len(line)
	return place{s.file, s.host.line(number), diag.At(number, at.Column+indent, at.EndColumn-at.Column)}
}

// marked is the text that a place covers.
func (p place) marked() string {
	line := []rune(p.excerpt)
	return string(line[min(max(p.Column-1, 0), len(line)):min(max(p.EndColumn, p.Column, 1)-1, len(line))])
}

// mark moves a problem here. Its fixes count in another text, and go.
func (p place) mark(problem *diag.Problem) {
	const longestExcerpt = 240
	problem.File, problem.Span, problem.Excerpt, problem.ExcerptColumn, problem.Fixes = p.file, p.Span, p.excerpt, 1, nil
	if len(p.excerpt) > longestExcerpt {
		problem.Excerpt = ""
	}
}

// offerMoved gives a problem the fixes that change only the word that it marked in a build, now that it marks that word in a source.
func offerMoved(problem *diag.Problem, built diag.Problem) {
	for _, fix := range built.Fixes {
		moved := &diag.Fix{Title: fix.Title, Safe: fix.Safe}
		for _, edit := range fix.Edits {
			within := edit.Line == built.Line && edit.EndLine == built.Line && built.Column <= edit.Column && edit.EndColumn <= built.EndColumn
			if !within || strings.Contains(edit.Text, "\n") {
				moved = nil
				break
			}
			moved.Edits = append(moved.Edits, diag.Edit{Span: diag.At(problem.Line, problem.Column+edit.Column-built.Column, edit.EndColumn-edit.Column), Text: edit.Text})
		}
		problem.Offer(moved)
	}
}

func (p place) problem(code diag.Code, message string) diag.Problem {
	problem := code.At(p.Span, message)
	p.mark(&problem)
	return problem
}
