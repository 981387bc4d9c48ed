package request

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/catalog"
)

func escapePath(path string) string { return (&url.URL{Path: path}).EscapedPath() }

// Parse reads a URL or a path as the server does. A method may stand before it.
func Parse(c *catalog.Catalog, text string) (protocol.Call, error) {
	method, address := "GET", strings.TrimSpace(text)
	if first, rest, found := strings.Cut(address, " "); found && !strings.Contains(first, "/") {
		method, address = strings.ToUpper(first), strings.TrimSpace(rest)
	}
	parsed, err := url.Parse(strings.Trim(address, `"'`))
	if err != nil {
		return protocol.Call{}, fmt.Errorf("this isn't a URL: %w", err)
	}
	parts := strings.Split(strings.Trim(parsed.Path, "/"), "/")
	// A proxy may put its own segments in front.
	start := slices.IndexFunc(parts, func(part string) bool { return part == "api" || part == "apis" })
	if start >= 0 && parts[start] == "api" {
		parts = slices.Insert(parts, start+1, "")
	}
	if start < 0 || len(parts) < start+4 {
		return protocol.Call{}, errors.New("a resource's path starts with /api/v1/ or /apis/GROUP/VERSION/, and goes on with its plural")
	}
	group, version, parts := parts[start+1], parts[start+2], parts[start+3:]
	query := parsed.Query()
	call := protocol.Call{LabelSelector: query.Get("labelSelector"), FieldSelector: query.Get("fieldSelector"), Limit: query.Get("limit"), DryRun: query.Has("dryRun")}
	watch := query.Has("watch") && !slices.Contains([]string{"false", "0"}, strings.ToLower(query.Get("watch")))
	if parts[0] == "watch" && len(parts) > 1 {
		watch, parts = true, parts[1:]
	}
	if len(parts) > 2 && parts[0] == "namespaces" && parts[2] != "status" && parts[2] != "finalize" {
		call.Namespace, parts = parts[1], parts[2:]
	}
	parts = append(parts, "", "")
	call.Name, call.Subresource = parts[1], parts[2]
	if call.Verb = verbOf(method, call.Name != "", watch); call.Verb == "" {
		return call, fmt.Errorf("`%s` isn't a method of the API", method)
	}
	for _, entry := range c.Entries {
		if entry.Group == group && entry.Version == version && entry.Resource.Resource == parts[0] {
			call.GVK = entry.GVK
			return call, nil
		}
	}
	return call, protocol.NotFoundError(fmt.Sprintf("%s has no resource `%s` in `%s`", c.Name(), parts[0], protocol.GVK{Group: group, Version: version}.APIVersion()))
}

func verbOf(method string, named, watch bool) string {
	switch {
	case method == "GET" && watch:
		return "watch"
	case method == "GET" && !named:
		return "list"
	case method == "DELETE" && !named:
		return "deletecollection"
	}
	return map[string]string{"GET": "get", "POST": "create", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}[method]
}
