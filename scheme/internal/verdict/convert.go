package verdict

import (
	"errors"
	"maps"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/splice"
	"github.com/kindscope/kindscope/scheme/internal/verdict/convert"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

// Convert converts an object to another version of its kind. It returns convert.ErrNoConversion if no conversion is known.
func (c *Checker) Convert(object *manifest.Object, to *catalog.Entry) (convert.Result, error) {
	switch {
	case c.Rules == nil || to.CRD != nil || !c.Catalog.BuiltIn(to.Group):
		return convert.Result{}, convert.ErrNoConversion
	case schemacheck.HoldsHugeQuantity(object.Value):
		return convert.Result{}, errors.New("it contains a number that exceeds Kindscope's limit for quantities")
	}
	// Without a schema, the result just has more explicit defaults.
	schema, _ := c.Catalog.Schema(to)
	return convert.Object(c.Rules, object.Value, object.GVK, convert.Target{GVK: to.GVK, Schema: schema.Root})
}

// Relabeled is an object's content with only its apiVersion changed.
func Relabeled(object *manifest.Object, to protocol.GVK) map[string]any {
	value := maps.Clone(object.Value)
	value["apiVersion"] = to.APIVersion()
	return value
}

// convertingFix offers a conversion if it loses nothing and guesses nothing. If there is no conversion,
// it suggests changing only the apiVersion, which isn't safe because the defaults may differ.
func (c *Checker) convertingFix(object *manifest.Object, to *catalog.Entry) *diag.Fix {
	result, err := c.Convert(object, to)
	if errors.Is(err, convert.ErrNoConversion) || err == nil && len(result.Unknown) > 0 {
		// The fields may be the new version's already.
		if c.At(protocol.Validate).Value(Relabeled(object, to.GVK)).Verdict == protocol.Accepted {
			return object.Document.ReplaceString(object.Base.Child("apiVersion"), to.APIVersion()).SafeIf(err == nil)
		}
	}
	if err != nil || !object.AsWritten() || len(result.Lost)+len(result.Guesses) > 0 || !result.KeepUnknown(object.Value) {
		return nil
	}
	text := splice.Object(object, result.Value)
	if len(text.Edits) == 0 || len(text.LostComments) > 0 {
		return nil
	}
	return &diag.Fix{Title: "Convert to " + to.APIVersion(), Edits: text.Edits, Safe: true}
}
