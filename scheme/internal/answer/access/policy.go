// Package access says who may do what, from a cluster's roles and bindings. Kubernetes' own authorizer
// decides each request. This package gathers the objects, aggregates ClusterRoles and gives the reasons.
package access

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// Policy is the roles and bindings of a cluster, after an input has been applied to it.
type Policy struct {
	authorizer server.Access
	catalog    *catalog.Catalog
	objects    map[server.Ref]*object
	// refused are the objects that a server wouldn't store.
	refused []*object
	// bindings have the user's own first, and the refused ones last.
	bindings []*object
	// aggregated has the rules of each ClusterRole with an aggregationRule.
	aggregated map[*object][]rule
	// secrets are the values that builds took from Secrets.
	secrets []string
	notes   []string
	leftOut []diag.Problem
}

// Document is a document of the input.
type Document struct {
	File string
	document.Document
}

// MayMatter is a quick test that passes every document with a role or a binding. An item of a list may lack its kind.
func MayMatter(doc document.Document) bool {
	return slices.ContainsFunc([]string{"Role", "roleRef", "rules"}, func(word string) bool { return bytes.Contains(doc.Text, []byte(word)) })
}

// Read starts from the default roles of a checker's release, adds the live objects, which may be nil, and applies the input as `kubectl apply` does.
func Read(checker *verdict.Checker, held *live.Set, input []Document) (*Policy, error) {
	if checker.Rules == nil {
		return nil, errors.New("questions about access need the server's rules, which aren't loaded")
	}
	empty := live.NewSet(protocol.Live{Applies: true, ApplyOptions: protocol.ApplyOptions{Namespace: held.DefaultNamespace()}})
	r := reader{
		Policy:  &Policy{authorizer: checker.Rules, catalog: checker.Catalog, objects: map[server.Ref]*object{}, leftOut: diag.Errors(held.LeftOut())},
		checker: verdict.NewChecker(checker.Holding(empty), checker.Settings).At(protocol.Validate),
		state:   empty.Begin(live.Scope{}),
	}
	r.addDefaults(held)
	var others []*live.Object
	for _, object := range held.Objects() {
		if file, doc, index := object.Source(); index == 0 && MayMatter(doc) {
			r.add(Document{file, doc}, true)
		}
		if object.Group != rbacGroup {
			others = append(others, object)
		}
	}
	r.aggregate()
	// Admission policies may refuse the input, but not what the cluster holds already.
	for _, object := range others {
		r.state.Put(object)
	}
	for _, doc := range input {
		r.add(doc, false)
	}
	r.aggregate()
	r.finish(held)
	return r.Policy, nil
}

type reader struct {
	*Policy
	checker *verdict.Checker
	state   *live.State
	// defaults has them all, even those that the cluster is known to lack.
	defaults map[server.Ref]*object
}

func (r *reader) note(format string, arguments ...any) {
	if note := fmt.Sprintf(format, arguments...); !slices.Contains(r.notes, note) {
		r.notes = append(r.notes, note)
	}
}

// addDefaults leaves out those of a kind and namespace that the live objects list in full, since the cluster's release may be another.
func (r *reader) addDefaults(held *live.Set) {
	defaults, doubt := r.authorizer.DefaultPolicy(r.catalog.Target)
	listOf := func(ref server.Ref) server.Ref { return server.Ref{Kind: ref.Kind, Namespace: ref.Namespace} }
	listed := map[server.Ref]bool{}
	for _, object := range held.Objects() {
		listed[object.Ref] = !object.IsManifest
	}
	// A list counts as full when it has more of the defaults than it lacks.
	lead := map[server.Ref]int{}
	for _, one := range defaults {
		if listed[one.Ref] {
			lead[listOf(one.Ref)]++
		} else {
			lead[listOf(one.Ref)]--
		}
	}
	r.defaults = map[server.Ref]*object{}
	for _, one := range defaults {
		// The rules have just encoded it.
		o, _ := newObject(one.Ref, one.Body, nil)
		if o.original, r.defaults[one.Ref] = o, o; lead[listOf(one.Ref)] > 0 {
			continue
		}
		r.objects[one.Ref] = o
		if r.state.Put(&live.Object{Object: one}); doubt != "" {
			r.note("%s", doubt)
		}
	}
}

// isMeant also takes an object whose apiVersion is wrong, so that its refusal is reported. Other groups have kinds of these names too.
func (r *reader) isMeant(written *manifest.Object) bool {
	return isPolicyKind(written.GVK.Kind) && r.catalog.BuiltIn(written.GVK.Group)
}

func (r *reader) add(doc Document, isLive bool) {
	parsed := doc.Parse(r.checker.MaxDocumentBytes)
	objects, problems := manifest.Read(parsed)
	if len(objects) == 0 && bytes.Contains(doc.Text, []byte(rbacGroup)) {
		r.leftOut = append(r.leftOut, doc.ProblemsInFile(doc.File, diag.Errors(slices.Concat(parsed.Problems, problems)))...)
	}
	if !slices.ContainsFunc(objects, r.isMeant) {
		return
	}
	r.secrets = append(r.secrets, doc.Secrets()...)
	// An export that is given as the input isn't an update of the default role that it names.
	isFirst := func(written *manifest.Object) bool {
		old := r.objects[r.refOf(written)]
		return old == nil || old.source == nil
	}
	if live.IsFromServer(parsed) && (isLive || isFirst(objects[0])) {
		for _, written := range slices.DeleteFunc(objects, func(written *manifest.Object) bool { return !r.isMeant(written) }) {
			r.takeAsStored(&source{doc.File, written})
		}
		return
	}
	result := r.checker.Apply(parsed, r.state)
	for i, checked := range result.InFile(doc.File, doc.Document).Objects {
		if r.isMeant(objects[i]) {
			r.takeApplied(&source{doc.File, objects[i]}, checked, result.Applied[i])
		}
	}
}

func (r *reader) refOf(written *manifest.Object) server.Ref {
	ref := server.Ref{Group: rbacGroup, Kind: written.GVK.Kind, Name: cmp.Or(written.Meta("name"), written.Meta("generateName"))}
	if isNamespacedKind(ref.Kind) {
		ref.Namespace = cmp.Or(written.Meta("namespace"), written.Document.Applied().Namespace, r.checker.Live.DefaultNamespace())
	}
	return ref
}

func (r *reader) takeAsStored(from *source) {
	ref := r.refOf(from.Object)
	o, err := newObject(ref, from.Body(), from)
	if err != nil {
		r.note("%s can't be read, and grants nothing: %v.", title(o.Ref), err)
		return
	}
	o.isFromServer = true
	r.state.Put(&live.Object{Object: server.Object{Ref: ref, Body: from.Body()}})
	r.store(o)
}

func (r *reader) takeApplied(from *source, checked protocol.Object, applied verdict.Applied) {
	ref, body := r.refOf(from.Object), from.Body()
	if at := slices.IndexFunc(applied.Written, func(written *live.Object) bool { return written.Group == rbacGroup }); at >= 0 {
		body = applied.Written[at].Body
	}
	// What doesn't fit its type is refused, and as much of it as can be read may still explain a no.
	o, _ := newObject(ref, body, from)
	if checked.Verdict == protocol.Rejected {
		refusals := diag.Errors(checked.Problems)
		if o.refusal = "its errors are silenced"; len(refusals) > 0 {
			o.refusal = refusals[0].Text()
		}
		r.refused, r.leftOut = append(r.refused, o), append(r.leftOut, refusals...)
		return
	}
	if checked.Verdict == protocol.Unchecked {
		r.note("%s is included, although it isn't known whether a server would accept it. %s", title(o.Ref), checked.Basis)
	}
	if len(from.Document.StandIns()) > 0 {
		r.note("%s has values that aren't known, and may grant more than is shown.", title(o.Ref))
	}
	if old := r.objects[o.Ref]; old != nil {
		r.replace(old, o)
	}
	r.store(o)
}

// replace carries over what an apply leaves of an older object, and says what may surprise.
func (r *reader) replace(old, next *object) {
	if _, setsRules := next.source.Value["rules"]; !setsRules {
		next.rulesSource = old.rulesSource
		if old.AggregationRule != nil && reflect.DeepEqual(old.AggregationRule, next.AggregationRule) && len(next.Rules) == len(old.Rules) {
			next.unexplained = old.unexplained
		}
	}
	if reflect.DeepEqual(old.content, next.content) {
		return
	}
	switch {
	case r.defaults[next.Ref] != nil && (old.source == nil || old.isFromServer):
		r.note("%s changes one of Kubernetes' defaults. A server that restarts adds the default's rules and subjects again, "+
			"unless the annotation `%s/autoupdate` is `false`.", title(next.Ref), rbacGroup)
	case old.source != nil && old.source.Document.Build != nil && next.source.Document.Build != nil && old.source.Document.Build.Root != next.source.Document.Build.Root:
		r.note("Both `%s` and `%s` define %s, and the second is applied over the first. If they are for different clusters, give only one.",
			old.source.Document.Build.Root, next.source.Document.Build.Root, title(next.Ref))
	}
}

func (r *reader) store(o *object) { o.original, r.objects[o.Ref] = r.defaults[o.Ref], o }

func (r *reader) finish(held *live.Set) {
	rank := func(o *object) int {
		if o.original == nil {
			return 0
		}
		return 1
	}
	all := slices.SortedFunc(maps.Values(r.objects), func(a, b *object) int { return cmp.Or(rank(a)-rank(b), byName(a, b)) })
	r.bindings = slices.DeleteFunc(append(all, r.refused...), func(o *object) bool { return !o.isBinding() })
	if !slices.ContainsFunc(slices.Collect(maps.Values(r.objects)), func(o *object) bool { return o.source != nil }) && len(r.refused) == 0 {
		r.note("No role or binding was given, so only the defaults of Kubernetes %s are used.", r.catalog.Release.Name)
	}
	if held == nil {
		return
	}
	if slices.ContainsFunc(held.Unread, func(kind string) bool { return kind == "all" || isPolicyKind(kind) }) {
		r.note("The snapshot couldn't read all roles and bindings, so the cluster may allow more.")
	}
}

func byName(a, b *object) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
}
