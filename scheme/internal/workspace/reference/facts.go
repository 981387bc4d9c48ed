// Package reference links the objects of one input by their selectors and names, and finds references to
// missing objects. It works on a few facts about each object, so that the objects themselves needn't be kept.
package reference

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// Kind is a kind in any version.
type Kind struct{ Group, Name string }

var (
	configMap      = Kind{"", "ConfigMap"}
	secret         = Kind{"", "Secret"}
	service        = Kind{"", "Service"}
	serviceAccount = Kind{"", "ServiceAccount"}
	claim          = Kind{"", "PersistentVolumeClaim"}
	role           = Kind{rbacGroup, "Role"}
	clusterRole    = Kind{rbacGroup, "ClusterRole"}
)

const rbacGroup = "rbac.authorization.k8s.io"

// Facts are the parts of an object that others can refer to, and its own references to others.
type Facts struct {
	Kind            Kind
	Namespace, Name string
	// IsLive is set for an object that is in the cluster, and not in the input.
	IsLive bool
	// IsOfOtherUnit is set, along with IsLive, for an object that another unit applies. Its own references aren't checked.
	IsOfOtherUnit bool

	controller named
	labels     map[string]string
	// podLabels is nil unless the object makes Pods.
	podLabels map[string]string
	// ports has the names and numbers of a Service's ports, or of a workload's containers'.
	ports []string
	keys  []string

	uses      []use
	selection *selection
	// probedPorts are the port names that a container's probes and hooks use, but that the container doesn't declare.
	probedPorts []located
	rules       []rule
}

// use names another object, and perhaps a key or port of it.
type use struct {
	kind Kind
	name located
	// namespace is empty for the referring object's own namespace.
	namespace string
	key, port located
	optional  bool
	// local is set for a target that is nearly always defined together with the object that refers to it.
	local bool
	verb  string
}

// selection picks workloads by their Pods' labels.
type selection struct {
	path      fieldpath.Path
	equal     map[string]string
	selector  labels.Selector
	portNames []located
}

// rule is an RBAC rule.
type rule struct {
	groups    []string
	resources []located
}

// located is a scalar as text, with its path in its object.
type located struct {
	text string
	path fieldpath.Path
}

// Read gathers an object's facts. It ignores values of the wrong type, which the verdict reports.
func Read(object *manifest.Object) *Facts {
	root := node{value: object.Value}
	f := &Facts{
		Kind: Kind{object.GVK.Group, object.GVK.Kind}, Namespace: cmp.Or(object.Meta("namespace"), object.Document.Applied().Namespace), Name: object.Meta("name"),
		labels: root.at("metadata", "labels").strings(),
	}
	if f.Kind == configMap || f.Kind == secret {
		for _, field := range []string{"data", "stringData", "binaryData"} {
			f.keys = slices.AppendSeq(f.keys, maps.Keys(root.at(field).fields()))
		}
		slices.Sort(f.keys)
	}
	for _, owner := range root.at("metadata", "ownerReferences").items() {
		if owner.at("controller").value == true {
			kind := protocol.ParseGVK(owner.at("apiVersion").text(), owner.at("kind").text())
			f.controller = named{Kind{kind.Group, kind.Kind}, owner.at("name").text()}
		}
	}
	f.readWorkload(root)
	f.readNetwork(root.at("spec"))
	f.readAccess(root)
	if target := root.at("spec", "scaleTargetRef"); target.value != nil {
		f.useTarget(target)
	}
	return f
}

// Offers reports whether the object has a key or a port.
func (f *Facts) Offers(part string) bool {
	return slices.Contains(f.keys, part) || slices.Contains(f.ports, part)
}

func (f *Facts) use(next use) {
	if next.name.text != "" {
		f.uses = append(f.uses, next)
	}
}
