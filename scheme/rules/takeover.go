package rules

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	smdpath "sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// annotationKeeper is the field manager that kubectl uses to preserve client-side apply's annotation.
const annotationKeeper = "kubectl-last-applied"

// takeOver does what kubectl does after a server-side apply over an object that client-side apply has written. It transfers
// that manager's fields to its own manager and applies again, which removes the fields that the manifest no longer has.
func takeOver(r *run) {
	if !r.request.TakesOver || r.request.Verb != server.ServerSideApply || r.old == nil || r.response.Stored == nil || r.response.Rejected() {
		return
	}
	stored, managers := r.response.Stored, sets.New[string]()
	for _, entry := range ownersOfLastApplied(stored, metav1.ManagedFieldsOperationUpdate) {
		managers.Insert(entry.Manager)
	}
	if len(managers) == 0 {
		return
	}
	if r.request.Manager == server.ServerSideApply.DefaultManager() && len(ownersOfLastApplied(stored, metav1.ManagedFieldsOperationApply)) == 0 {
		stored = r.applyOver(stored, onlyLastApplied(stored), annotationKeeper).Stored
	}
	upgraded := &unstructured.Unstructured{Object: manifest.Decode(stored)}
	var second server.Response
	if stored != nil && csaupgrade.UpgradeManagedFields(upgraded, managers, r.request.Manager) == nil {
		second = r.applyOver(manifest.Encode(upgraded.Object), r.request.Object, r.request.Manager)
	}
	if second.Stored != nil && !second.Rejected() {
		r.response.Stored = second.Stored
	} else if len(second.Causes) > 0 {
		r.response.Warnings = append(r.response.Warnings, "failed to re-apply configuration after performing Server-Side Apply migration: "+second.Causes[0].Text)
	}
	r.record(func() protocol.Step {
		return protocol.Step{
			Title: "Takeover", Func: "csaupgrade.UpgradeManagedFields", Data: asYAML(r.response.Stored), Facts: changeFacts(stored, r.response.Stored),
			Text: "kubectl transfers the fields that client-side apply owned to its server-side field manager. It then applies again, which removes the fields that are no longer in the manifest.",
		}
	})
}

func (r *run) applyOver(old, object []byte, manager string) server.Response {
	request := r.request
	request.Old, request.Object, request.Manager = old, object, manager
	request.OldIsManifest, request.TakesOver, request.Trace = false, false, false
	again := newRun(r.kind, request)
	again.pipeline()
	return again.response
}

func ownersOfLastApplied(stored []byte, operation metav1.ManagedFieldsOperationType) []metav1.ManagedFieldsEntry {
	object := unstructured.Unstructured{Object: manifest.Decode(stored)}
	return csaupgrade.FindFieldsOwners(object.GetManagedFields(), operation, smdpath.NewSet(smdpath.MakePathOrDie("metadata", "annotations", protocol.LastApplied)))
}

func onlyLastApplied(stored []byte) []byte {
	whole, part := unstructured.Unstructured{Object: manifest.Decode(stored)}, unstructured.Unstructured{}
	part.SetGroupVersionKind(whole.GroupVersionKind())
	part.SetNamespace(whole.GetNamespace())
	part.SetName(whole.GetName())
	part.SetAnnotations(map[string]string{protocol.LastApplied: whole.GetAnnotations()[protocol.LastApplied]})
	return manifest.Encode(part.Object)
}
