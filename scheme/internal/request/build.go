// Package request spells a call to the API server as HTTP, kubectl, RBAC and Go, and reads a URL back.
package request

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/catalog"
	"github.com/kindscope/kindscope/scheme/internal/document"
	"github.com/kindscope/kindscope/scheme/internal/spelling"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

var methods = map[string]string{
	"get": "GET", "list": "GET", "watch": "GET", "create": "POST", "update": "PUT", "patch": "PATCH", "delete": "DELETE", "deletecollection": "DELETE",
}

// call is a Call without what its verb doesn't use.
type call struct {
	protocol.Call
	resource protocol.Resource
	limit    int64
	notes    []string
}

// Build spells a call.
func Build(c *catalog.Catalog, asked protocol.Call) (protocol.Request, error) {
	entry := c.Kind(asked.GVK)
	if entry == nil {
		return protocol.Request{}, protocol.NotFoundError(verdict.WhyAbsent(c, asked.GVK).Message)
	}
	k := call{Call: asked, resource: entry.Resource}
	if err := k.normalise(); err != nil {
		return protocol.Request{}, err
	}
	query, err := metav1.ParameterCodec.EncodeParameters(k.options(), metav1.SchemeGroupVersion)
	if err != nil {
		return protocol.Request{}, err
	}
	request := protocol.Request{Method: methods[k.Verb], Path: k.path(), Query: query.Encode(), RBAC: k.rbac(), Go: k.snippet(), Notes: k.notes}
	request.Kubectl = k.kubectl(request)
	return request, nil
}

func (k *call) is(verbs ...string) bool { return slices.Contains(verbs, k.Verb) }

func (k *call) onCollection() bool { return k.is("list", "watch", "deletecollection") }

// need fills in a stand-in for a part that the verb can't do without.
func (k *call) need(part *string, name, standIn string) {
	if *part == "" {
		*part, k.notes = standIn, append(k.notes, fmt.Sprintf("`%s` needs a %s, so `%s` stands in.", k.Verb, name, standIn))
	}
}

func (k *call) normalise() (err error) {
	if k.Verb = cmp.Or(k.Verb, "list"); methods[k.Verb] == "" {
		return fmt.Errorf("`%s` isn't a verb of the API", k.Verb)
	}
	if !k.resource.Namespaced {
		k.Namespace = ""
	} else if !k.is("list", "watch") {
		k.need(&k.Namespace, "namespace", "default")
	}
	switch {
	case k.onCollection():
		if k.Name != "" && k.Verb == "watch" {
			k.FieldSelector = strings.TrimSuffix(fields.OneTermEqualSelector("metadata.name", k.Name).String()+","+k.FieldSelector, ",")
		}
		k.Name, k.Subresource = "", ""
	case k.Verb == "create" && k.Subresource == "":
		k.Name, k.LabelSelector, k.FieldSelector, k.Limit = "", "", "", ""
	default:
		k.need(&k.Name, "name", "example")
		k.LabelSelector, k.FieldSelector, k.Limit = "", "", ""
	}
	k.DryRun = k.DryRun && methods[k.Verb] != "GET"
	if k.DryRun && methods[k.Verb] == "DELETE" {
		k.notes = append(k.notes, "client-go sends the options of a delete in the body: `{\"dryRun\":[\"All\"]}`.")
	}
	for _, segment := range []string{k.Namespace, k.Name, k.Subresource} {
		if causes := content.IsPathSegmentName(segment); len(causes) > 0 {
			return fmt.Errorf("`%s` can't stand in a URL: it %s", segment, causes[0])
		}
	}
	if k.limit, err = strconv.ParseInt(cmp.Or(k.Limit, "0"), 10, 64); err != nil || k.limit < 0 {
		return errors.New("the limit must be a whole number, 0 or more")
	}
	if _, err := labels.Parse(k.LabelSelector); err != nil {
		return fmt.Errorf("the label selector can't be read: %w", err)
	}
	if _, err := fields.ParseSelector(k.FieldSelector); err != nil {
		return fmt.Errorf("the field selector can't be read: %w", err)
	}
	k.noteUnserved()
	return nil
}

func (k *call) noteUnserved() {
	verbs := k.resource.Verbs
	if at := slices.IndexFunc(k.resource.Subresources, func(s protocol.Subresource) bool { return s.Name == k.Subresource }); at >= 0 {
		verbs = k.resource.Subresources[at].Verbs
	} else if k.Subresource != "" {
		verbs, k.notes = nil, append(k.notes, "Discovery lists no subresource `"+k.Subresource+"` here.")
	}
	if len(verbs) > 0 && !slices.Contains(verbs, k.Verb) {
		k.notes = append(k.notes, fmt.Sprintf("The server refuses `%s` here. It allows %s.", k.Verb, spelling.Names(verbs, "and")))
	}
}

func (k *call) dryRun() []string {
	if k.DryRun {
		return []string{metav1.DryRunAll}
	}
	return nil
}

// options are those that go in the query.
func (k *call) options() runtime.Object {
	switch {
	case k.onCollection():
		return &metav1.ListOptions{LabelSelector: k.LabelSelector, FieldSelector: k.FieldSelector, Limit: k.limit, Watch: k.Verb == "watch"}
	case k.Verb == "create":
		return &metav1.CreateOptions{DryRun: k.dryRun()}
	case k.Verb == "update":
		return &metav1.UpdateOptions{DryRun: k.dryRun()}
	case k.Verb == "patch":
		return &metav1.PatchOptions{DryRun: k.dryRun()}
	}
	return &metav1.GetOptions{}
}

func (k *call) path() string {
	path := k.resource.URL(k.Namespace)
	for _, segment := range []string{k.Name, k.Subresource} {
		if segment != "" {
			path += "/" + segment
		}
	}
	return escapePath(path)
}

func (k *call) rbac() string {
	role, resource := "ClusterRole", strings.TrimSuffix(k.resource.Resource+"/"+k.Subresource, "/")
	if k.Namespace != "" {
		role = "Role in the namespace " + strconv.Quote(k.Namespace)
	}
	rule := fmt.Sprintf("# In a %s\n- apiGroups: [%s]\n  resources: [%s]\n  verbs: [%s]\n", role, document.Scalar(k.resource.Group), document.Scalar(resource), k.Verb)
	if k.Name != "" {
		rule += "  resourceNames: [" + document.Scalar(k.Name) + "]\n"
	}
	return rule
}
