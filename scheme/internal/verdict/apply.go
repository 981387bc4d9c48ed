package verdict

import (
	"cmp"
	"errors"
	"reflect"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/analyzer"
	"github.com/kindscope/kindscope/scheme/internal/verdict/objectdiff"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
)

const unknowableOnApply = "These admission plugins didn't run: ServiceAccount, Priority, RuntimeClass, DefaultTolerationSeconds, DefaultStorageClass, " +
	"DefaultIngressClass, StorageObjectInUseProtection and TaintNodesByCondition. The others saw only the live objects that were given. " +
	"No webhook was called, and no address was allocated."

// Applied is the result of applying one object.
type Applied struct {
	// Checker can compute the object's verdict again.
	Checker *Checker
	// View is what the request read from the cluster, and Written is what it stored.
	View    *live.View
	Written []*live.Object
	// Before and After are the object in the manifest's version. If the request is rejected, After is the object that it asked for.
	Before, After []byte
	// Explained is set if the checker's settings ask for it.
	server.Explained
}

// Apply is like Document, but applies the objects in order, so each one sees the changes of those before it.
func (c *Checker) Apply(parsed *document.Parsed, state *live.State) Result {
	var applied []Applied
	result := c.document(parsed, func(object *manifest.Object) protocol.Object {
		seeing := *c
		seeing.view = state.View(c.Catalog, c.subjectIn(state, object))
		var checked protocol.Object
		var done Applied
		if unknowns := placeholder.FindInApply(object, seeing.view.Old.WithUnknowns()); unknowns != nil {
			checked, done = seeing.applyDespiteUnknowns(object, unknowns)
		} else {
			checked, done = seeing.apply(object)
		}
		for _, written := range done.Written {
			state.Put(written)
		}
		applied = append(applied, done)
		return checked
	})
	result.Applied = applied
	return result
}

func (c *Checker) apply(object *manifest.Object) (protocol.Object, Applied) {
	checked, pass := c.object(object, nil)
	done := Applied{Checker: c, View: c.view}
	var response *server.Response
	if pass.Exchange != nil {
		response, done.Explained = &pass.Exchange.Response, pass.Exchange.Explained
		if done.Before, done.After = response.Old, response.Stored; done.After == nil || response.Scaled != nil {
			done.After = response.Merged
		}
	} else if old := c.view.Old; old != nil && old.IsManifest && c.Live.Subresource == "" && checked.Action == protocol.Update && checked.Verdict != protocol.Rejected {
		// Without the server's rules, comparing the two manifests still shows what the apply asks for.
		before, after := withoutNamespace(manifest.Decode(old.Body)), withoutNamespace(object.Value)
		if done.Before, done.After = manifest.Encode(before), manifest.Encode(after); reflect.DeepEqual(before, after) {
			checked.Action = protocol.Unchanged
		}
	}
	if checked.Verdict != protocol.Rejected && pass.Entry != nil && c.view.Name != "" && pass.Undecided() == "" && (response != nil || c.Live.Subresource == "") {
		done.Written = c.view.Written(pass.Body, response)
	} else if response != nil {
		done.Written = c.view.Quotas(nil, response.Counted)
	}
	return checked, done
}

// withoutNamespace removes the namespace, so that two manifests of an object compare equal if only one of them names it.
func withoutNamespace(value map[string]any) map[string]any {
	copied := manifest.Decode(manifest.Encode(value))
	fieldpath.Path{"metadata", "namespace"}.Delete(copied)
	return copied
}

func (c *Checker) subjectOf(object *manifest.Object) live.Subject {
	subject := live.Subject{GVK: object.GVK, Name: object.Meta("name")}
	subject.IsCreatedAnew = object.Document.Build != nil && object.Document.Build.IsCreatedAnew && !c.Live.OnlyUpdates()
	sent := object.Document.Applied()
	isUnplaced := object.Meta("namespace") == "" && sent.Namespace == ""
	if entry := c.Catalog.Map(object.GVK); entry != nil {
		subject.GVK, subject.Namespace = entry.GVK, c.namespaceOf(object, entry)
		subject.Unplaced = entry.Namespaced && isUnplaced
	} else {
		// An object of an unknown kind can still be identified, and compared with its older manifest.
		subject.Namespace, subject.Unplaced = cmp.Or(object.Meta("namespace"), sent.Namespace, c.Live.DefaultNamespace()), isUnplaced
	}
	if node, _ := (fieldpath.Path{"spec", "nodeName"}).Get(object.Value); object.GVK.Kind == "Pod" {
		subject.Node, _ = node.(string)
	}
	return subject
}

// addCluster adds what is known about the cluster to a request.
func (c *Checker) addCluster(request *server.Request) {
	set := c.Live
	if set == nil || c.view == nil && set.PodSecurity == "" {
		return
	}
	if request.Context = (&server.Context{PodSecurity: set.PodSecurity}); c.view != nil {
		request.Verb, request.Manager, request.Force, request.Store = set.Verb, set.FieldManager, set.ForceConflicts, true
		request.Subresource = set.Subresource
		// Like kubectl's dry run, a dry run here doesn't migrate field ownership.
		if request.TakesOver = c.Depth != protocol.DryRun && set.Subresource == ""; c.view.IsCreatedAnew {
			request.Verb = server.Create
		}
		c.view.Complete(request)
	}
}

// unreadableLive returns an error if the rules couldn't run because the live object can't be read.
func unreadableLive(response server.Response) error {
	if len(response.Causes) > 0 && response.Causes[0].Reason == server.Unreadable {
		return errors.New("the live object can't be read (" + response.Causes[0].Text + ")")
	}
	return nil
}

// describeApply adds the action and the caveats of an apply to a verdict.
func (c *Checker) describeApply(checked *protocol.Object, pass *analyzer.Pass) {
	if c.view == nil {
		return
	}
	checked.Action = protocol.Update
	switch why := pass.Undecided(); {
	case why != "" && checked.Verdict != protocol.Rejected && c.Depth != protocol.Identify:
		checked.Action, checked.Verdict, checked.CheckedBy, checked.Stored = "", protocol.Unchecked, "", nil
		checked.Basis = "Not checked: " + why + "."
	case c.view.Gap != "":
		checked.Action = ""
	case c.view.Old == nil && !c.Live.OnlyUpdates():
		checked.Action = protocol.Create
	case checked.Verdict == protocol.Accepted && pass.Exchange != nil && (c.changesNothing(pass) || pass.Object.Document.Applied().IsCreatedOnce):
		checked.Action = protocol.Unchanged
	}
	if pass.Exchange != nil {
		checked.Unknowable = unknowableOnApply + c.releaseDoubt(true)
		if len(c.Live.Unread) > 0 {
			checked.Unknowable += " Admission ran without the objects of these kinds, which couldn't be read for the snapshot: " + strings.Join(c.Live.Unread, ", ") + "."
		}
	}
}

// changesNothing reports whether an apply leaves the object unchanged. A change to
// client-side apply's annotation counts, as it does when kubectl prints `configured`.
func (c *Checker) changesNothing(pass *analyzer.Pass) bool {
	response := pass.Exchange.Response
	before, after := manifest.Decode(response.Old), manifest.Decode(response.Stored)
	annotation := fieldpath.Path{"metadata", "annotations", protocol.LastApplied}
	was, _ := annotation.Get(before)
	is, _ := annotation.Get(after)
	return reflect.DeepEqual(objectdiff.Content(before), objectdiff.Content(after)) && (was == is || c.Live.OnlyUpdates() || cmp.Or(verbOf(pass.Object.Document.Applied(), true), c.Live.Verb) == server.ServerSideApply)
}
