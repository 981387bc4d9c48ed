package argo

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// readSet makes a unit whose objects are Applications.
func readSet(s gitops.Surroundings, object *gitops.Object) []*gitops.Unit {
	spec := object.Get("spec")
	if !spec.Get("template").Exists() || !spec.Get("generators").Exists() {
		return nil
	}
	policy := spec.Text("syncPolicy", "applicationsSync")
	r := reader{Surroundings: s, object: object, spec: spec, Unit: &gitops.Unit{
		Source: spec.Get("generators"), Settings: spec, Apply: document.Apply{Controller: controller, Manager: "argocd-applicationset-controller", IsReplacing: true},
		Prunes: policy != "create-only" && policy != "create-update", DeletesWithItself: true,
	}}
	r.ApplicationSet = &build.ApplicationSet{JSON: manifest.Encode(object.Value), Roots: map[string]string{}}
	for _, generator := range spec.Get("generators").Items() {
		if r.readGenerator(generator) {
			r.Folder = s.Roots[0]
		}
	}
	return []*gitops.Unit{r.Unit}
}

// readGenerator reports whether Kindscope can evaluate a generator. If not, the unit has a problem that says why.
func (r reader) readGenerator(generator sourcefile.Node) (isFollowed bool) {
	for _, kind := range slices.Sorted(maps.Keys(generator.Fields())) {
		switch settings := generator.Get(kind); kind {
		case "selector":
		case "list":
			isFollowed = true
		case "matrix":
			isFollowed = true
			for _, inner := range settings.Get("generators").Items() {
				isFollowed = r.readGenerator(inner) && isFollowed
			}
		case "git":
			first := gitops.Or(append(settings.All("directories", "path"), settings.All("files", "path")...)...).Text()
			fixed := first[:strings.LastIndex(first[:strings.IndexAny(first+"*", "*?[{")], "/")+1]
			from := remoteOf(settings, settings.Get("revision"))
			var root string
			if root, isFollowed = r.Root(from, fixed, r.Unit); isFollowed {
				r.ApplicationSet.Roots[settings.Text("repoURL")+" "+settings.Text("revision")] = root
			}
		default:
			r.Problems = append(r.Problems, settings.KeyPlace().Problem(diag.NotFollowed, "Kindscope can't evaluate the `"+kind+"` generator, so its Applications aren't checked"))
		}
	}
	return isFollowed
}
