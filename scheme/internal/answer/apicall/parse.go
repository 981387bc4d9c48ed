package apicall

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
)

var errNoResource = errors.New("this isn't a request for a resource; a resource's path is `/api/v1/` or `/apis/GROUP/VERSION/`, followed by its plural")

// parse reads a request as the server's RequestInfoFactory does. The note explains a path that Build would write differently.
func parse(c *catalog.Catalog, request sent) (call protocol.Call, note string, err error) {
	method, address := methodOf(request.verb), request.address
	if at := strings.Index(address, "/api"); at > 0 && !strings.Contains(address[:at], "/") {
		address = address[at:]
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return call, "", fmt.Errorf("this isn't a URL: %w", err)
	}
	parts := strings.Split(strings.TrimPrefix(parsed.Path, "/"), "/")
	// A proxy may put its own segments in front.
	start := slices.IndexFunc(parts, func(part string) bool { return part == "api" || part == "apis" })
	if start < 0 || parts[0] == "openapi" {
		return call, "", errNoResource
	}
	path := "/" + strings.Join(parts[start:], "/")
	if parts[start] == "api" {
		parts = slices.Insert(parts, start+1, "")
	}
	if len(parts) < start+4 || parts[start+3] == "" {
		return call, "", errNoResource
	}
	version, parts := protocol.GVK{Group: parts[start+1], Version: parts[start+2]}, parts[start+3:]
	oldWatch := parts[0] == "watch" && len(parts) > 1
	if oldWatch {
		parts = parts[1:]
	}
	if len(parts) > 2 && parts[0] == "namespaces" && !slices.Contains([]string{"status", "finalize", ""}, parts[2]) {
		call.Namespace, parts = parts[1], parts[2:]
	}
	if len(parts) > 3 {
		call.Path = "/" + strings.Join(parts[3:], "/")
	}
	parts = append(parts, "", "")
	call.Name, call.Subresource = parts[1], parts[2]
	query, err := url.ParseQuery(strings.ReplaceAll(parsed.RawQuery, ";", "%3B"))
	if err != nil {
		return call, "", fmt.Errorf("the query can't be read: %w", err)
	}
	watch := oldWatch || call.Name == "" && isOn(query["watch"])
	if call.Verb = verbOf(method, call.Name != "", watch); call.Verb == "" {
		return call, "", fmt.Errorf("`%s` isn't a method of the API", method)
	}
	if method == "DELETE" && call.Subresource == "" {
		note = takeDeleteOptions(request, query)
	}
	takeOptions(&call, query)
	c = c.Answering(version.Group)
	at := slices.IndexFunc(c.Entries, func(e *catalog.Entry) bool {
		return e.APIVersion() == version.APIVersion() && e.Resource.Resource == parts[0]
	})
	if at < 0 {
		return call, "", protocol.NotFoundError(fmt.Sprintf("%s has no resource `%s` in `%s`", c.Name(), parts[0], version.APIVersion()))
	}
	call.GVK = c.Entries[at].GVK
	built, err := newCall(c, call)
	switch {
	case err != nil:
	case oldWatch:
		note = "A path with `/watch/` is deprecated, so the builder asks for the same with `?watch=true`."
	case method == "HEAD":
		note = "The server treats HEAD as the verb `" + call.Verb + "`, which the builder shows as GET."
	case strings.TrimSuffix(built.path(), "/") != strings.TrimSuffix(path, "/"):
		note = strings.TrimSpace(fmt.Sprintf("Servers don't support `%s` on this path, so the builder shows `%s`. %s", call.Verb, built.path(), note))
	}
	return call, note, err
}

// takeOptions gives a call the parameters that the builder has controls for, and the rest as they are.
func takeOptions(call *protocol.Call, query url.Values) {
	take := func(name string, into *string) {
		if len(query[name]) == 1 && query.Get(name) != "" {
			*into = query.Get(name)
			query.Del(name)
		}
	}
	if slices.Contains(collectionVerbs, call.Verb) {
		take("labelSelector", &call.LabelSelector)
		take("fieldSelector", &call.FieldSelector)
	}
	if call.Verb == "list" || call.Verb == "deletecollection" {
		take("limit", &call.Limit)
	}
	if call.Verb == "watch" {
		query.Del("watch")
		if name := selectedName(call.FieldSelector); call.Name == "" && name != "" && call.FieldSelector == nameSelector(name) {
			call.Name, call.FieldSelector = name, ""
		}
	}
	if methods[call.Verb] != "GET" && slices.Equal(query["dryRun"], []string{metav1.DryRunAll}) {
		call.DryRun = true
		query.Del("dryRun")
	}
	call.Query = query.Encode()
}

func verbOf(method string, named, watch bool) string {
	switch reads := method == "GET" || method == "HEAD"; {
	case reads && watch:
		return "watch"
	case reads && !named:
		return "list"
	case method == "DELETE" && !named:
		return "deletecollection"
	}
	return map[string]string{"GET": "get", "HEAD": "get", "POST": "create", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}[method]
}
