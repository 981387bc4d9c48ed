package verdict

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
)

// despiteUnknowns checks what can be of an object with unknown values. It may be rejected, but never accepted.
func (c *Checker) despiteUnknowns(object *manifest.Object, check func(*manifest.Object) protocol.Object) protocol.Object {
	unknowns := placeholder.Find(object)
	if unknowns == nil {
		return check(object)
	}
	entry := c.Catalog.Map(object.GVK)
	checked := c.identify(object, entry)
	if !unknowns.HideKind() {
		var schema *openapi.Schema
		if entry != nil {
			// One that can't be read is reported by the check.
			found, _ := c.Catalog.Schema(entry)
			schema = found.Root
		}
		checked.Problems = unknowns.Certain(schema, func(madeUp *manifest.Object) []diag.Problem {
			round := check(madeUp)
			checked.CheckedBy, checked.Basis, checked.Unknowable = round.CheckedBy, round.Basis, round.Unknowable
			return round.Problems
		})
	}
	if c.Depth == protocol.Identify {
		if metadata, isMap := object.Value["metadata"].(map[string]any); isMap {
			checked.Metadata = []byte(object.Document.AsWritten(string(manifest.Encode(metadata))))
		}
		checked.Problems = append([]diag.Problem{}, checked.Problems...)
		return checked
	}
	if checked.Verdict = protocol.Rejected; !diag.HasError(checked.Problems) {
		checked.Verdict, checked.Basis = protocol.Unchecked, "Nothing is wrong with what is known, but some values aren't."
	}
	checked.Problems = append(checked.Problems, unknowns.Note())
	return checked
}
