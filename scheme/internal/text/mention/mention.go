// Package mention finds the APIs that an object names inside itself, where a server doesn't check them.
package mention

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// Role says what the object uses a mentioned API for.
type Role int

// The roles.
const (
	Owner Role = iota
	ScaleTarget
	LastApplied
	// DeployedRelease and FailedRelease are objects in the manifest that Helm has stored.
	DeployedRelease
	FailedRelease
	// UnreadRelease is a stored release that can't be decoded, so that its APIs aren't known.
	UnreadRelease
	AdmissionRule
	AccessRule
)

// Mention is one place that names an API.
type Mention struct {
	Role Role
	Path fieldpath.Path
	// Kind is zero for a rule, which names a Resource in any of some Groups and Versions. No Versions means all.
	Kind             protocol.GVK
	Groups, Versions []string
	Resource         string
}

// In lists an object's mentions.
func In(object *manifest.Object) []Mention {
	f := finder{value: object.Value}
	for _, owner := range f.items(fieldpath.Path{"metadata", "ownerReferences"}) {
		f.reference(Owner, owner)
	}
	f.reference(ScaleTarget, fieldpath.Path{"spec", "scaleTargetRef"})
	f.lastApplied(object.GVK)
	switch object.GVK.Group {
	case "":
		f.helmRelease(object.GVK.Kind)
	case "autoscaling.k8s.io":
		f.reference(ScaleTarget, fieldpath.Path{"spec", "targetRef"})
	case "rbac.authorization.k8s.io":
		f.rules(AccessRule, fieldpath.Path{"rules"})
	case "admissionregistration.k8s.io":
		for _, webhook := range f.items(fieldpath.Path{"webhooks"}) {
			f.rules(AdmissionRule, webhook.Child("rules"))
		}
		f.rules(AdmissionRule, fieldpath.Path{"spec", "matchConstraints", "resourceRules"})
		f.rules(AdmissionRule, fieldpath.Path{"spec", "matchResources", "resourceRules"})
	}
	return f.found
}

type finder struct {
	value map[string]any
	found []Mention
}

func (f *finder) text(path fieldpath.Path) string { return fieldpath.Text(f.value, path...) }

func (f *finder) items(path fieldpath.Path) (paths []fieldpath.Path) {
	value, _ := path.Get(f.value)
	list, _ := value.([]any)
	for i := range list {
		paths = append(paths, path.Child(i))
	}
	return paths
}

func (f *finder) texts(path fieldpath.Path) (texts []string) {
	for _, item := range f.items(path) {
		texts = append(texts, f.text(item))
	}
	return texts
}

// add records a mention, unless the same kind is already recorded at that path.
func (f *finder) add(role Role, path fieldpath.Path, apiVersion, kind string) {
	next := Mention{Role: role, Path: path, Kind: protocol.ParseGVK(apiVersion, kind)}
	if apiVersion != "" && kind != "" && !slices.ContainsFunc(f.found, func(m Mention) bool { return m.Kind == next.Kind && slices.Equal(m.Path, path) }) {
		f.found = append(f.found, next)
	}
}

func (f *finder) reference(role Role, path fieldpath.Path) {
	f.add(role, path.Child("apiVersion"), f.text(path.Child("apiVersion")), f.text(path.Child("kind")))
}

func (f *finder) lastApplied(own protocol.GVK) {
	path := fieldpath.Path{"metadata", "annotations", protocol.LastApplied}
	var applied struct{ APIVersion, Kind string }
	if text := f.text(path); text != "" && json.Unmarshal([]byte(text), &applied) == nil && protocol.ParseGVK(applied.APIVersion, applied.Kind) != own {
		f.add(LastApplied, path, applied.APIVersion, applied.Kind)
	}
}

func (f *finder) rules(role Role, path fieldpath.Path) {
	for _, rule := range f.items(path) {
		groups, versions := f.texts(rule.Child("apiGroups")), f.texts(rule.Child("apiVersions"))
		if slices.Contains(versions, "*") {
			versions = nil
		}
		for _, item := range f.items(rule.Child("resources")) {
			if resource, _, _ := strings.Cut(f.text(item), "/"); len(groups) > 0 && !slices.Contains(groups, "*") {
				f.found = append(f.found, Mention{Role: role, Path: item, Groups: groups, Versions: versions, Resource: resource})
			}
		}
	}
}
