package convention

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

var namesPath = fieldpath.Path{"spec", "names"}

func (r *review) checkNames() {
	owners, err := r.ownersOfNames()
	if err != nil {
		r.note(diag.NameTaken, namesPath, "these names weren't compared with those of the known packs: "+err.Error())
	}
	check := func(path fieldpath.Path, name string) {
		const mostNamed = 3
		others := owners[name]
		if len(others) > mostNamed {
			others = append(others[:mostNamed:mostNamed], fmt.Sprintf("%d more", len(others)-mostNamed))
		}
		if len(others) > 0 {
			r.noteValue(diag.NameTaken, path, fmt.Sprintf("`%s` is also a name of %s; in a cluster with both, `kubectl get %[1]s` finds only one of them", name, spelling.Join(others, "and")))
		}
	}
	check(namesPath.Child("plural"), r.crd.Plural)
	if !slices.Equal(owners[r.crd.Singular], owners[r.crd.Plural]) {
		check(namesPath.Child("kind"), r.crd.Singular)
	}
	for i, name := range r.crd.ShortNames {
		check(namesPath.Child("shortNames", i), name)
	}
}

// ownersOfNames describes, for each name, the resources of other groups that have it: the built-in ones, and then the packs'.
func (r *review) ownersOfNames() (map[string][]string, error) {
	owners, seen := map[string][]string{}, map[string]bool{}
	add := func(group, plural, project string, names ...string) {
		resource := strings.TrimSuffix(plural+"."+group, ".")
		if group == r.crd.Group || seen[resource] {
			return
		}
		seen[resource] = true
		for _, name := range slices.Compact(slices.Sorted(slices.Values(append(names, plural)))) {
			owners[name] = append(owners[name], fmt.Sprintf("`%s` (%s)", resource, project))
		}
	}
	for _, entry := range r.catalog.Kinds() {
		if r.catalog.BuiltIn(entry.Group) {
			add(entry.Group, entry.Resource.Resource, "built in", slices.Concat(entry.ShortNames, []string{strings.ToLower(entry.Kind)})...)
		}
	}
	if r.catalog.Packs.Library == nil {
		return owners, nil
	}
	index, err := r.catalog.Packs.Library.Index()
	for _, project := range index {
		for _, crd := range project.CRDs {
			add(crd.Group, crd.Names.Plural, project.Title, slices.Concat(crd.Names.ShortNames, []string{crd.Singular()})...)
		}
	}
	return owners, err
}
