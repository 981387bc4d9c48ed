package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// send builds the body that kubectl sends. For a client-side update, kubectl computes its patch from this body.
func send(r *run) {
	object := &unstructured.Unstructured{}
	if r.request.Verb != server.Create {
		object.Object = manifest.Decode(r.body)
		r.prepareToApply(object)
	}
	if (r.request.Verb == server.ClientSideApply || r.request.Verb == server.Write) && r.old != nil {
		return
	}
	r.record(func() protocol.Step {
		method, address, query := "POST", r.request.Resource.URL(r.request.Namespace), ""
		step := protocol.Step{Title: "Request", Func: "resource.Helper.Create", Text: "kubectl posts the object, as JSON, to its collection.", Data: string(manifest.Encode(manifest.Decode(r.body)))}
		switch r.request.Verb {
		case server.ClientSideApply:
			step.Text = "No object of this name exists. kubectl keeps a copy of the manifest in an annotation, for the next apply, and posts it."
		case server.Replace:
			method, address = "PUT", path.Join(address, object.GetName(), r.request.Subresource)
			step.Func, step.Text = "resource.Helper.Replace", "The client sends the whole object to replace the live one, using the live `resourceVersion` unless the manifest has one. Nothing is merged."
		case server.ServerSideApply:
			method, address, query = "PATCH", path.Join(address, object.GetName(), r.request.Subresource), fmt.Sprintf("&force=%t", r.request.Force)
			step.Func, step.Text = "resource.Helper.Patch", "kubectl sends the whole manifest as an apply patch, and leaves the merge to the server."
		}
		step.Facts = []protocol.Fact{{Name: method, Value: address + r.query() + query}}
		return step
	})
}

func (r *run) query() string {
	return "?dryRun=All&fieldManager=" + url.QueryEscape(r.request.Manager) + "&fieldValidation=Strict"
}

func (r *run) prepareToApply(object *unstructured.Unstructured) {
	if object.GetName() == "" {
		// The decoder reports a name of the wrong type.
		if !r.undecodable("") && object.GetGenerateName() != "" {
			r.end(server.Unmergeable, []any{"metadata", "generateName"}, fmt.Errorf("from %s: cannot use generate name with apply", object.GetGenerateName()))
		} else if !r.ended {
			r.end(server.Unmergeable, []any{"metadata", "name"}, errors.New("resource name may not be empty"))
		}
		return
	}
	object.SetNamespace(r.request.Namespace)
	if r.request.Verb == server.ClientSideApply {
		annotations, _, err := unstructured.NestedNullCoercingStringMap(object.Object, "metadata", "annotations")
		if err != nil && r.undecodable("") {
			return
		}
		if annotations == nil {
			annotations = map[string]string{}
		}
		delete(annotations, protocol.LastApplied)
		object.SetAnnotations(annotations)
		annotations[protocol.LastApplied] = string(manifest.Encode(object.Object)) + "\n"
		object.SetAnnotations(annotations)
		if r.old == nil {
			pruneNulls(object.Object)
		}
	}
	r.body = manifest.Encode(object.Object)
}

func pruneNulls(object map[string]any) {
	fieldpath.Walk(object, func(_ fieldpath.Path, value any) bool {
		if fields, ok := value.(map[string]any); ok {
			maps.DeleteFunc(fields, func(_ string, field any) bool { return field == nil })
		}
		return true
	})
}

// undecodable ends the run if the manifest itself can't be decoded, which is more informative than the resulting merge error.
func (r *run) undecodable(mergeError string) bool {
	object, _, err := r.kind.decode(r.request.Object)
	if object == nil {
		r.response.Undecodable, r.ended = cmp.Or(mergeError, err.Error()), true
	}
	return object == nil
}

// mergeClientSide is kubectl's three-way patch, and the server's merge of it into the live object.
func mergeClientSide(r *run) {
	if r.request.Verb != server.ClientSideApply || r.old == nil {
		return
	}
	old := metadataOf(r.old)
	lastApplied, managed := old.GetAnnotations()[protocol.LastApplied]
	if !managed {
		r.notice(server.Cause{Reason: server.NoLastApplied, Text: fmt.Sprintf(
			"resource %s/%s is missing the %s annotation which is required by kubectl apply", r.request.Resource.Resource, old.GetName(), protocol.LastApplied)})
	}
	wanted := r.body
	merge := func(wanted []byte) (patch, merged []byte, err error) {
		// The patch's code panics on some values of the wrong type.
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("%v", cause)
			}
		}()
		if patch, err = r.kind.patch([]byte(lastApplied), wanted, r.response.Old); err == nil {
			merged, err = r.kind.merge(r.response.Old, patch)
		}
		return patch, merged, err
	}
	patch, merged, err := merge(wanted)
	if err != nil && !r.unknownOrUndecodable(err) {
		r.end(server.Unmergeable, blame(manifest.Decode(wanted), func(value map[string]any) bool {
			_, _, other := merge(manifest.Encode(value))
			return other == nil || other.Error() != err.Error()
		}), err)
	}
	r.body = merged
	r.record(func() protocol.Step {
		step := protocol.Step{
			Title: "Three-way merge", Stage: protocol.MergeStage, Func: "strategicpatch.CreateThreeWayMergePatch", Data: asYAML(patch),
			Text: "kubectl sets the fields that differ between the manifest and the live object, and deletes the fields that were removed since the last apply. " +
				"Lists are merged by a key, such as a container's name. This is the patch that kubectl sends.",
			Facts: append([]protocol.Fact{{Name: "PATCH", Value: r.request.Resource.URL(r.request.Namespace) + "/" + old.GetName() + r.query()}}, changeFacts(r.response.Old, merged)...),
		}
		if r.isCustom() {
			step.Func = "jsonmergepatch.CreateThreeWayJSONMergePatch"
			step.Text = "kubectl sets the fields that differ between the manifest and the live object, and deletes the fields that were removed since the last apply. " +
				"In a custom kind, a list is replaced as a whole. This is the patch that kubectl sends."
		}
		if string(patch) == "{}" {
			step.Facts, step.Data = []protocol.Fact{{Name: "patch", Value: "{}", Note: "Nothing differs, so kubectl sends nothing and says `unchanged`."}}, ""
		}
		return step
	})
	if string(patch) == "{}" {
		r.response.Stored, r.ended = r.response.Old, true
	}
}

// unknownOrUndecodable ends the run if a merge has failed because of an error that strict decoding would report.
func (r *run) unknownOrUndecodable(mergeError error) bool {
	if r.undecodable(mergeError.Error()) {
		return true
	}
	if _, r.response.Unknown, _ = r.kind.decode(r.request.Object); len(r.response.Unknown) > 0 {
		r.response.Undecodable, r.ended = mergeError.Error(), true
	}
	return r.ended
}

// checkLastAppliedSize reports when client-side apply's annotation takes the annotations over their size limit, or close to it.
func (r *run) checkLastAppliedSize() {
	if r.request.Verb != server.ClientSideApply {
		return
	}
	const limit = apivalidation.TotalAnnotationSizeLimitB
	annotations, size := metadataOf(r.object).GetAnnotations(), 0
	for key, value := range annotations {
		size += len(key) + len(value)
	}
	at := slices.IndexFunc(r.response.Causes, func(cause server.Cause) bool {
		return cause.Field == "metadata.annotations" && cause.Type == field.ErrorTypeTooLong
	})
	switch {
	case at >= 0 && size-len(annotations[protocol.LastApplied]) <= limit:
		r.response.Causes[at].Reason, r.response.Causes[at].Value = server.HugeManifest, int64(size)
	case at < 0 && size > limit*3/4:
		r.notice(server.Cause{Reason: server.HugeManifest, Field: "metadata.annotations", Value: int64(size)})
	}
}
