package exchange

import (
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Source returns the field of a manifest that the server fills in another from. Any other path is returned as it is.
func Source(object map[string]any, path fieldpath.Path) fieldpath.Path {
	has := func(path fieldpath.Path) bool { _, written := path.Get(object); return written }
	kind := ""
	if object["apiVersion"] == "v1" {
		kind, _ = object["kind"].(string)
	}
	var source fieldpath.Path
	switch key := path.Key(); {
	case kind == "Secret" && path.Within(fieldpath.Path{"data"}):
		// Where both have a key, stringData wins.
		if plain := (fieldpath.Path{"stringData"}).Child(path[1:]...); has(plain) && len(path) > 1 || object["data"] == nil && object["stringData"] != nil {
			return plain
		}
	case has(path):
	case kind == "Service" && (slices.Equal(path, fieldpath.Path{"spec", "clusterIPs"}) || slices.Equal(path, fieldpath.Path{"spec", "clusterIPs", 0})):
		source = fieldpath.Path{"spec", "clusterIP"}
	case kind == "Service" && key == "targetPort":
		// The port is to blame even when it is missing.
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
