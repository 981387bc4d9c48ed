package source

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

var verbOfAction = map[string]string{"post": "create", "put": "update"}

// published derives resources from OpenAPI's paths, which give everything except singular names, short names and categories.
func published(paths map[string]pathItem) map[string][]metav1.APIResource {
	lists := map[string][]metav1.APIResource{}
	for _, url := range slices.Sorted(maps.Keys(paths)) {
		item := paths[url]
		for _, op := range []operation{item.Get, item.Post, item.Put, item.Patch, item.Delete} {
			owner := protocol.Resource{GVK: protocol.GVK(op.Kind)}
			rest, isUnderOwner := strings.CutPrefix(url, owner.URL(""))
			rest, namespaced := strings.CutPrefix(rest, "namespaces/{namespace}/")
			name := strings.TrimSuffix(rest, "/{name}")
			if op.Kind.Kind == "" || !isUnderOwner || strings.Contains(name, "/") {
				continue
			}
			list := lists[owner.APIVersion()]
			at := slices.IndexFunc(list, func(r metav1.APIResource) bool { return r.Name == name })
			if at < 0 {
				at, list = len(list), append(list, metav1.APIResource{Name: name, Kind: op.Kind.Kind})
			}
			list[at].Namespaced = list[at].Namespaced || namespaced
			if verb := cmp.Or(verbOfAction[op.Action], op.Action); !slices.Contains(list[at].Verbs, verb) {
				list[at].Verbs = append(list[at].Verbs, verb)
			}
			lists[owner.APIVersion()] = list
		}
	}
	return lists
}
