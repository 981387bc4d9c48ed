package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
)

// addHistory says which releases, or which versions of its project, have a field. Where those can't be read, it says nothing.
func (d *describer) addHistory(field *protocol.Field, names []string) {
	if !d.Custom {
		serving, having, _ := d.catalog.Library.HavingField(d.gvk, names)
		if field.Releases = release.Ranges(having); len(having) > 0 && having[0] != serving[0] {
			field.Since = having[0]
		}
		field.Changes = ruleChanges(d.gvk.Kind, names, having)
		return
	}
	if d.project == nil {
		return
	}
	serving := d.project.Serving(d.gvk.Group, d.gvk.Version, d.gvk.Kind)
	having, isOwn := d.project.HavingField(d.catalog.Kind(d.gvk).CRD.Name(), d.gvk.Version, names)
	having = cmp.Or(having, serving)
	if field.Releases = d.project.Ranges(having); having.Oldest() != serving.Oldest() {
		field.Since = d.project.Versions[having.Oldest()].Version
	}
	if isOwn && having.Newest() > serving.Newest() {
		field.Changes = []string{"Removed in " + d.project.Versions[having.Newest()-1].Label() + "."}
	}
}

// ruleChanges says how the releases that have a field differ in what they do with it.
func ruleChanges(kind string, fields, having []string) (changes []string) {
	for _, row := range emulation.Of(kind, fields) {
		releases := slices.DeleteFunc(row.Releases(), func(name string) bool { return !slices.Contains(having, name) })
		if row.Says == "" && row.Effect != emulation.Drops || len(releases) == 0 {
			continue
		}
		change := "In " + release.Ranges(releases) + " the server " + cmp.Or(row.Says, "drops this field") + "."
		if end := row.Ends(release.Number(releases[len(releases)-1])); end != 0 {
			change = fmt.Sprintf("Changed in 1.%d. %s", end, change)
		}
		if row.Gate != "" {
			change += " The feature gate is `" + row.Gate + "`: " + gate.Life(row.Gate) + "."
		}
		if !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	return changes
}
