package rules

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	genericregistry "k8s.io/apiserver/pkg/registry/generic/registry"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/storage/names"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

const placeholderUID = "00000000-0000-4000-8000-000000000000"

// metadataOf is for the kinds that have a strategy, all of which have metadata.
func metadataOf(object runtime.Object) metav1.Object { return object.(metav1.Object) }

// checkMetadata does what the handler does before admission.
func checkMetadata(r *run) {
	metadata := metadataOf(r.object)
	expected := rest.ExpectedNamespaceForScope(r.request.Namespace, r.kind.strategy().NamespaceScoped())
	switch err := rest.EnsureObjectNamespaceMatchesRequestNamespace(expected, metadata); {
	case err != nil:
		r.fail(err)
	case r.request.Verb == server.Replace && r.namesOtherUID():
		r.refuseUID()
	case r.old != nil:
		r.checkResourceVersion(metadata)
	case r.mergedByServer() && metadata.GetUID() != "":
		r.conflict("uid", fmt.Errorf("uid mismatch: the provided object specified uid %s, and no existing object was found", metadata.GetUID()))
	default:
		rest.WipeObjectMetaSystemFields(metadata)
		// kubectl clears this.
		metadata.SetResourceVersion("")
	}
	if r.ended {
		r.record(func() protocol.Step {
			return protocol.Step{Title: "Preconditions", Func: "registry.Store.Update", Text: "A namespace, `uid` or `resourceVersion` in the manifest must be the live object's."}
		})
	}
}

func (r *run) checkResourceVersion(metadata metav1.Object) {
	switch given, live := metadata.GetResourceVersion(), metadataOf(r.old).GetResourceVersion(); {
	case given == live:
	case live == placeholderVersion || given == "" && (r.request.Verb == server.Replace || r.kind.strategy().AllowUnconditionalUpdate(r.ctx)):
		metadata.SetResourceVersion(live)
	case given == "":
		// The last applied manifest had a resourceVersion and this one doesn't, so the patch removes it.
		r.end(server.Stale, []any{"metadata", "resourceVersion"}, errors.New("metadata.resourceVersion: Invalid value: 0: must be specified for an update"))
	default:
		r.conflict("resourceVersion", errors.New(genericregistry.OptimisticLockErrorMsg))
	}
}

func (r *run) namesOtherUID() bool {
	uid := metadataOf(r.object).GetUID()
	return uid != "" && uid != metadataOf(r.old).GetUID()
}

func (r *run) refuseUID() {
	r.conflict("uid", fmt.Errorf("Precondition failed: UID in precondition: %v, UID in object meta: %v", metadataOf(r.object).GetUID(), metadataOf(r.old).GetUID()))
}

func (r *run) conflict(key string, err error) {
	r.end(server.Stale, []any{"metadata", key}, apierrors.NewConflict(r.gvr().GroupResource(), metadataOf(r.object).GetName(), err))
}

// fillMetadata does what the generic store does before a strategy runs.
func fillMetadata(r *run) {
	metadata := metadataOf(r.object)
	r.dropRepeatedOwners(metadata)
	if r.old != nil {
		return
	}
	metadata.SetUID(placeholderUID)
	metadata.SetCreationTimestamp(metav1.NewTime(r.request.Now))
	// Not every strategy adds a suffix.
	if prefix := metadata.GetGenerateName(); prefix != "" && metadata.GetName() == "" {
		if name := r.kind.strategy().GenerateName(prefix); name == prefix {
			metadata.SetName(name)
		} else {
			metadata.SetName(prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + r.request.NameSuffix)
		}
	}
}

func (r *run) dropRepeatedOwners(metadata metav1.Object) {
	var kept []metav1.OwnerReference
	for _, owner := range metadata.GetOwnerReferences() {
		if slices.ContainsFunc(kept, func(earlier metav1.OwnerReference) bool {
			return earlier.UID == owner.UID && reflect.DeepEqual(earlier, owner)
		}) {
			r.warn("metadata.ownerReferences: contains duplicate entries, which the server drops; duplicate UID: " + string(owner.UID))
		} else {
			kept = append(kept, owner)
		}
	}
	metadata.SetOwnerReferences(kept)
}

// keepSystemFields is the part of rest.BeforeUpdate between the strategy and validation.
func keepSystemFields(metadata, old metav1.Object) {
	if metadata.GetUID() == "" {
		metadata.SetUID(old.GetUID())
	}
	if created := old.GetCreationTimestamp(); !created.IsZero() {
		metadata.SetCreationTimestamp(created)
	}
	if !old.GetDeletionTimestamp().IsZero() {
		metadata.SetDeletionTimestamp(old.GetDeletionTimestamp())
	}
	if old.GetDeletionGracePeriodSeconds() != nil && metadata.GetDeletionGracePeriodSeconds() == nil {
		metadata.SetDeletionGracePeriodSeconds(old.GetDeletionGracePeriodSeconds())
	}
}
