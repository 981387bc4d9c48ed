package verdict

import (
	"cmp"
	"path"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/verdict/analyzer"
)

func (c *Checker) isScale(object *manifest.Object) bool {
	return object.GVK == protocol.ScaleKind && c.Live.Subresource == protocol.ScaleSubresource
}

// subjectIn identifies the object that a request is about. A Scale doesn't name a kind, so its subject
// is the scalable live object with its name. If there are several, it is the one with the Scale's uid.
func (c *Checker) subjectIn(state *live.State, object *manifest.Object) live.Subject {
	subject := c.subjectOf(object)
	if server.IsLight || !c.isScale(object) {
		return subject
	}
	var found []live.Subject
	var kinds []string
	for _, candidate := range state.Named(subject.Namespace, subject.Name) {
		value := manifest.Decode(candidate.Body)
		entry := c.servedVersion(protocol.ParseGVK(fieldpath.Text(value, "apiVersion"), candidate.Kind))
		if entry == nil || analyzer.LacksSubresource(c.Catalog, entry, protocol.ScaleSubresource) {
			continue
		}
		own := live.Subject{GVK: entry.GVK, Namespace: c.namespaceOf(object, entry), Name: subject.Name}
		if uid := object.Meta("uid"); uid != "" && uid == fieldpath.Text(value, "metadata", "uid") {
			return own
		}
		found, kinds = append(found, own), append(kinds, entry.Kind)
	}
	if len(found) == 1 {
		return found[0]
	}
	if len(found) > 1 {
		subject.Candidates = spelling.Names(kinds, "and")
	}
	return subject
}

// servedVersion is the kind in its own version or else in any other, or nil.
func (c *Checker) servedVersion(kind protocol.GVK) *catalog.Entry {
	return cmp.Or(slices.Insert(c.Catalog.VersionsOf(kind), 0, c.Catalog.Map(kind))...)
}

// setTarget sets the resource that a pass's request goes to. No resource has the kind Scale, so a Scale gets an entry of its own.
func (c *Checker) setTarget(pass *analyzer.Pass) {
	if pass.Target = pass.Entry; server.IsLight || c.view == nil {
		return
	}
	if pass.OnlyUpdates, pass.Subresource = c.Live.OnlyUpdates(), c.Live.Subresource; !c.isScale(pass.Object) {
		return
	}
	pass.Entry = &catalog.Entry{Resource: protocol.Resource{GVK: protocol.ScaleKind, Namespaced: true}}
	if pass.Target = cmp.Or(c.Catalog.Map(c.view.GVK), pass.Entry); pass.Target != pass.Entry {
		pass.Entry.Resource.Resource, pass.Entry.Namespaced = pass.Target.Resource.Resource, pass.Target.Namespaced
	}
}

func (c *Checker) addSubresourceToURL(checked *protocol.Object, pass *analyzer.Pass) {
	if server.IsLight || pass.Subresource == "" || pass.Target == nil {
		return
	}
	if checked.URL = ""; checked.Resource != "" {
		checked.URL = path.Join(pass.Target.URL(c.namespaceOf(pass.Object, pass.Target)), checked.Name, pass.Subresource)
	}
}
