package live

import (
	"cmp"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

const admissionGroup = "admissionregistration.k8s.io"

// Subject is what decides which live objects a request can read.
type Subject struct {
	GVK protocol.GVK
	// Namespace is empty for a cluster-scoped kind. Unplaced is set when the manifest names none.
	Namespace, Name string
	Unplaced        bool
	// Node is the one that a Pod names.
	Node string
}

// Ref names the object.
func (s Subject) Ref() server.Ref { return server.RefOf(s.GVK, s.Namespace, s.Name) }

// Existence is what is known of a namespace.
type Existence int

// The degrees of existence.
const (
	Exists   Existence = iota // or nothing speaks against it
	Unlisted                  // the live objects have other Namespaces, and nothing in this one
	Missing
)

// View is all that one request reads of the cluster. While it stays Equal, so does the verdict.
type View struct {
	Subject
	facts
	context   []*Object
	resources []protocol.Resource
}

type facts struct {
	// Old is the live twin. Without one, Namesake may be the same object in another namespace.
	Old, Namesake *Object
	// Gap is why it isn't known whether there is a live object.
	Gap string
	// InNamespace is whether the namespace exists.
	InNamespace Existence
	// NamespaceAt and KindAt are where the input defines those, or zero.
	NamespaceAt, KindAt Definition
}

// Equal reports whether two views hold the very same objects.
func (v *View) Equal(other *View) bool {
	return v.Subject == other.Subject && v.facts == other.facts && slices.Equal(v.context, other.context) &&
		slices.EqualFunc(v.resources, other.resources, func(a, b protocol.Resource) bool { return a.GVK == b.GVK && a.Namespaced == b.Namespaced })
}

// View gathers what a request can read.
func (s *State) View(served *catalog.Catalog, subject Subject) *View {
	v, ref := &View{Subject: subject}, subject.Ref()
	if v.Old = s.get(ref); v.Old == nil && subject.Unplaced {
		// Its scope wasn't known until the input's CRD was applied.
		v.Old = s.get(server.RefOf(subject.GVK, "", subject.Name))
	}
	if v.Old == nil && subject.Unplaced {
		v.Namesake = s.elsewhere(ref)
	}
	if v.Old == nil && subject.Name != "" {
		v.Gap = s.gapAt(ref, subject.Namespace == "" || subject.Unplaced)
	}
	if s.get(server.Ref{Kind: "Namespace", Name: subject.Namespace}) == nil && !s.inhabited[subject.Namespace] && subject.Namespace != "" {
		v.InNamespace, v.NamespaceAt = s.existence(subject.Namespace)
	}
	if served.Map(subject.GVK) == nil {
		v.KindAt = s.Defines[server.Ref{Group: ref.Group, Kind: ref.Kind}]
		return v
	}
	for _, entry := range served.Named(ref.Kind) {
		if server.RefOf(entry.GVK, ref.Namespace, ref.Name) == ref {
			v.resources = append(v.resources, entry.Resource)
		}
	}
	s.gather(v, served)
	return v
}

// gapAt also looks in other namespaces when the snapshot may have had the object in another.
func (s *State) gapAt(ref server.Ref, anywhere bool) string {
	why := cmp.Or(s.set.gaps[ref], s.set.gaps[server.Ref{}])
	if why == "" && anywhere {
		for other, reason := range s.set.gaps {
			if other.Namespace = ref.Namespace; other == ref {
				why = max(why, reason)
			}
		}
	}
	return why
}

func (s *State) existence(namespace string) (Existence, Definition) {
	defined, inInput := s.Defines[server.Ref{Kind: "Namespace", Name: namespace}]
	switch {
	case s.gapAt(server.Ref{Kind: "Namespace", Name: namespace}, false) != "":
		return Exists, Definition{}
	case inInput || s.set.missing[namespace]:
		return Missing, defined
	case slices.ContainsFunc(s.byKind[server.Ref{Kind: "Namespace"}], func(other *Object) bool { return !other.Fresh }):
		return Unlisted, defined
	}
	return Exists, defined
}

// gather picks the objects that some admission plugin could read.
func (s *State) gather(v *View, served *catalog.Catalog) {
	taken := map[server.Ref]bool{}
	// take adds the object that a Ref names or, without a name, all of its kind.
	take := func(ref server.Ref) []*Object {
		found := s.byKind[ref]
		if one := s.get(ref); one != nil {
			found = []*Object{one}
		}
		if !taken[ref] && !taken[kindOf(ref)] {
			taken[ref], v.context = true, append(v.context, found...)
		}
		return found
	}
	ref := v.Ref()
	if v.Namespace != "" {
		take(server.Ref{Kind: "Namespace", Name: v.Namespace})
		take(server.Ref{Kind: "LimitRange", Namespace: v.Namespace})
		// A quota that no controller has seen is counted up from the objects.
		if slices.ContainsFunc(take(server.Ref{Kind: "ResourceQuota", Namespace: v.Namespace}), func(quota *Object) bool { return quota.Fresh }) {
			take(kindOf(ref))
			take(server.Ref{Kind: "Pod", Namespace: v.Namespace})
		}
	}
	switch (server.Ref{Group: ref.Group, Kind: ref.Kind}) {
	case server.Ref{Kind: "Namespace"}:
		take(server.Ref{Kind: "Pod", Namespace: v.Name})
	case server.Ref{Kind: "PersistentVolumeClaim"}:
		take(server.Ref{Group: "storage.k8s.io", Kind: "StorageClass"})
	case server.Ref{Group: "resource.k8s.io", Kind: "ResourceClaim"}:
		take(server.Ref{Group: ref.Group, Kind: "DeviceClass"})
	}
	if v.Node != "" {
		take(server.Ref{Kind: "Node", Name: v.Node})
	}
	for _, phase := range []string{"Mutating", "Validating"} {
		take(server.Ref{Group: admissionGroup, Kind: phase + "WebhookConfiguration"})
		namespaces := []string{"", v.Namespace}
		for _, binding := range take(server.Ref{Group: admissionGroup, Kind: phase + "AdmissionPolicyBinding"}) {
			namespaces = append(namespaces, binding.paramNamespace)
		}
		for _, policy := range take(server.Ref{Group: admissionGroup, Kind: phase + "AdmissionPolicy"}) {
			if entry := served.Kind(policy.paramKind); entry != nil {
				v.resources = append(v.resources, entry.Resource)
				for _, namespace := range namespaces {
					take(server.RefOf(entry.GVK, namespace, ""))
				}
			}
		}
	}
}

// Complete makes a request an apply over what the view holds.
func (v *View) Complete(request *server.Request) {
	request.Context.NoNamespace, request.Context.Resources = v.InNamespace == Missing, v.resources
	for _, object := range v.context {
		request.Context.Objects = append(request.Context.Objects, object.Object)
	}
	if v.Old != nil {
		request.Old, request.OldIsManifest = v.Old.Body, v.Old.IsManifest
	}
}

// Find is the object of the view that a cause names as its source, or nil. The view may be nil too.
func (v *View) Find(ref server.Ref) *Object {
	if v == nil {
		return nil
	}
	if at := slices.IndexFunc(v.context, func(object *Object) bool { return object.Ref == ref }); at >= 0 {
		return v.context[at]
	}
	return nil
}

// Written is what the cluster holds anew once a request is accepted. Without a response, the manifest stands for itself.
func (v *View) Written(body []byte, response *server.Response) (written []*Object) {
	if response == nil || response.Stored == nil {
		object := newObject(v.Ref(), body, nil)
		object.IsManifest = true
		return []*Object{object}
	}
	for _, quota := range response.Quotas {
		drawn := *v.Find(quota.Ref)
		drawn.Object = quota
		written = append(written, &drawn)
	}
	return append(written, newObject(v.Ref(), response.Stored, nil))
}
