package access

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/restmapper"
)

// asked is a request, and what was noticed in reading it.
type asked struct {
	protocol.Access
	warnings, notes []string
}

// read takes a request as it is, or as `kubectl auth can-i` reads its arguments.
func (p *Policy) read(request protocol.Access, typed *protocol.Typed) (asked, error) {
	if typed == nil {
		return asked{Access: request}, nil
	}
	a := asked{Access: protocol.Access{Verb: typed.Verb}}
	known := "get put post head options delete patch *"
	if strings.HasPrefix(typed.Target, "/") {
		if a.Path = typed.Target; typed.Subresource != "" {
			return a, errors.New("a URL has no subresource")
		}
	} else {
		known = "get list watch create update patch delete deletecollection use bind impersonate * approve sign escalate attest"
		resource, name, _ := strings.Cut(typed.Target, "/")
		if resource == "" {
			return a, errors.New("the resource's type is empty")
		}
		a.Name, a.Subresource, a.Namespace = name, typed.Subresource, typed.Namespace
		a.resolve(p.catalog, resource)
		if a.checkScope(p.entryOf(a.Access)); a.Namespace == "" {
			// kubectl checks the verb only when it checks the scope.
			known = a.Verb
		}
	}
	if !slices.Contains(strings.Fields(known), a.Verb) {
		a.warn("verb '%s' is not a known verb", a.Verb)
	}
	return a, nil
}

func (a *asked) warn(format string, arguments ...any) {
	a.warnings = append(a.warnings, fmt.Sprintf(format, arguments...))
}

func (a *asked) resolve(c *catalog.Catalog, name string) {
	if a.Resource = name; name == "*" {
		return
	}
	mapper := restmapper.NewShortcutExpander(restmapper.New(c.Groups), c.Groups, func(warning string) { a.warn("%s", warning) })
	full, partial := schema.ParseResourceArg(strings.ToLower(name))
	var found schema.GroupVersionResource
	if full != nil {
		found, _ = mapper.ResourceFor(*full)
	}
	if found.Empty() {
		found, _ = mapper.ResourceFor(partial.WithVersion(""))
	}
	switch {
	case !found.Empty():
		a.Group, a.Resource = found.Group, found.Resource
		return
	case partial.String() == "users" || partial.String() == "groups":
		return
	case partial.Group == "":
		a.warn("the server doesn't have a resource type '%s'", partial.Resource)
	default:
		a.warn("the server doesn't have a resource type '%s' in group '%s'", partial.Resource, partial.Group)
	}
	note := fmt.Sprintf("%s has no resource `%s`, so kubectl asks about one with exactly that name in the core group.", capital(c.Name()), name)
	if c.Dump == nil {
		note += " If the cluster has a CRD for it, give that too."
	}
	a.notes = append(a.notes, note)
}

// checkScope takes nil for a resource that isn't served.
func (a *asked) checkScope(entry *catalog.Entry) {
	if entry == nil {
		return
	}
	if a.Subresource == "" && entry.HasSubresource(a.Name) {
		a.notes = append(a.notes, fmt.Sprintf("`%s/%s` is the object named `%[2]s`. To ask about the subresource, use `kubectl auth can-i %[3]s %[1]s --subresource %[2]s`.", a.Resource, a.Name, a.Verb))
	}
	switch {
	case entry.Namespaced || a.Namespace == "":
	case a.Group == "":
		a.warn("resource '%s' is not namespace scoped", a.Resource)
	default:
		a.warn("resource '%s' is not namespace scoped in group '%s'", a.Resource, a.Group)
	}
}

// entryOf is nil for a resource that isn't served.
func (p *Policy) entryOf(request protocol.Access) *catalog.Entry {
	for _, entry := range p.catalog.Entries {
		if entry.Group == request.Group && entry.Resource.Resource == request.Resource {
			return entry
		}
	}
	return nil
}

// scopeNote is for a request that only kubectl's way of asking lets a RoleBinding allow. It is "" for any other.
func (p *Policy) scopeNote(request protocol.Access) string {
	entry := p.entryOf(request)
	// A server checks verbs such as bind and use in the namespace of the object that refers to this one.
	if entry == nil || entry.Namespaced || !slices.Contains(protocol.ResourceVerbs, request.Verb) && request.Verb != "*" {
		return ""
	}
	if entry.Kind == "Namespace" && entry.Group == "" {
		if request.Name == request.Namespace {
			return ""
		}
		return "A RoleBinding applies here because kubectl asks within a namespace. In a real request, it only gives access to the Namespace that it is in."
	}
	return fmt.Sprintf("A RoleBinding applies here because kubectl asks within a namespace. A real request for `%s` has no namespace, so only a ClusterRoleBinding can allow it; ask with -A.", request.Resource)
}
