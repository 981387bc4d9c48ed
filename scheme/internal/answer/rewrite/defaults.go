package rewrite

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// dropDefaults removes each field without which the server stores the very same object.
func (c *cleaner) dropDefaults(checker *verdict.Checker, schema *openapi.Schema) {
	checker, now := checker.At(protocol.DryRun), checker.Now()
	checker.Now = func() time.Time { return now }
	checked := checker.Value(c.value)
	if checked.Stored == nil {
		c.note("The defaults stay. " + whyNotStored(checked))
		return
	}
	stored := manifest.Decode(checked.Stored)
	fieldpath.Walk(c.value, func(path fieldpath.Path, child any) bool {
		// Nothing is defaulted in a CRD's schema, which can be very large.
		if len(path) == 1 && path.Key() == "metadata" || path.Key() == "openAPIV3Schema" {
			return false
		}
		fields, _ := child.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			kept := fields[name]
			if !mayBeDefault(schema, path.Child(name), kept, at(stored, path.Child(name)...)) {
				continue
			}
			delete(fields, name)
			if !bytes.Equal(checker.Value(c.value).Stored, checked.Stored) {
				fields[name] = kept
			}
		}
		return true
	})
}

// mayBeDefault excludes a map's entries from the test. It also keeps the fields that the server would drop, since
// validation warns about those.
func mayBeDefault(schema *openapi.Schema, path fieldpath.Path, written, stored any) bool {
	// A volume without a source is an emptyDir, but no reader would know.
	if path.Key() == "emptyDir" || len(path) == 1 && slices.Contains([]string{"apiVersion", "kind", "metadata"}, path.Key()) {
		return false
	}
	parent := schema.At(path.Parent())
	return parent != nil && parent.Field(path.Key()) != nil && (fieldpath.IsEmpty(written) || reflect.DeepEqual(written, stored))
}
