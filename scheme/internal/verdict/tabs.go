package verdict

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

// misfits counts the fields that are at the wrong level, in one interpretation of a document's tabs.
// A misspelt name or a missing quote doesn't count, since the line may well be in the right place.
func (c *Checker) misfits(reading *document.Parsed) (count int) {
	objects, _ := manifest.Read(reading)
	for _, object := range objects {
		var schema schemacheck.Result
		if entry := c.Catalog.Map(object.GVK); entry != nil {
			schema = schemacheck.Against(c.Catalog, entry, object, schemacheck.Whole)
		}
		for _, problem := range schema.Problems {
			misspelt := len(problem.Target) > 0 && slices.Equal(problem.Target.Parent(), problem.At.Parent())
			if problem.Code == diag.UnknownField && !misspelt || problem.Code == diag.WrongType && problem.Meant == nil {
				count++
			}
		}
		for key := range object.Value {
			if schema.Root == nil && !slices.Contains([]string{"apiVersion", "kind", "metadata", "spec", "status"}, key) {
				count++
			}
		}
	}
	return count
}

// onlySuggest marks every fix as unsafe. It is for a document whose meaning was guessed.
func onlySuggest(objects []protocol.Object) {
	for _, object := range objects {
		for _, problem := range object.Problems {
			for i := range problem.Fixes {
				problem.Fixes[i].Safe = false
			}
		}
	}
}
