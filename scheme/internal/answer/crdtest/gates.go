package crdtest

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// OpenShift generates a file of a CRD for each feature set, cluster profile and major version in which its schema differs.
// Annotations say which of those a file is for. The same annotations are on FeatureGate objects, which list the gates that are on there.
const (
	featureSetKey = "release.openshift.io/feature-set"
	ownGatesKey   = "release.openshift.io/feature-gate"
	majorKey      = "release.openshift.io/major-version"
	profilePrefix = "include.release.openshift.io/"
	gatesFolder   = "payload-manifests/featuregates"
	// everyGateSet is the feature set whose CRDs have every gated field.
	everyGateSet = "CustomNoUpgrade"
)

// keepGated drops the CRDs in which one of the suite's gates isn't as it asks, and skips the suite if that can't be determined.
func (s *suite) keepGated(p *project) {
	var gates []string
	for _, gate := range append(s.itemsOf(s.root, "featureGates"), s.root.Get("featureGate")) {
		if gate.Text() != "" {
			gates = append(gates, gate.Text())
		}
	}
	s.isGated = len(gates) > 0
	var kept []*definition
	for _, d := range s.crds {
		fits := true
		for _, gate := range gates {
			name, wantsOff := strings.CutPrefix(gate, "-")
			isOn, isKnown := p.gateIn(d, name, s.file.folder)
			if !isKnown {
				s.skip("it needs the feature gate `" + name + "`, and it isn't known whether the CRD was generated with that gate")
				return
			}
			fits = fits && isOn != wantsOff
		}
		if fits {
			kept = append(kept, d)
		}
	}
	if s.crds = kept; len(kept) == 0 {
		s.skip("no file of its CRD was generated with the feature gates `" + strings.Join(gates, ",") + "`")
	}
}

// variant is what a CRD or a FeatureGate object is for. An empty list stands for all.
type variant struct {
	sets, majors, profiles []string
	// gates are those without which the CRD isn't installed.
	gates []string
}

// isPreview reports whether a CRD's file is only for clusters that can't be upgraded, on which OpenShift tries features out.
func (d *definition) isPreview() bool {
	sets := variantOf(d.value).sets
	return len(sets) > 0 && !slices.ContainsFunc(sets, func(set string) bool { return !strings.HasSuffix(set, "NoUpgrade") })
}

func variantOf(object any) (v variant) {
	annotations := fieldpath.Path{"metadata", "annotations"}.Map(object)
	list := func(key string) []string {
		return strings.FieldsFunc(fieldpath.Text(annotations, key), func(r rune) bool { return r == ',' || r == ' ' })
	}
	v.sets, v.majors, v.gates = list(featureSetKey), list(majorKey), list(ownGatesKey)
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if strings.HasPrefix(key, profilePrefix) && annotations[key] != "false" {
			v.profiles = append(v.profiles, key)
		}
	}
	return v
}

func overlap(a, b []string) bool {
	return len(a) == 0 || slices.ContainsFunc(a, func(one string) bool { return slices.Contains(b, one) })
}

// gateIn tells whether a gate was on when a CRD's file was generated.
func (p *project) gateIn(d *definition, gate, folder string) (isOn, isKnown bool) {
	own := variantOf(d.value)
	if slices.Contains(own.sets, everyGateSet) || slices.Contains(own.gates, gate) {
		return true, true
	} else if len(own.sets) == 0 {
		own.sets = []string{"Default"}
	}
	for _, object := range p.featureGates(folder) {
		if its := variantOf(object.Value); !overlap(own.sets, its.sets) || !overlap(own.majors, its.majors) || !overlap(own.profiles[:min(len(own.profiles), 1)], its.profiles) {
			continue
		}
		lists := func(state string) bool {
			return slices.ContainsFunc(object.Get("status", "featureGates", 0, state).Items(), func(item sourcefile.Node) bool { return item.Text("name") == gate })
		}
		return lists("enabled"), lists("enabled") || lists("disabled")
	}
	return false, false
}

func (p *project) featureGates(start string) (objects []sourcefile.Node) {
	for _, top := range p.upFrom(start) {
		for _, folder := range p.foldersUnder(path.Join(top, gatesFolder)) {
			for _, f := range folder.files {
				objects = append(objects, f.Objects()...)
			}
		}
	}
	return objects
}
