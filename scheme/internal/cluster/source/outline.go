package source

import (
	"bytes"

	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
)

// readCRDOutline reads a CRD in YAML without building its schemas, which make up most of it and are seldom all needed.
func (s *Source) readCRDOutline(doc document.Document, maxDocumentBytes int) bool {
	if len(doc.Text) > maxDocumentBytes || !bytes.Contains(doc.Text, []byte(openapi.SchemaKey)) {
		return false
	}
	skimmed := doc
	if s.again {
		skimmed.Text = withoutSchemas(doc.Text)
	}
	value, outline := skimmed.Outline(openapi.SchemaKey)
	fields, _ := value.(map[string]any)
	if fields["kind"] != openapi.CRDKind {
		return false
	}
	s.mixed = s.mixed || secret.At(fields, nil, fields)
	crd, err := openapi.ParseCRDOutline(outline, func() []byte { return doc.Parse(maxDocumentBytes).Raw })
	if err == nil {
		s.CRDs = append(s.CRDs, crd)
	}
	return err == nil
}

// withoutSchemas cuts out the lines that are indented under each schema's key, without looking at their syntax.
func withoutSchemas(text []byte) (kept []byte) {
	var under []byte
	for line := range bytes.Lines(text) {
		if under != nil && bytes.HasPrefix(line, under) {
			continue
		}
		content := bytes.TrimSpace(line)
		if under != nil && (len(content) == 0 || content[0] == '#') {
			continue
		}
		if kept, under = append(kept, line...), nil; string(content) == openapi.SchemaKey+":" {
			under = bytes.Repeat([]byte(" "), bytes.Index(line, content)+1)
		}
	}
	return kept
}
