// Package rewrite turns an object into another: as a server would store it, without what a server
// sets, or in another version. It shows the difference, and changes no more of the text than it must.
package rewrite

import (
	"reflect"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/splice"
)

func start(object *manifest.Object) protocol.Rewrite {
	return protocol.Rewrite{Line: object.Document.Line + object.Line() - 1, Kind: object.GVK.Kind, Name: object.Meta("name")}
}

func refuse(object *manifest.Object, reason string) protocol.Rewrite {
	refusal := start(object)
	refusal.Refusal = reason
	return refusal
}

// finish describes the change from an object to a new value.
func finish(object *manifest.Object, value map[string]any, title string) protocol.Rewrite {
	result, text := start(object), splice.Object(object, value)
	result.Object, result.Lines, result.YAML = manifest.Encode(value), Difference(object.Value, value), text.YAML
	result.Unchanged = reflect.DeepEqual(object.Value, value)
	result.Lost = text.LostComments
	switch {
	case text.Stuck:
		result.Notes = []string{"It can't be changed in place: its layout is unusual, or other objects use its anchors."}
	case len(text.Edits) == 0:
	case object.Document.IsSOPS():
		result.Notes = []string{"It can't be changed in place: " + secret.WhyNotEdited + "."}
	case object.Document.HasTabs():
		result.Notes = []string{"It can't be changed in place until its tabs are replaced by spaces."}
	default:
		result.Apply = object.Document.FixInFile(&diag.Fix{Title: title, Edits: text.Edits})
	}
	return result
}

func at(root any, steps ...any) any {
	value, _ := fieldpath.Path(steps).Get(root)
	return value
}
