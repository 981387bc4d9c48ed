package document

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	yamlnode "go.yaml.in/yaml/v3"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// Parsed is a document with its parsed value. Its positions count from the document's start.
type Parsed struct {
	Document
	// Raw is the text as JSON, and Value its unstructured form.
	// Value is nil when the document is empty or broken.
	Raw      []byte
	Value    any
	Problems []diag.Problem

	lines []string
	// marks has, for long lines, the offset of every markStride-th character.
	marks map[int][]int
	tree  *tree
	// untabbed is set when tabs were replaced with spaces to read the value. readings are the possible interpretations of the tabs.
	untabbed *untabbed
	readings []*Parsed
}

// Unparsed returns a Parsed without a value, for callers that only need its lines.
func (d Document) Unparsed() *Parsed { return &Parsed{Document: d} }

// Parse reads a document of at most maxBytes. A document without problems is parsed once. Finding positions takes a second parse.
func (d Document) Parse(maxBytes int) *Parsed {
	p := &Parsed{Document: d}
	switch {
	case len(d.Text) > maxBytes:
		p.refuse(diag.At(1, 1, 1), diag.Limit,
			fmt.Sprintf("this document is larger than Kindscope's limit of %d MB", maxBytes>>20))
	case d.Format == JSON:
		p.parseJSON()
	case d.Format == BrokenJSON:
		p.refuseJSON()
	default:
		p.parseYAML()
	}
	return p
}

func (p *Parsed) parseJSON() {
	if offset := JSONTooDeep(p.Text, MaxDepth); offset >= 0 {
		p.refuse(p.spanAt(offset, 1), diag.Limit, ErrTooDeep.Error())
		return
	}
	duplicates, err := kjson.UnmarshalStrict(p.Text, &p.Value, kjson.DisallowDuplicateFields)
	if err != nil {
		p.Value = nil
		p.refuse(diag.At(1, 1, 1), diag.Syntax, strings.TrimPrefix(err.Error(), "json: "))
		return
	}
	if p.Raw = p.Text; len(duplicates) > 0 || hasOddCharacter(p.Text) {
		p.findLosses()
	}
}

func (p *Parsed) parseYAML() {
	if value, raw, ok := readPlain(p.Text); ok {
		p.Value, p.Raw = value, raw
		return
	}
	first, _, _ := bytes.Cut(p.Text, []byte("\n"))
	if content := separatorContent(first); content != nil {
		problem := p.refuse(diag.At(1, 1, utf8.RuneCount(first)), diag.Syntax,
			"kubectl allows only a comment after `---`; put the rest on its own line")
		problem.Original = "invalid Yaml document separator: " + string(content)
	}
	text := p.Text
	// kubectl adds a newline to the last line, which changes the value of a block scalar there.
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(slices.Clip(text), '\n')
	}
	outline := scan(text)
	if outline.tooDeep != 0 {
		p.refuse(p.LineSpan(outline.tooDeep), diag.Limit, ErrTooDeep.Error())
		return
	}
	if outline.aliases && !p.aliasesFit() {
		return
	}
	raw, err := yaml.YAMLToJSONStrict(text)
	doubtful := err != nil || outline.doubtful || hasOddCharacter(text)
	if err != nil {
		raw, err = yaml.YAMLToJSON(text)
	}
	if err != nil && p.untabbed == nil && bytes.IndexByte(text, '\t') >= 0 && p.readPastTabs(yamlError(err)) {
		return
	}
	if err != nil {
		p.refuseYAML(err, outline)
		return
	}
	if JSONTooDeep(raw, MaxDepth) >= 0 {
		p.refuse(diag.At(1, 1, 1), diag.Limit, ErrTooDeep.Error())
		return
	}
	if err := kjson.UnmarshalCaseSensitivePreserveInts(raw, &p.Value); err != nil {
		p.refuseYAML(err, outline)
		return
	}
	if p.Raw = raw; doubtful {
		p.findLosses()
	}
}

func (p *Parsed) aliasesFit() bool {
	root := p.Root()
	if root == nil {
		return true
	}
	measurer := expansion{anchors: map[*yamlnode.Node]extent{}}
	if _, err := measurer.measure(root); err != nil {
		p.refuse(p.NodeSpan(measurer.culprit), diag.Limit, err.Error())
		return false
	}
	return true
}

// Problem returns a problem at a span of this document, with its excerpt.
func (p *Parsed) Problem(code diag.Code, span diag.Span, message string) diag.Problem {
	const before, width = 60, 160
	line := p.line(span.Line)
	skipped := max(span.Column-1-before, 0)
	if len(line) <= width {
		skipped = 0
	}
	line = p.from(span.Line, skipped+1)
	problem := code.At(span, message)
	problem.Excerpt, problem.ExcerptColumn = strings.Clone(line[:byteOffset(line, width+1)]), skipped+1
	return problem
}

func (p *Parsed) refuse(span diag.Span, code diag.Code, message string) *diag.Problem {
	problem := p.Problem(code, span, message)
	if code != diag.Limit {
		problem.By = diag.ByKubectl
	}
	p.Problems = append(p.Problems, problem)
	return &p.Problems[len(p.Problems)-1]
}
