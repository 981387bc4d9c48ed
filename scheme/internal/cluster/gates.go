package cluster

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
)

// switchGates sets the gates of the chosen release, and adds a note for each gate that can't take effect.
func switchGates(gates string, contents *catalog.Contents) error {
	target, notes, err := targetOf(release.Number(contents.Release.Name), gates)
	contents.Target, contents.Gaps = target, append(contents.Gaps, notes...)
	return err
}

func targetOf(minor int, gates string) (gate.Target, []string, error) {
	target, notes, err := gate.NewTarget(minor, gates)
	named, _ := gate.Parse(gates)
	for _, name := range target.Names() {
		if _, byName := named[name]; byName && !gate.In(name, gate.Newest).Switchable() && emulation.FieldsBehind(name) == nil {
			notes = append(notes, fmt.Sprintf("Kindscope can't tell how the feature gate `%s` affects manifests, because it runs the validation code of 1.%d, where this gate can't be changed.", name, gate.Newest))
		}
	}
	return target, notes, err
}

// ListGates lists the gates that can be changed in the cluster's release, starting with those that affect manifests.
func (c *Cluster) ListGates() protocol.GateList {
	target := c.Catalog.Target
	list := protocol.GateList{Release: c.Catalog.Release.Name}
	// New has already rejected gates that can't be parsed.
	_, list.Notes, _ = targetOf(target.Minor, c.Spec.Gates)
	var others []protocol.Gate
	for _, name := range gate.Names() {
		state := gate.In(name, target.Minor)
		if !state.Switchable() {
			continue
		}
		listed := protocol.Gate{Name: name, Stage: state.Stage, Default: state.On, On: target.On(name), Life: gate.Life(name), Fields: emulation.FieldsBehind(name)}
		if listed.Fields == nil {
			others = append(others, listed)
		} else {
			listed.Toggled = gate.Toggle(c.Spec.Gates, name, target)
			list.Gates = append(list.Gates, listed)
		}
	}
	list.Gates = append(list.Gates, others...)
	return list
}
