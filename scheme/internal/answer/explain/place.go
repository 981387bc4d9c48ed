// Package explain presents schemas: as a tree of fields, as help in the editor,
// as a starter manifest and as files for other tools.
package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/naming"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

func notFound(format string, arguments ...any) error {
	return protocol.NotFoundError(fmt.Sprintf(format, arguments...))
}

// kind is a kind with its schema.
type kind struct {
	catalog.Schema
	catalog *catalog.Catalog
	gvk     protocol.GVK
}

func kindOf(c *catalog.Catalog, gvk protocol.GVK) (kind, error) {
	entry := c.Kind(gvk)
	if entry == nil {
		return kind{}, notFound("%s", c.WhyAbsent(gvk).Message)
	}
	schema, err := c.Schema(entry)
	if err == nil && schema.Root == nil {
		err = notFound("no schema is loaded for %s; load its CRD, or the cluster's OpenAPI", gvk)
	}
	return kind{Schema: schema, catalog: c, gvk: gvk}, err
}

// place is a field of a kind, reached through lists and maps without naming their items.
type place struct {
	parent *place
	name   string
	schema *openapi.Schema
}

func (p *place) child(name string) *place {
	if field := p.schema.Element().Field(name); field != nil {
		return &place{parent: p, name: name, schema: field}
	}
	return nil
}

func (p *place) names() []string {
	if p.parent == nil {
		return nil
	}
	return append(p.parent.names(), p.name)
}

func (p *place) path() string { return strings.Join(p.names(), ".") }

// recursive reports whether the field's type already occurs in an ancestor.
func (p *place) recursive() bool {
	definition := p.schema.Element().Definition
	for above := p.parent; above != nil && definition != ""; above = above.parent {
		if above.schema.Element().Definition == definition {
			return true
		}
	}
	return false
}

// inMetadata reports whether a field lies inside an ObjectMeta.
func (p *place) inMetadata() bool {
	return p.parent != nil && (p.parent.schema.Definition == openapi.ObjectMeta || p.parent.inMetadata())
}

// maxPlaces bounds a walk, since shared types can multiply a schema's paths without recursion.
const maxPlaces = 50_000

// walk visits the fields under a place, without entering a recursive type.
func (p *place) walk(visit func(*place)) {
	room := maxPlaces
	var descend func(*place)
	descend = func(at *place) {
		for _, name := range at.schema.Element().FieldNames() {
			if room--; room < 0 {
				return
			}
			child := at.child(name)
			if visit(child); !child.recursive() {
				descend(child)
			}
		}
	}
	descend(p)
}

// stepsOf splits a path at each dot that no backslash escapes.
func stepsOf(path string) []string {
	const escaped = "\x00"
	steps := fieldpath.Tokens(strings.ReplaceAll(path, `\.`, escaped))
	for i := range steps {
		steps[i] = strings.ReplaceAll(steps[i], escaped, ".")
	}
	return steps
}

// find follows a dotted path. Indexes are ignored, and a name with dots may have them escaped, be in brackets, or neither.
func (k kind) find(path string) (*place, error) {
	at := &place{schema: k.Root}
	names := stepsOf(path)
	for len(names) > 0 {
		if name, inBrackets := strings.CutPrefix(names[0], "["); inBrackets {
			at, names = cmp.Or(at.child(strings.Trim(name, `]'"`)), at), names[1:]
			continue
		}
		used := len(names)
		for used > 0 && at.child(strings.Join(names[:used], ".")) == nil {
			used--
		}
		if used == 0 {
			message := fmt.Sprintf("%s has no field `%s`", strings.TrimSuffix(k.gvk.Kind+"."+at.path(), "."), names[0])
			if near := spelling.Nearest(names[0], at.schema.Element().FieldNames()); near != "" {
				message += "; did you mean `" + near + "`?"
			}
			return nil, notFound("%s", message)
		}
		at, names = at.child(strings.Join(names[:used], ".")), names[used:]
	}
	return at, nil
}

// named reads KIND[.FIELD], where KIND is the shortest start that resolves and has the rest.
func named(c *catalog.Catalog, name, apiVersion string) (found kind, at *place, first error) {
	parts := strings.Split(name, ".")
	for i := range parts {
		resource, err := naming.LookupKind(c, strings.Join(parts[:i+1], "."))
		gvk := resource.GVK
		if err == nil && apiVersion != "" {
			gvk = protocol.ParseGVK(apiVersion, gvk.Kind)
		}
		if err != nil {
			err = notFound("%s", naming.Miss(naming.Resolve(c, parts[0])))
		} else if found, err = kindOf(c, gvk); err == nil {
			at, err = found.find(strings.Join(parts[i+1:], "."))
		}
		if err == nil {
			return found, at, nil
		}
		first = cmp.Or(first, err)
	}
	return found, nil, first
}
