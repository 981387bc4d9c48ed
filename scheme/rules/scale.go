package rules

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kubernetes/pkg/apis/apps"
	"k8s.io/kubernetes/pkg/apis/autoscaling"
	autoscalingvalidation "k8s.io/kubernetes/pkg/apis/autoscaling/validation"
	"k8s.io/kubernetes/pkg/apis/core"
	smdpath "sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// Kubernetes converts between an object and its Scale in private functions of its storage layers, so this file reimplements that.

var replicasPath = fieldpath.Path{"spec", "replicas"}

// scaleTypes describes a Scale to the field manager, since client-go's own types leave it out.
var scaleTypes = sync.OnceValues(func() (managedfields.TypeConverter, error) {
	object := func() *spec.Schema { return new(spec.Schema).Typed("object", "") }
	wanted := object().SetProperty("replicas", *spec.Int32Property())
	current := object().SetProperty("replicas", *spec.Int32Property()).SetProperty("selector", *spec.StringProperty())
	return typesOf(map[string]*spec.Schema{protocol.ScaleKind.Version: object().SetProperty("spec", *wanted).SetProperty("status", *current)})
})

// scaleEndpoint says where a kind keeps the fields of its Scale.
type scaleEndpoint struct {
	spec, status []string
	// selector is empty for a built-in kind, whose label selector is converted to a string instead.
	selector []string
	// versions has the path of spec in each version of the kind.
	versions managedfields.ResourcePathMappings
}

func (b *builtIn) scale() *scaleEndpoint {
	switch b.gvk.Kind {
	case "Deployment", "ReplicaSet", "StatefulSet", "ReplicationController":
	default:
		return nil
	}
	endpoint := &scaleEndpoint{spec: []string{"spec", "replicas"}, status: []string{"status", "replicas"}, versions: managedfields.ResourcePathMappings{}}
	for _, version := range scheme.PrioritizedVersionsForGroup(b.gvk.Group) {
		endpoint.versions[version.String()] = smdpath.MakePathOrDie(replicasPath...)
	}
	return endpoint
}

func (c *custom) scale() (endpoint *scaleEndpoint) {
	split := func(path string) []string { return strings.Split(strings.TrimPrefix(path, "."), ".") }
	versions := managedfields.ResourcePathMappings{}
	for _, version := range c.crd.Spec.Versions {
		name := c.gvk.Group + "/" + version.Name
		versions[name] = nil
		subresources, _ := apiextensions.GetSubresourcesForVersion(c.crd, version.Name)
		if subresources == nil || subresources.Scale == nil {
			continue
		}
		scale := subresources.Scale
		versions[name] = smdpath.MakePathOrDie(pathOf(split(scale.SpecReplicasPath))...)
		if version.Name == c.gvk.Version {
			endpoint = &scaleEndpoint{spec: split(scale.SpecReplicasPath), status: split(scale.StatusReplicasPath), versions: versions}
			if scale.LabelSelectorPath != nil {
				endpoint.selector = split(*scale.LabelSelectorPath)
			}
		}
	}
	return endpoint
}

func pathOf(keys []string) (path fieldpath.Path) {
	for _, key := range keys {
		path = append(path, key)
	}
	return path
}

// scaling is a request to the scale subresource. The parent object and its Scale each have their own run.
type scaling struct {
	*scaleEndpoint
	parent, scale *run
	owners        *managedfields.ScaleHandler
	// givenScale is set when the request's object is a Scale, rather than the parent object with a new replica count.
	givenScale bool
}

// updateScale takes the Scale through the handler, copies its replica count to the
// parent, and validates the parent with its own strategy. Admission sees only the Scale.
func updateScale(r *run) {
	given := &unstructured.Unstructured{Object: manifest.Decode(r.body)}
	s := &scaling{scaleEndpoint: r.kind.scale(), parent: r, givenScale: protocol.GVK(given.GroupVersionKind()) == protocol.ScaleKind}
	s.readScale(given)
	s.asScale(send, mergeServerSide, s.failAsCustomKindsDo, decodeBody, applyDefaults, convertToHub, checkMetadata, trackFields, mutate, s.validateScale)
	r.through(s.setCount, validate, explainRules)
	s.asScale(admitValid)
	r.through(store, tryPods)
	s.answerAsGiven()
}

// asScale runs stages on the Scale, and adds their causes and steps to the request's response.
func (s *scaling) asScale(stages ...stage) {
	r := s.parent
	if r.ended {
		return
	}
	old := r.response.Old
	s.scale.response, s.scale.traced = r.response, r.traced
	s.scale.response.Old = s.scale.encoded(s.scale.old)
	s.scale.through(stages...)
	r.response, r.traced, r.ended = s.scale.response, s.scale.traced, s.scale.ended
	r.response.Old = old
}

// readScale starts the Scale's run.
func (s *scaling) readScale(given *unstructured.Unstructured) {
	r := s.parent
	request := r.request
	if r.mergedByServer() && len(metadataOf(r.old).GetManagedFields()) == 0 {
		request.Force = !r.assumeOwners() || request.Force
	}
	s.owners = s.ownersOf(r.old)
	old, err := s.scaleOf(r.old)
	if err == nil {
		old.ManagedFields, err = s.owners.ToSubresource()
	}
	if err != nil {
		r.end(server.Unreadable, nil, err)
		return
	}
	if !s.givenScale {
		request.Object = s.scaleFor(given)
	}
	kind := newBuiltIn(schema.GroupVersionKind(protocol.ScaleKind), r.kind.strategy())
	kind.manager = kind.newManager(protocol.ScaleSubresource, nil)
	s.scale = newRun(kind, request)
	s.scale.isScale, s.scale.old, s.scale.differing = true, old, nil
	r.record(func() protocol.Step {
		return protocol.Step{
			Title: "Its Scale", Func: "ScaleREST.Get", Data: asYAML(s.scale.encoded(old)),
			Facts: []protocol.Fact{{Name: "spec.replicas", Value: pathOf(s.spec).String()}, {Name: "status.replicas", Value: pathOf(s.status).String()}},
			Text:  "The scale subresource shows the live object as a Scale, which it makes from these fields. The request changes that Scale.",
		}
	})
}

func (s *scaling) ownersOf(object runtime.Object) *managedfields.ScaleHandler {
	return managedfields.NewScaleHandler(metadataOf(object).GetManagedFields(), s.parent.gvk().GroupVersion(), s.versions)
}

// scaleFor is the Scale that asks for the replica count of a whole object.
func (s *scaling) scaleFor(given *unstructured.Unstructured) []byte {
	count, _ := pathOf(s.spec).Get(given.Object)
	if count == nil {
		s.parent.refuse(server.Cause{Field: pathOf(s.spec).String(), Type: field.ErrorTypeRequired, Detail: "the scale subresource reads the replica count from this field, and ignores the rest of the object"})
		s.parent.ended = true
	}
	scale := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"replicas": count}}}
	scale.SetGroupVersionKind(schema.GroupVersionKind(protocol.ScaleKind))
	scale.SetName(given.GetName())
	scale.SetUID(given.GetUID())
	scale.SetResourceVersion(given.GetResourceVersion())
	return manifest.Encode(scale.Object)
}

func (s *scaling) scaleOf(object runtime.Object) (*autoscaling.Scale, error) {
	metadata, value := metadataOf(object), manifest.Decode(s.parent.encoded(object))
	wanted, _, wantedErr := unstructured.NestedInt64(value, s.spec...)
	current, _, currentErr := unstructured.NestedInt64(value, s.status...)
	selector, selectorErr := s.selectorOf(object)
	return &autoscaling.Scale{
		ObjectMeta: metav1.ObjectMeta{
			Name: metadata.GetName(), Namespace: metadata.GetNamespace(), UID: metadata.GetUID(),
			ResourceVersion: metadata.GetResourceVersion(), CreationTimestamp: metadata.GetCreationTimestamp(),
		},
		Spec: autoscaling.ScaleSpec{Replicas: int32(wanted)}, Status: autoscaling.ScaleStatus{Replicas: int32(current), Selector: selector},
	}, errors.Join(wantedErr, currentErr, selectorErr)
}

func (s *scaling) selectorOf(object runtime.Object) (text string, err error) {
	var selector *metav1.LabelSelector
	switch object := object.(type) {
	case *apps.Deployment:
		selector = object.Spec.Selector
	case *apps.ReplicaSet:
		selector = object.Spec.Selector
	case *apps.StatefulSet:
		selector = object.Spec.Selector
	case *core.ReplicationController:
		return labels.SelectorFromSet(object.Spec.Selector).String(), nil
	default:
		if s.selector != nil {
			text, _, err = unstructured.NestedString(contentOf(object), s.selector...)
		}
		return text, err
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return "", err
	}
	return parsed.String(), nil
}

// GroupVersionKind tells declarative validation which version of Scale the request has.
func (*scaling) GroupVersionKind(schema.GroupVersion) schema.GroupVersionKind {
	return schema.GroupVersionKind(protocol.ScaleKind)
}

// failAsCustomKindsDo reproduces a bug in the server. Its field manager passes the changed Scale, or
// an empty one if the count has no owner, to the custom kind's converter, which can't convert a Scale.
func (s *scaling) failAsCustomKindsDo(r *run) {
	if !s.parent.isCustom() || !r.mergedByServer() {
		return
	}
	before, after := r.old.DeepCopyObject().(*autoscaling.Scale), r.object.DeepCopyObject().(*autoscaling.Scale)
	isUnowned := len(before.ManagedFields) == 0 && len(metadataOf(s.parent.old).GetManagedFields()) > 0
	if before.ManagedFields, after.ManagedFields = nil, nil; !isUnowned && bytes.Equal(r.encoded(before), r.encoded(after)) {
		return
	}
	r.ended = true
	r.refuse(server.Cause{
		Reason: server.Unmergeable, Text: "request to convert CR to an invalid group/version: autoscaling/v1",
		Detail: "a server fails when a server-side apply changes the scale of a custom kind. Send an ordinary update instead",
	})
	r.record(func() protocol.Step {
		return protocol.Step{Title: "Conversion", Func: "conversion.crConverter.ConvertToVersion", Text: "The merged Scale is passed to the custom kind's converter, which can't convert a Scale."}
	})
}

// validateScale does nothing for a custom kind, which leaves the count to the validation of the whole object.
func (s *scaling) validateScale(r *run) {
	if s.parent.isCustom() {
		return
	}
	r.addCauses(autoscalingvalidation.ValidateScaleUpdate(r.ctx, r.object.(*autoscaling.Scale), r.old.(*autoscaling.Scale), scheme, s))
	if r.ended = len(r.response.Causes) > 0; !r.ended && r.namesOtherUID() {
		r.refuseUID()
	}
	r.record(func() protocol.Step {
		return protocol.Step{Title: "Validation of the Scale", Stage: protocol.ValidationStage, Func: "validation.ValidateScaleUpdate", Text: "The replica count must not be negative."}
	})
}

func (s *scaling) setCount(r *run) {
	scale, value := s.scale.object.(*autoscaling.Scale), manifest.Decode(r.response.Old)
	owners, err := s.owners.ToParent(scale.ManagedFields)
	if err == nil {
		err = unstructured.SetNestedField(value, int64(scale.Spec.Replicas), s.spec...)
	}
	if err == nil {
		r.object, err = r.kind.read(manifest.Encode(value))
	}
	if err != nil {
		r.fail(err)
	} else if len(metadataOf(r.old).GetManagedFields()) > 0 {
		metadataOf(r.object).SetManagedFields(owners)
	}
	r.record(func() protocol.Step {
		return protocol.Step{
			Title: "Replica count", Func: "ScaleREST.Update", Facts: []protocol.Fact{{Name: pathOf(s.spec).String(), Value: strconv.Itoa(int(scale.Spec.Replicas))}},
			Text: "The Scale's replica count and its field owner are written to the live object. The rest of the request is ignored.",
		}
	})
}

// answerAsGiven rewrites the response in terms of the request's object, in which only the replica count can be at fault.
func (s *scaling) answerAsGiven() {
	r, count := s.parent, pathOf(s.spec)
	if s.givenScale {
		count = replicasPath
	}
	for _, causes := range [][]server.Cause{r.response.Causes, r.response.Notices} {
		for i, cause := range causes {
			if cause.Reason != server.Stale && cause.Reason != server.Webhook {
				causes[i].Path, causes[i].OldPath = count, nil
			}
		}
	}
	r.response.Sent, r.response.Kept = nil, nil
	switch {
	case s.scale == nil:
	case s.givenScale:
		r.response.Scaled, r.response.Old, r.response.Merged = r.response.Stored, s.scale.encoded(s.scale.old), nil
		if s.scale.object != nil && !s.scale.ended {
			asked := *s.scale.old.(*autoscaling.Scale)
			asked.Spec = s.scale.object.(*autoscaling.Scale).Spec
			r.response.Merged = s.scale.encoded(&asked)
		}
		if r.response.Stored != nil {
			stored, _ := s.scaleOf(r.object)
			r.response.Stored = s.scale.encoded(stored)
			// A server's reply leaves out the owners, which a plan shows.
			stored.ManagedFields, _ = s.ownersOf(r.object).ToSubresource()
			r.response.Merged = s.scale.encoded(stored)
		}
	case r.object != nil:
		if given, err := r.kind.read(r.request.Object); err == nil {
			r.response.Sent, r.response.Kept = r.encoded(given), r.encoded(r.object)
		}
	}
}
