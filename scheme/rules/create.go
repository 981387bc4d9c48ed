package rules

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/storage/names"
	"k8s.io/klog/v2"

	"github.com/kindscope/kindscope/scheme/internal/server"
)

const placeholderUID = "00000000-0000-4000-8000-000000000000"

var administrator = &user.DefaultInfo{Name: "admin", Groups: []string{user.SystemPrivilegedGroup, user.AllAuthenticated}}

// creation is one request on its way through the steps that built-in and custom kinds share.
type creation struct {
	server.Request
	server.Outcome
	ctx context.Context
}

func newCreation(r server.Request) *creation {
	ctx := klog.NewContext(context.Background(), klog.Logger{})
	ctx = request.WithUser(request.WithNamespace(ctx, r.Namespace), administrator)
	ctx = request.WithRequestInfo(ctx, &request.RequestInfo{
		IsResourceRequest: true, Verb: "create", Namespace: r.Namespace,
		APIGroup: r.Resource.Group, APIVersion: r.Resource.Version, Resource: r.Resource.Resource,
	})
	return &creation{Request: r, ctx: ctx}
}

// finish turns a panic into a refusal, as the server's own handler does.
func (c *creation) finish(outcome *server.Outcome) {
	if cause := recover(); cause != nil {
		c.fail(fmt.Errorf("Kubernetes' code panicked on this object: %v", cause))
	}
	*outcome = c.Outcome
}

// noteDecoding records a decoder's error, and reports whether an object came out all the same.
func (c *creation) noteDecoding(err error) bool {
	strict, isStrict := runtime.AsStrictDecodingError(err)
	if !isStrict {
		if err != nil {
			c.Undecodable = err.Error()
		}
		return err == nil
	}
	for _, cause := range strict.Errors() {
		if path, err := strconv.Unquote(strings.TrimPrefix(cause.Error(), "unknown field ")); err == nil {
			c.Unknown = append(c.Unknown, path)
		} else {
			c.fail(cause)
		}
	}
	return true
}

// fillMetadata does what the create handler and the generic store do before a strategy runs.
func (c *creation) fillMetadata(object runtime.Object, strategy rest.RESTCreateStrategy) bool {
	metadata, err := meta.Accessor(object)
	if err == nil {
		err = rest.EnsureObjectNamespaceMatchesRequestNamespace(rest.ExpectedNamespaceForScope(c.Namespace, strategy.NamespaceScoped()), metadata)
	}
	if err != nil {
		c.fail(err)
		return false
	}
	rest.WipeObjectMetaSystemFields(metadata)
	metadata.SetUID(placeholderUID)
	metadata.SetCreationTimestamp(metav1.NewTime(c.Now))
	// kubectl clears the first, and the field manager rewrites the second.
	metadata.SetResourceVersion("")
	metadata.SetManagedFields(nil)
	// Not every strategy adds a suffix.
	if prefix := metadata.GetGenerateName(); prefix != "" && metadata.GetName() == "" {
		if name := strategy.GenerateName(prefix); name == prefix {
			metadata.SetName(name)
		} else {
			metadata.SetName(prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + c.NameSuffix)
		}
	}
	c.dropRepeatedOwners(metadata)
	return true
}

func (c *creation) dropRepeatedOwners(metadata metav1.Object) {
	var kept []metav1.OwnerReference
	for _, owner := range metadata.GetOwnerReferences() {
		if slices.ContainsFunc(kept, func(earlier metav1.OwnerReference) bool {
			return earlier.UID == owner.UID && reflect.DeepEqual(earlier, owner)
		}) {
			c.Warnings = append(c.Warnings, "metadata.ownerReferences: contains duplicate entries, which the server drops; duplicate UID: "+string(owner.UID))
		} else {
			kept = append(kept, owner)
		}
	}
	metadata.SetOwnerReferences(kept)
}

// validate is the rest of rest.BeforeCreate after PrepareForCreate. Called in parts, it keeps the
// causes as values, which that function flattens into text.
func (c *creation) validate(object runtime.Object, strategy rest.RESTCreateStrategy) bool {
	// ValidateCreate compares each cause with every other, which takes minutes for a large object full of them.
	const large, many = 32 << 10, 1000
	if len(c.Body) > large && !isCustom(object) && c.Resource.Kind != "CustomResourceDefinition" {
		if causes := strategy.Validate(c.ctx, object); len(causes) > many {
			c.addFaults(causes[:many])
			return false
		}
	}
	c.addFaults(rest.ValidateCreate(c.ctx, object, strategy))
	if len(c.Faults) > 0 {
		return false
	}
	c.Warnings = append(c.Warnings, strategy.WarningsOnCreate(c.ctx, object)...)
	strategy.Canonicalize(object)
	return true
}

func (c *creation) addFaults(causes field.ErrorList) {
	for _, cause := range causes {
		fault := server.Fault{Field: cause.Field, Type: cause.Type, Detail: cause.Detail, Text: cause.Error()}
		switch value := reflect.Indirect(reflect.ValueOf(cause.BadValue)); {
		case value.Kind() == reflect.String:
			fault.Value = value.String()
		case value.Kind() == reflect.Bool:
			fault.Value = value.Bool()
		case value.CanInt():
			fault.Value = value.Int()
		case value.CanFloat():
			fault.Value = value.Float()
		}
		c.Faults = append(c.Faults, fault)
	}
}

// fail records an error of a step that answers with a Status.
func (c *creation) fail(err error) {
	var status apierrors.APIStatus
	if !errors.As(err, &status) || !apierrors.IsInvalid(err) {
		c.Faults = append(c.Faults, server.Fault{Type: field.ErrorTypeInternal, Detail: err.Error(), Text: err.Error()})
		return
	}
	for _, cause := range status.Status().Details.Causes {
		kind := field.ErrorType(cause.Type)
		detail := strings.TrimPrefix(strings.TrimPrefix(cause.Message, kind.String()), ": ")
		c.Faults = append(c.Faults, server.Fault{Field: cause.Field, Type: kind, Detail: detail, Text: cause.Field + ": " + cause.Message})
	}
}
