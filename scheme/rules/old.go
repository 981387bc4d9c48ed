package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// placeholderVersion is the resourceVersion of a live object that has none.
const placeholderVersion = "1"

// readOld is kubectl's GET of the live object.
func readOld(r *run) {
	if r.request.Old == nil {
		return
	}
	var err error
	if r.request.OldIsManifest {
		r.old, err = r.appliedEarlier(r.request.Old, r.request.Verb, r.request.Manager)
	} else {
		r.old, err = r.kind.read(r.request.Old)
	}
	if err == nil && metadataOf(r.old).GetResourceVersion() == "" {
		r.assumeReconciled()
	}
	if err == nil && r.request.OldKeepsStatus {
		err = r.keepStatus()
	}
	if err == nil {
		old := metadataOf(r.old)
		r.assumeSecretValues()
		old.SetNamespace(r.request.Namespace)
		old.SetUID(cmp.Or(old.GetUID(), placeholderUID))
		old.SetResourceVersion(cmp.Or(old.GetResourceVersion(), placeholderVersion))
		r.response.Old, err = r.encode(r.old)
		r.response.Old = r.differing.stored(r.response.Old, r.request.Old)
	}
	if err != nil {
		r.end(server.Unreadable, nil, err)
	} else {
		r.noteOld()
	}
	r.record(func() protocol.Step {
		step := protocol.Step{Title: "Live object", Func: "resource.Info.Get", Text: "An object of this name exists, so this is an update.", Data: asYAML(r.response.Old)}
		if r.request.OldIsManifest {
			step.Text += " It was given as a manifest, so Kindscope assumes that it was applied earlier."
		}
		return step
	})
}

// appliedEarlier returns the object that a server would have stored if it had accepted a manifest earlier.
func (r *run) appliedEarlier(body []byte, verb server.Verb, manager string) (runtime.Object, error) {
	if verb == server.Replace {
		verb, manager = server.ClientSideApply, ""
	}
	request := r.request
	request.Verb, request.Manager, request.Object, request.Subresource = verb, manager, body, ""
	request.Old, request.OldIsManifest, request.Store, request.Trace = nil, false, true, false
	kind := r.kind
	value := manifest.Decode(body)
	if version := r.request.Resource.APIVersion(); r.isCustom() && value != nil {
		value["apiVersion"] = version
		request.Object = manifest.Encode(value)
	} else if written, _ := value["apiVersion"].(string); written != version {
		// It was defaulted in its own version.
		request.Resource.GVK = protocol.GVK(schema.FromAPIVersionAndKind(written, request.Resource.Kind))
		kind = newBuiltIn(schema.GroupVersionKind(request.Resource.GVK), r.kind.strategy())
	}
	earlier := newRun(kind, request)
	earlier.unvalidated = true
	earlier.pipeline()
	switch response := earlier.response; {
	case response.Stored != nil:
		return r.kind.read(response.Stored)
	case verb == server.ServerSideApply:
		// The field manager is stricter than client-side apply, for example about a field that has since been removed from the schema.
		return r.appliedEarlier(body, server.ClientSideApply, manager)
	case len(response.Causes) > 0:
		return nil, errors.New(response.Causes[0].Text)
	}
	return nil, errors.New(earlier.response.Undecodable)
}

// keepStatus gives a live object the status of its manifest, as if a controller had written that.
func (r *run) keepStatus() error {
	written := manifest.Decode(r.request.Old)["status"]
	if written == nil || r.kind.status() == nil || !r.isCustom() && fieldpath.IsEmpty(written) {
		return nil
	}
	stored, err := r.encode(r.old)
	if err != nil {
		return err
	}
	object := manifest.Decode(stored)
	if !r.isCustom() {
		// The manifest may have another version. Ignore a Go type's empty fields, since generators write all of them.
		own, err := r.kind.read(r.request.Old)
		if err != nil {
			return err
		}
		status, given := map[string]any{}, statusPath.Map(manifest.Decode(r.encoded(own)))
		maps.DeleteFunc(given, func(_ string, value any) bool { return fieldpath.IsEmpty(value) })
		maps.Copy(status, statusPath.Map(object))
		maps.Copy(status, given)
		written = status
	}
	object["status"] = written
	if r.old, err = r.kind.read(manifest.Encode(object)); err == nil && r.updatesStatus() && r.mergedByServer() {
		r.ownStatus(stored, written)
	}
	return err
}

// ownStatus makes the request's manager the owner of a manifest's status, as if it
// had applied it earlier. The fields that the request leaves out are then removed.
func (r *run) ownStatus(stored []byte, status any) {
	before, err := r.kind.read(stored)
	manager, managerErr := r.fieldManager()
	if err != nil || managerErr != nil {
		return
	}
	applied := &unstructured.Unstructured{Object: map[string]any{"status": status}}
	applied.SetGroupVersionKind(r.gvk())
	// The field manager is stricter than storage. A status that it can't read has no owner.
	if after, err := manager.Apply(before, applied, r.request.Manager, true); err == nil {
		entries := metadataOf(after).GetManagedFields()
		for i := range entries {
			entries[i].Time = &metav1.Time{Time: r.request.Now}
		}
		metadataOf(r.old).SetManagedFields(entries)
	}
}

// assumeReconciled gives a plain manifest the status that a controller would have set, where the rules for updates depend on it.
func (r *run) assumeReconciled() {
	switch old := r.old.(type) {
	case *apiextensions.CustomResourceDefinition:
		old.Status.AcceptedNames = old.Spec.Names
		old.Status.Conditions = []apiextensions.CustomResourceDefinitionCondition{{Type: apiextensions.Established, Status: apiextensions.ConditionTrue}}
	case *core.PersistentVolumeClaim:
		old.Status.Phase, old.Status.Capacity = core.ClaimBound, old.Spec.Resources.Requests.DeepCopy()
	}
}

func (r *run) noteOld() {
	old := metadataOf(r.old)
	if old.GetDeletionTimestamp() != nil {
		r.notice(server.Cause{Reason: server.Deleting, Text: fmt.Sprintf("Detected changes to resource %s which is currently being deleted.", old.GetName())})
	}
	if c, isCustom := r.kind.(*custom); isCustom && c.crd.Spec.Conversion != nil && c.crd.Spec.Conversion.Strategy == apiextensions.WebhookConverter {
		if version := manifest.Decode(r.request.Old)["apiVersion"]; version != r.request.Resource.APIVersion() {
			r.assume(fmt.Sprintf("the live object has the version %s, and the CRD's conversion webhook wasn't called, so its fields were used without conversion", version))
		}
	}
}
