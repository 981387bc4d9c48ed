package schemacheck

import (
	"errors"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// Result is how an object compares with its schema.
type Result struct {
	catalog.Schema
	Problems []Problem
	// Err says why the object couldn't be checked.
	Err error
}

// Against checks an object against the schema that a catalog has for its kind.
func Against(c *catalog.Catalog, entry *catalog.Entry, object *manifest.Object, scope Scope) (result Result) {
	if result.Schema, result.Err = c.Schema(entry); result.Err == nil && result.Root == nil {
		result.Err = errors.New("no schema is loaded for this kind; load its CRD, or the cluster's OpenAPI")
	}
	if result.Err == nil {
		v := visitor{object: object, root: result.Root, scope: scope}
		result.Err = v.visit(nil, runtime.DeepCopyJSONValue(object.Value), result.Root, result.Root.GoTyped(), true)
		result.Problems = v.problems
	}
	for i := range min(len(result.Problems), maxAdvised) {
		problem := &result.Problems[i]
		if problem.Code != diag.UnknownField {
			continue
		}
		// If the field exists in another version or release, say that rather than suggest a similar name.
		if where := (served{c, entry}).whereElse(problem.At, problem.Target == nil); where != "" {
			problem.Message, problem.Fixes, problem.Target = "unknown field"+where, nil, nil
		}
	}
	return result
}

// HoldsHugeQuantity reports whether any string in a value would exceed the limit if it were a quantity.
func HoldsHugeQuantity(value any) bool {
	return fieldpath.AnyScalar(value, func(scalar any) bool {
		text, _ := scalar.(string)
		return isHugeQuantity(text)
	})
}
