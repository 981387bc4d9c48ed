// Package search finds projects, kinds and fields by their names and descriptions.
package search

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/pack"
)

// Index has some kinds and every field of each. A field that several versions of a kind have is indexed once, with the
// preferred one. Fields hold only numbers, so that half a million of them are quick to scan.
type Index struct {
	// IsPartial is set when a built-in schema or its descriptions couldn't be read.
	IsPartial bool

	projects []project
	kinds    []kind
	fields   []field
	// texts has each name, type and description once, and lowered the same in lower case.
	texts, lowered []string
}

type project struct{ Pack, Title, Category string }

// kind is one version of a kind.
type kind struct {
	protocol.GVK
	// Names are the plural, the singular and the short names.
	Names, Categories []string
	// Pack is a ref, or empty.
	Pack string
	// First is the index of the kind's preferred version, which represents them all.
	First int32
	// Description is an index of the texts.
	Description int32
	HasFields   bool
}

// field has indexes: of the fields or noParent, of the kinds, and then of the texts.
type field struct{ parent, kind, name, typeName, definition, description int32 }

const noParent = -1

// maxFields bounds one kind, since shared types can multiply a schema's paths without recursion.
const maxFields = 50_000

type builder struct {
	*Index
	textAt map[string]int32
	// firstOf has the kinds without their versions.
	firstOf map[protocol.GVK]int32
	// fieldAt has, by the first version of a kind, its fields so far.
	fieldAt map[int32]map[child]int32
	room    int
}

type child struct{ parent, name int32 }

func newBuilder() *builder {
	return &builder{Index: &Index{}, textAt: map[string]int32{}, firstOf: map[protocol.GVK]int32{}, fieldAt: map[int32]map[child]int32{}}
}

// OfCatalog indexes what a cluster lists. A kind whose schema can't be read is still found by name.
func OfCatalog(c *catalog.Catalog) *Index {
	b, preferred := newBuilder(), c.Kinds()
	for _, entry := range slices.Concat(preferred, slices.DeleteFunc(slices.Clone(c.Entries), func(e *catalog.Entry) bool { return slices.Contains(preferred, e) })) {
		schema, err := c.Schema(entry)
		b.IsPartial = b.IsPartial || !schema.Custom && err != nil
		b.addKind(entry, schema.Root)
	}
	for _, chosen := range c.Packs.Chosen {
		b.addProject(chosen)
	}
	b.IsPartial = b.IsPartial || c.Library.LacksDescriptions()
	return b.finish()
}

// OfPacks indexes some packs, one at a time. The catalog supplies ObjectMeta.
func OfPacks(c *catalog.Catalog, refs []string) (*Index, error) {
	b := newBuilder()
	for _, ref := range refs {
		opened, err := c.Packs.Library.Open(ref)
		if err != nil {
			return nil, err
		}
		b.addProject(opened)
		for _, resource := range pack.Resources(opened.Pack) {
			at := slices.IndexFunc(opened.Definitions, func(crd *openapi.CRD) bool { return crd.Name() == resource.Qualified() })
			entry := &catalog.Entry{Resource: resource, CRD: opened.Definitions[at]}
			schema, err := c.Schema(entry)
			if err != nil {
				return nil, err
			}
			b.addKind(entry, schema.Root)
		}
	}
	return b.finish(), nil
}

func (b *builder) text(text string) int32 {
	at, isKnown := b.textAt[text]
	if !isKnown {
		at = int32(len(b.texts))
		b.textAt[text], b.texts = at, append(b.texts, text)
	}
	return at
}

func (b *builder) addProject(p *pack.Pack) {
	b.projects = append(b.projects, project{Pack: p.Ref(), Title: p.Title, Category: p.Category})
}

func (b *builder) addKind(entry *catalog.Entry, root *openapi.Schema) {
	at, unversioned := int32(len(b.kinds)), protocol.GVK{Group: entry.Group, Kind: entry.Kind}
	if _, isKnown := b.firstOf[unversioned]; !isKnown {
		b.firstOf[unversioned], b.fieldAt[at] = at, map[child]int32{}
	}
	added := kind{
		GVK: entry.GVK, Names: append([]string{entry.Resource.Resource, entry.Singular}, entry.ShortNames...), Categories: entry.Categories,
		First: b.firstOf[unversioned], Description: b.text(""), HasFields: root != nil,
	}
	if entry.CRD != nil && entry.CRD.Pack != nil {
		added.Pack = entry.CRD.Pack.Ref()
	}
	if b.kinds = append(b.kinds, added); root != nil {
		b.kinds[at].Description, b.room = b.text(root.Text()), maxFields
		b.addFields(at, noParent, root.Element(), []string{root.Element().Definition})
	}
}

// addFields doesn't enter a type that is among those above.
func (b *builder) addFields(kind, parent int32, schema *openapi.Schema, above []string) {
	known := b.fieldAt[b.kinds[kind].First]
	for _, name := range schema.FieldNames() {
		own, key := schema.Field(name), child{parent, b.text(name)}
		if b.room--; b.room < 0 || own == nil {
			continue
		}
		element := own.Element()
		at, isKnown := known[key]
		if !isKnown {
			at = int32(len(b.fields))
			known[key], b.fields = at, append(b.fields, field{parent, kind, key.name, b.text(own.TypeName()), b.text(element.Definition), b.text(own.Text())})
		}
		if element.Definition == "" {
			b.addFields(kind, at, element, above)
		} else if !slices.Contains(above, element.Definition) {
			b.addFields(kind, at, element, append(above, element.Definition))
		}
	}
}

func (index *Index) finish() *Index {
	index.lowered = make([]string, len(index.texts))
	for i, text := range index.texts {
		index.lowered[i] = strings.ToLower(text)
	}
	return index
}

// names lead from the kind's root to a field.
func (index *Index) names(at int32) []string {
	if at == noParent {
		return nil
	}
	return append(index.names(index.fields[at].parent), index.texts[index.fields[at].name])
}

func (index *Index) hit(at int32) protocol.Hit {
	f := index.fields[at]
	return protocol.Hit{GVK: index.kinds[f.kind].GVK, Pack: index.kinds[f.kind].Pack, Path: strings.Join(index.names(at), "."), Type: index.texts[f.typeName]}
}

// Users lists each kind that has a shared type, with the shallowest field of that type.
func (index *Index) Users(definition string) []protocol.Hit {
	hits, hitOf := []protocol.Hit{}, map[int32]int{}
	depth := func(hit protocol.Hit) int { return strings.Count(hit.Path, ".") }
	for i, f := range index.fields {
		if definition == "" || index.texts[f.definition] != definition {
			continue
		}
		hit, first := index.hit(int32(i)), index.kinds[f.kind].First
		if at, isListed := hitOf[first]; !isListed {
			hitOf[first], hits = len(hits), append(hits, hit)
		} else if depth(hit) < depth(hits[at]) && hit.GVK == hits[at].GVK {
			hits[at] = hit
		}
	}
	return hits
}
