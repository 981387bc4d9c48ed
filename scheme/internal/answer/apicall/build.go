// Package apicall spells a call to the API server as HTTP, kubectl, RBAC and Go, and reads a URL back.
package apicall

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

var methods = map[string]string{
	"get": "GET", "list": "GET", "watch": "GET", "create": "POST", "update": "PUT", "patch": "PATCH", "delete": "DELETE", "deletecollection": "DELETE",
}

var collectionVerbs = []string{"list", "watch", "deletecollection"}

// call is a Call without what its verb doesn't use.
type call struct {
	protocol.Call
	resource protocol.Resource
	release  string
	server   gate.Target
	limit    int64
	// extra is Query, parsed.
	extra url.Values
	notes []string
}

func newCall(c *catalog.Catalog, asked protocol.Call) (*call, error) {
	entry := c.Kind(asked.GVK)
	if entry == nil {
		return nil, protocol.NotFoundError(c.WhyAbsent(asked.GVK).Message)
	}
	k := &call{Call: asked, resource: entry.Resource, release: c.Release.Name, server: c.Target}
	return k, k.normalise()
}

// Build spells a call. Starter gives the manifest that a create sends.
func Build(c *catalog.Catalog, asked protocol.Call, starter func() string) (protocol.Request, error) {
	k, err := newCall(c, asked)
	if err != nil {
		return protocol.Request{}, err
	}
	query, err := metav1.ParameterCodec.EncodeParameters(k.options(), metav1.SchemeGroupVersion)
	if err != nil {
		return protocol.Request{}, err
	}
	if k.DryRun {
		query.Set("dryRun", metav1.DryRunAll)
	}
	for name, values := range k.extra {
		query[name] = append(query[name], values...)
	}
	request := protocol.Request{Method: methods[k.Verb], Path: (&url.URL{Path: k.path()}).EscapedPath(), Query: query.Encode(), Needs: k.needs(query)}
	request.RBAC = k.rbac(request.Needs)
	if k.Verb == "create" && !k.streams() {
		request.Body = k.posted(starter())
	}
	request.Kubectl, request.Go = k.kubectl(request), k.snippet(request, query)
	request.Notes = k.notes
	return request, nil
}

func nameSelector(name string) string {
	return fields.OneTermEqualSelector("metadata.name", name).String()
}

// selectedName is the one name that a field selector asks for, or "".
func selectedName(selector string) string {
	parsed, err := fields.ParseSelector(selector)
	if err != nil {
		return ""
	}
	name, _ := parsed.RequiresExactMatch("metadata.name")
	return name
}

func (k *call) note(format string, arguments ...any) {
	k.notes = append(k.notes, fmt.Sprintf(format, arguments...))
}

func (k *call) is(verbs ...string) bool { return slices.Contains(verbs, k.Verb) }

func (k *call) onCollection() bool { return k.is(collectionVerbs...) }

// need fills in an example value for a missing part that the verb requires.
func (k *call) need(part *string, name, example string) {
	if *part == "" {
		*part = example
		k.note("`%s` needs a %s, so `%s` is used as an example.", k.Verb, name, example)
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
			k.FieldSelector = strings.TrimSuffix(nameSelector(k.Name)+","+k.FieldSelector, ",")
		}
		if k.Subresource != "" {
			k.note("`%s` acts on whole objects, so the subresource `%s` is left out.", k.Verb, k.Subresource)
		}
		k.Name, k.Subresource = "", ""
	case k.Verb == "create" && k.Subresource == "":
		k.Name, k.LabelSelector, k.FieldSelector, k.Limit = "", "", "", ""
	default:
		k.need(&k.Name, "name", "example")
		k.LabelSelector, k.FieldSelector, k.Limit = "", "", ""
	}
	k.DryRun = k.DryRun && methods[k.Verb] != "GET"
	if k.Subresource == "" {
		k.Path = ""
	} else if k.Path != "" {
		k.Path = "/" + strings.TrimPrefix(k.Path, "/")
	}
	// Clients resolve these segments, and would reach another resource.
	if segments := k.Path + "/"; strings.Contains(segments, "/../") || strings.Contains(segments, "/./") || strings.Contains(k.Path, "//") {
		return errors.New("the path can't hold `.`, `..` or two slashes in a row")
	}
	if err := k.readExtra(); err != nil {
		return err
	}
	for _, segment := range []string{k.Namespace, k.Name, k.Subresource} {
		if causes := content.IsPathSegmentName(segment); len(causes) > 0 {
			return fmt.Errorf("`%s` can't be used in a URL: it %s", segment, causes[0])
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

// readExtra parses the other parameters. Those that change what the call is count as the form's own controls do.
func (k *call) readExtra() (err error) {
	if k.extra, err = url.ParseQuery(strings.TrimPrefix(strings.TrimSpace(k.Query), "?")); err != nil {
		return fmt.Errorf("the other parameters can't be read: %w", err)
	}
	if methods[k.Verb] != "GET" && slices.Equal(k.extra["dryRun"], []string{metav1.DryRunAll}) {
		k.DryRun = true
		k.extra.Del("dryRun")
	}
	for name := range k.extra {
		if name != "dryRun" && strings.EqualFold(strings.Trim(strings.ReplaceAll(name, "-", ""), " "), "dryRun") && !k.DryRun {
			return fmt.Errorf("a server ignores `%s`, and would carry out the request; for a dry run, use `dryRun=All`", name)
		}
	}
	if k.is("list") && isOn(k.extra["watch"]) {
		k.Verb = "watch"
		k.extra.Del("watch")
		k.note("With the parameter `watch`, the verb is `watch`.")
	}
	if k.streams() {
		k.completeStream()
	}
	return nil
}

func (k *call) subresourceAt() int {
	return slices.IndexFunc(k.resource.Subresources, func(s protocol.Subresource) bool { return s.Name == k.Subresource })
}

// servedVerbs are those that discovery lists for the call's resource or subresource.
func (k *call) servedVerbs() []string {
	if at := k.subresourceAt(); at >= 0 {
		return k.resource.Subresources[at].Verbs
	} else if k.Subresource != "" {
		return nil
	}
	return k.resource.Verbs
}

func (k *call) noteUnserved() {
	if k.Subresource != "" && k.subresourceAt() < 0 {
		k.note("Discovery lists no subresource `%s` here.", k.Subresource)
	}
	if verbs := k.servedVerbs(); len(verbs) > 0 && !slices.Contains(verbs, k.Verb) {
		k.note("The server refuses `%s` here. It allows %s.", k.Verb, spelling.Names(verbs, "and"))
	}
	if k.connects() && (k.DryRun || k.extra.Has("dryRun")) {
		k.note("The server refuses a dry run of `%s`.", k.Subresource)
	}
}

// options are those of a collection that go in the query.
func (k *call) options() *metav1.ListOptions {
	return &metav1.ListOptions{LabelSelector: k.LabelSelector, FieldSelector: k.FieldSelector, Limit: k.limit, Watch: k.Verb == "watch"}
}

func (k *call) path() string {
	path := k.resource.URL(k.Namespace)
	for _, segment := range []string{k.Name, k.Subresource} {
		if segment != "" {
			path += "/" + segment
		}
	}
	return path + k.Path
}
