package exchange

import (
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Source returns the manifest's field from which the server derives the field at path. If there is none, it returns path.
func Source(object map[string]any, path fieldpath.Path) fieldpath.Path {
	has := func(path fieldpath.Path) bool { _, written := path.Get(object); return written }
	kind := ""
	if object["apiVersion"] == "v1" {
		kind, _ = object["kind"].(string)
	}
	var source fieldpath.Path
	switch key := path.Key(); {
	case kind == "Secret" && path.Within(fieldpath.Path{"data"}):
		// If both have a key, stringData takes precedence.
		if plain := (fieldpath.Path{"stringData"}).Child(path[1:]...); has(plain) && len(path) > 1 || object["data"] == nil && object["stringData"] != nil {
			return plain
		}
	case has(path):
	case kind == "Service" && (slices.Equal(path, fieldpath.Path{"spec", "clusterIPs"}) || slices.Equal(path, fieldpath.Path{"spec", "clusterIPs", 0})):
		source = fieldpath.Path{"spec", "clusterIP"}
	case kind == "Service" && key == "targetPort":
		// targetPort defaults to port, so report port even when it is missing.
		return path.Parent().Child("port")
	case kind == "Pod" && key == "hostPort":
		source = path.Parent().Child("containerPort")
	case kind == "Pod" && len(path) > 2 && path.Parent().Key() == "requests":
		source = path.Parent().Parent().Child("limits", key)
	case key == "serviceAccount":
		source = path.Parent().Child("serviceAccountName")
	case key == "serviceAccountName":
		source = path.Parent().Child("serviceAccount")
	}
	if source != nil && has(source) {
		return source
	}
	return path
}
