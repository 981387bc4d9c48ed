package live

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

const admissionGroup = "admissionregistration.k8s.io"

// Subject describes the object in a request. It determines which live objects the request can read.
type Subject struct {
	GVK protocol.GVK
	// Namespace is empty for a cluster-scoped kind. Unplaced is set when the manifest names none.
	Namespace, Name string
	Unplaced        bool
	// Node is the name of the node that a Pod is assigned to.
	Node string
	// IsCreatedAnew is set for a Helm hook, which is deleted before it is created again.
	IsCreatedAnew bool
	// Candidates names the kinds of the live objects that a Scale could belong to, when there are several.
	Candidates string
}

// Ref names the object.
func (s Subject) Ref() server.Ref { return server.RefOf(s.GVK, s.Namespace, s.Name) }

// Existence is what is known of a namespace.
type Existence int

// The values of Existence.
const (
	Exists   Existence = iota // it exists, or there is no evidence that it doesn't
	Unlisted                  // the live objects have other Namespaces, and nothing in this one
	Missing
)

// View is everything that one request reads from the cluster. As long as the view stays Equal, the verdict stays the same.
type View struct {
	Subject
	facts
	context   []*Object
	resources []protocol.Resource
	state     *State
	// siblings has the objects from which a quota's usage was counted. Each kind is copied only when the quota first asks for it.
	siblings map[server.Ref][]*Object
}

type facts struct {
	// Old is the live object. If there is none, Namesake may be an object with the same name in another namespace.
	Old, Namesake *Object
	// Gap is why it isn't known whether there is a live object.
	Gap string
	// InNamespace is whether the namespace exists.
	InNamespace Existence
	// NamespaceAt and KindAt are where the input defines those, or zero.
	NamespaceAt, KindAt Definition
}

// Equal reports whether a new view has exactly the same objects as one that a request has already read.
func (v *View) Equal(other *View) bool {
	for kind, objects := range v.siblings {
		if !slices.Equal(objects, other.state.byKind[kind]) {
			return false
		}
	}
	return v.Subject == other.Subject && v.facts == other.facts && slices.Equal(v.context, other.context) &&
		slices.EqualFunc(v.resources, other.resources, func(a, b protocol.Resource) bool { return a.GVK == b.GVK && a.Namespaced == b.Namespaced })
}

// View gathers what a request can read.
func (s *State) View(served *catalog.Catalog, subject Subject) *View {
	v, ref := &View{Subject: subject, state: s, siblings: map[server.Ref][]*Object{}}, subject.Ref()
	if !subject.IsCreatedAnew && !s.createsAll {
		s.findOld(v)
	}
	if s.get(server.Ref{Kind: "Namespace", Name: subject.Namespace}) == nil && !s.inhabited[subject.Namespace] && subject.Namespace != "" {
		v.InNamespace, v.NamespaceAt = s.existence(subject.Namespace)
	}
	if served.Map(subject.GVK) == nil {
		v.KindAt = s.Defines[server.Ref{Group: ref.Group, Kind: ref.Kind}]
		return v
	}
	for _, entry := range served.VersionsOf(subject.GVK) {
		if server.RefOf(entry.GVK, ref.Namespace, ref.Name) == ref {
			v.resources = append(v.resources, entry.Resource)
		}
	}
	s.gather(v, served)
	return v
}

func (s *State) findOld(v *View) {
	ref := v.Ref()
	if s.Choose != nil {
		if old, isDecided := s.Choose(ref); isDecided {
			v.Old = old
			return
		}
	}
	if v.Old = s.get(ref); v.Old == nil && v.Namespace == s.set.DefaultNamespace() {
		// A live manifest is left without a namespace when its kind's scope isn't known.
		v.Old = s.get(server.RefOf(v.GVK, "", v.Name))
	}
	if v.Old == nil && v.Unplaced {
		v.Namesake = s.elsewhere(ref)
	}
	if v.Old == nil && v.Name != "" {
		v.Gap = s.gapAt(ref, v.Namespace == "" || v.Unplaced)
	}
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
		take(server.Ref{Kind: "ResourceQuota", Namespace: v.Namespace})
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

// IsServerSide reports whether the request is a server-side apply.
func (v *View) IsServerSide() bool { return v.state.set.ServerSide }

// WithOld returns the view with another body for the live object.
func (v *View) WithOld(body []byte) *View {
	other, old := *v, *v.Old
	old.Body, other.Old = body, &old
	return &other
}

// Complete adds the view's live object and admission context to a request.
func (v *View) Complete(request *server.Request) {
	request.Context.NoNamespace, request.Context.Resources = v.InNamespace == Missing, v.resources
	request.Context.Siblings = v.siblingsOf
	for _, object := range v.context {
		request.Context.Objects = append(request.Context.Objects, object.Object)
	}
	if v.Old != nil {
		request.Old, request.OldIsManifest = v.Old.Body, v.Old.IsManifest
		request.OldKeepsStatus = v.Old.IsManifest && v.Old.Unit == 0 && !v.state.set.isRevision
	}
}

func (v *View) siblingsOf(kind server.Ref) (objects []server.Object) {
	if _, isTaken := v.siblings[kind]; !isTaken {
		v.siblings[kind] = slices.Clone(v.state.byKind[kind])
	}
	for _, object := range v.siblings[kind] {
		objects = append(objects, object.Object)
	}
	return objects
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

// Written returns the objects that an accepted request creates or changes.
// Without a response, the manifest itself is used as the stored object.
func (v *View) Written(body []byte, response *server.Response) []*Object {
	if response == nil || response.Stored == nil {
		object := newObject(v.Ref(), body, nil)
		object.IsManifest = true
		return []*Object{object}
	}
	stored := response.Stored
	if response.Scaled != nil {
		stored = response.Scaled
	}
	return append(v.Quotas(response.Quotas, response.Counted), newObject(v.Ref(), stored, nil))
}

// Quotas returns the quotas that a request has charged or counted. Storing the counted usage saves the next request from counting again.
func (v *View) Quotas(drawn []server.Object, counted []server.Usage) (quotas []*Object) {
	changing := func(ref server.Ref) *Object {
		if at := slices.IndexFunc(quotas, func(quota *Object) bool { return quota.Ref == ref }); at >= 0 {
			return quotas[at]
		}
		copied := *v.Find(ref)
		quotas = append(quotas, &copied)
		return &copied
	}
	for _, quota := range drawn {
		changing(quota.Ref).Object = quota
	}
	for _, usage := range counted {
		quota := changing(usage.Quota)
		value := manifest.Decode(quota.Body)
		used := map[string]any{}
		for name, amount := range usage.Used {
			used[name] = amount
		}
		// The usage of a charged quota already includes the counted usage.
		maps.Copy(used, fieldpath.Path{"status", "used"}.Map(value))
		value["status"] = map[string]any{"used": used}
		quota.Body = manifest.Encode(value)
	}
	return quotas
}
