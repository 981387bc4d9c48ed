package analyzer

import (
	"bytes"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

var nulls = &Analyzer{
	Name: "nulls", Doc: "warns of each null that isn't stored as one", Needs: Entry,
	Run: func(p *Pass) {
		// In an apply, null means that the field should be removed.
		if p.View != nil || p.Object.Document.Applied().Controller != "" || p.Body != nil && !bytes.Contains(p.Body, []byte("null")) || !fieldpath.AnyScalar(p.Object.Value, func(scalar any) bool { return scalar == nil }) {
			return
		}
		// A kind without a readable schema gets no warning.
		schema, _ := p.Catalog.Schema(p.Entry)
		fieldpath.Walk(p.Object.Value, func(path fieldpath.Path, value any) bool {
			if value != nil || path.Key() == "creationTimestamp" {
				return !p.isFull(diag.Warning)
			}
			message := ""
			if own := schema.Root.At(path); own != nil && (!schema.Custom || path.Within(metadataPath)) {
				message = typedNull(own, schema.Root.At(path.Parent()).Field(path.Key()) == own)
			} else if own != nil && !own.Nullable && !schema.Lossy && !path.Within(statusPath) {
				message = customNull(own, path)
			}
			if message != "" {
				p.Report(p.Object.Problem(diag.DroppedNull, path, message))
			}
			return true
		})
	},
}

// typedNull describes how a Go type decodes a null. In a struct's field, null is the same as leaving the field out.
func typedNull(schema *openapi.Schema, isField bool) string {
	if schema.Type != "string" || isField {
		return ""
	}
	return "this is null, and is stored as the empty string; write `\"\"` for an empty string, or quote the value if you mean it as text"
}

// customNull describes what happens to a null that a CRD doesn't allow. It
// returns "" for a list item without a default, which the server rejects.
func customNull(schema *openapi.Schema, path fieldpath.Path) string {
	if value := schemacheck.Default(schema, false); value != nil {
		return "this is null, which the CRD doesn't allow here, so the server stores the default instead: " + fieldpath.Show(value)
	}
	if _, isItem := path[len(path)-1].(int); isItem {
		return ""
	}
	return "this is null, which the CRD doesn't allow here, so the server drops the field"
}
