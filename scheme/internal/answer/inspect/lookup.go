package inspect

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Lookup calls each Nested accessor with a path such as metadata.labels[app.kubernetes.io/name].
func Lookup(object map[string]any, path string) []protocol.Fact {
	fields := fieldpath.Tokens(strings.TrimSpace(path))
	if len(fields) == 0 {
		return nil
	}
	for i, token := range fields {
		fields[i] = strings.Trim(fieldpath.Bare(token), `"'`)
	}
	return []protocol.Fact{
		accessed("NestedFieldNoCopy", unstructured.NestedFieldNoCopy, object, fields),
		accessed("NestedString", unstructured.NestedString, object, fields),
		accessed("NestedBool", unstructured.NestedBool, object, fields),
		accessed("NestedInt64", unstructured.NestedInt64, object, fields),
		accessed("NestedFloat64", unstructured.NestedFloat64, object, fields),
		accessed("NestedStringSlice", unstructured.NestedStringSlice, object, fields),
		accessed("NestedSlice", unstructured.NestedSlice, object, fields),
		accessed("NestedStringMap", unstructured.NestedStringMap, object, fields),
		accessed("NestedMap", unstructured.NestedMap, object, fields),
	}
}

func accessed[T any](name string, access func(map[string]any, ...string) (T, bool, error), object map[string]any, fields []string) protocol.Fact {
	switch value, found, err := access(object, fields...); {
	case err != nil:
		note := err.Error()
		if _, types, has := strings.Cut(note, " is of the type "); has {
			note = "found " + types
		}
		return protocol.Fact{Name: name, Value: "wrong type", Note: fieldpath.Shorten(note, 160)}
	case !found:
		return protocol.Fact{Name: name, Value: "not found"}
	default:
		return protocol.Fact{Name: name, Value: fieldpath.Show(value), Note: fmt.Sprintf("%T", value)}
	}
}
