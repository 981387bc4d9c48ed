package rules

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/registry/rest"
	smdpath "sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/objectdiff"
)

// resetFields returns the fields that a strategy ignores, such as status, which a field manager therefore doesn't own.
func resetFields(rules rest.RESTUpdateStrategy) map[smdpath.APIVersion]smdpath.Filter {
	switch rules := rules.(type) {
	case rest.ResetFieldsStrategy:
		return smdpath.NewExcludeFilterSetMap(rules.GetResetFields())
	case rest.ResetFieldsFilterStrategy:
		return rules.GetResetFieldsFilter()
	}
	return nil
}

// liveOrEmpty is a copy of what the field manager starts from, in the hub version.
func (r *run) liveOrEmpty() (runtime.Object, error) {
	if r.old != nil {
		return r.old.DeepCopyObject(), nil
	}
	return r.kind.New(r.gvk())
}

// mergeServerSide is the field manager's apply.
func mergeServerSide(r *run) {
	if !r.mergedByServer() {
		return
	}
	force := r.request.Force
	if r.old != nil && len(metadataOf(r.old).GetManagedFields()) == 0 && !r.isScale {
		force = !r.assumeOwners() || force
	}
	apply := func(value map[string]any) (runtime.Object, error) {
		manager, err := r.fieldManager()
		if err != nil {
			return nil, err
		}
		live, err := r.liveOrEmpty()
		if err != nil {
			return nil, err
		}
		return manager.Apply(live, &unstructured.Unstructured{Object: runtime.DeepCopyJSON(value)}, r.request.Manager, force)
	}
	var err error
	switch r.object, err = apply(manifest.Decode(r.body)); {
	case err == nil:
		r.stampManagers()
		versioned, _ := r.kind.New(r.gvk())
		versioned.GetObjectKind().SetGroupVersionKind(r.gvk())
		r.warnIfDeprecated(versioned)
	case apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict):
		r.addConflicts(err)
	case !r.unknownOrUndecodable(err):
		r.end(server.Unmergeable, blame(manifest.Decode(r.body), func(value map[string]any) bool {
			_, other := apply(value)
			return other == nil || other.Error() != err.Error()
		}), err)
	}
	r.record(func() protocol.Step {
		step := protocol.Step{
			Title: "Server-side merge", Func: "managedfields.FieldManager.Apply", Facts: []protocol.Fact{{Name: "manager", Value: r.request.Manager}},
			Text: "The field manager becomes an owner of every field in the manifest. A field that it no longer sets is removed, unless another manager also owns it. " +
				"Changing a field that another manager owns is a conflict. The result is defaulted and converted.",
		}
		if err == nil && r.old != nil {
			step.Facts = append(step.Facts, changeFacts(r.response.Old, r.encoded(r.object))...)
		}
		if err == nil {
			step.Data = asYAML(r.encoded(r.object))
		}
		return step
	})
}

// assumeOwners reconstructs managedFields, which `kubectl get` hides by default. It reports whether it could.
func (r *run) assumeOwners() bool {
	old := metadataOf(r.old)
	if lastApplied := old.GetAnnotations()[protocol.LastApplied]; lastApplied != "" {
		if earlier, err := r.appliedEarlier([]byte(lastApplied), server.ClientSideApply, ""); err == nil {
			old.SetManagedFields(metadataOf(earlier).GetManagedFields())
			r.response.Old = r.encoded(r.old)
			r.assume("the live object has no `managedFields`, so Kindscope assumes that client-side apply is its only field manager; `kubectl get --show-managed-fields` shows them")
			return true
		}
	}
	r.assume("the live object has no `managedFields`, so Kindscope didn't check for conflicts or removed fields; `kubectl get --show-managed-fields` shows them")
	return false
}

func (r *run) addConflicts(err error) {
	r.ended = true
	var status apierrors.APIStatus
	errors.As(err, &status)
	// A Status has each path only as a string, so look up the parsed paths in the live object's field sets.
	paths := map[string]smdpath.Path{}
	for _, entry := range metadataOf(r.old).GetManagedFields() {
		var set smdpath.Set
		if entry.FieldsV1 != nil && set.FromJSON(entry.FieldsV1.GetRawReader()) == nil {
			for path := range set.All() {
				paths[path.String()] = path.Copy()
			}
		}
	}
	causes, wanted := status.Status().Details.Causes, manifest.Decode(r.body)
	slices.SortFunc(causes, func(a, b metav1.StatusCause) int { return strings.Compare(a.Field+a.Message, b.Field+b.Message) })
	for _, cause := range causes {
		quoted, _ := strconv.QuotedPrefix(strings.TrimPrefix(cause.Message, "conflict with "))
		manager, _ := strconv.Unquote(quoted)
		path, _ := objectdiff.Find(wanted, paths[cause.Field])
		text := fmt.Sprintf("Apply failed with %d conflicts: %s: %s", len(causes), cause.Message, cause.Field)
		if len(causes) == 1 {
			text = err.Error()
		}
		r.refuse(server.Cause{Reason: server.Conflict, Field: cause.Field, Path: path, Manager: manager, Detail: cause.Message, Text: text})
	}
}

// trackFields updates managedFields for any write other than a server-side apply.
func trackFields(r *run) {
	if r.mergedByServer() {
		return
	}
	if r.request.Verb == server.Create || r.request.Verb == server.Replace && !r.isScale && len(metadataOf(r.old).GetManagedFields()) == 0 {
		// Nothing needs the field owners of a plain create, and computing them would
		// double its cost. A server also doesn't start to track an object on an update.
		metadataOf(r.object).SetManagedFields(nil)
		return
	}
	manager, err := r.fieldManager()
	var live, tracked runtime.Object
	if err == nil {
		live, err = r.liveOrEmpty()
	}
	if err == nil {
		tracked, err = manager.Update(live, r.object.DeepCopyObject(), r.request.Manager)
	}
	// If that fails, a server also keeps the old owners and continues to validation.
	if err == nil {
		metadataOf(r.object).SetManagedFields(metadataOf(tracked).GetManagedFields())
		r.stampManagers()
	} else if r.request.Verb == server.Replace {
		metadataOf(r.object).SetManagedFields(metadataOf(r.old).GetManagedFields())
	}
	r.record(func() protocol.Step {
		return protocol.Step{
			Title: "Field owners", Func: "managedfields.FieldManager.Update", Facts: []protocol.Fact{{Name: "manager", Value: r.request.Manager}},
			Text: "The field manager takes ownership of each field that this write changes, regardless of who owned it. Only server-side apply has conflicts.",
		}
	})
}

// stampManagers replaces the system time that the field manager has recorded with the request's time.
func (r *run) stampManagers() {
	var before []metav1.ManagedFieldsEntry
	if r.old != nil {
		before = metadataOf(r.old).GetManagedFields()
	}
	entries := metadataOf(r.object).GetManagedFields()
	for i, entry := range entries {
		if entry.Time != nil && !slices.ContainsFunc(before, func(old metav1.ManagedFieldsEntry) bool { return old.Time.Equal(entry.Time) }) {
			entries[i].Time = &metav1.Time{Time: r.request.Now}
		}
	}
	metadataOf(r.object).SetManagedFields(entries)
}
