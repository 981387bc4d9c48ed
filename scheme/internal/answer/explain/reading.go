package explain

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
)

// boilerplate are the fields that every object or template has, in the order in which they are listed.
var boilerplate = []string{"status", "metadata", "apiVersion", "kind"}

// sortForReading puts spec first, then what is required, and what every object has last.
func sortForReading(parent *openapi.Schema, fields []protocol.Field) {
	metadata := parent.Field("metadata")
	isObject := metadata != nil && (metadata.Definition == openapi.ObjectMeta || parent.Field("spec") != nil)
	rank := func(f protocol.Field) int {
		switch {
		case f.Boilerplate:
			return 4 + slices.Index(boilerplate, f.Name)
		case f.Name == "spec":
			return 0
		case f.Required:
			return 1
		case f.Deprecated:
			return 3
		}
		return 2
	}
	for i := range fields {
		fields[i].Boilerplate = isObject && slices.Contains(boilerplate, fields[i].Name)
	}
	slices.SortStableFunc(fields, func(a, b protocol.Field) int { return rank(a) - rank(b) })
}

// found lists the fields that match the question: whole names first, status last, and otherwise the shallowest first.
func (d *describer) found(root *place) (fields []protocol.Field, total int) {
	const most = 60
	wanted := strings.ToLower(d.question.Find)
	var matches []*place
	ranks := map[*place]int{}
	root.walk(func(at *place) {
		names := at.names()
		path := "." + strings.ToLower(strings.Join(names, "."))
		// A match must reach into the field's own name, or every field under a match would be one.
		if start := strings.LastIndex(path, wanted); start < 0 || start+len(wanted) <= len(path)-len(at.name) {
			return
		}
		matches, ranks[at] = append(matches, at), len(names)
		if !strings.HasSuffix(path, "."+wanted) {
			ranks[at] += 100
		}
		if names[0] == "status" || at.inMetadata() {
			ranks[at] += 50
		}
	})
	slices.SortStableFunc(matches, func(a, b *place) int { return ranks[a] - ranks[b] })
	for _, at := range matches[:min(len(matches), most)] {
		field := d.describe(at, d.realDefaults(at.parent))
		if slices.Contains(d.question.Open, field.Path) {
			field.Fields = d.children(at)
		}
		fields = append(fields, field)
	}
	return fields, len(matches)
}

// Summarize gives each resource the first sentence of its kind's description, if it has one.
func Summarize(c *catalog.Catalog, resources []protocol.Resource) {
	for i, resource := range resources {
		// Only the catalog's own schemas are read: a list mustn't fetch those of a site's packs.
		if schema, err := c.Schema(c.Listed(resource.GVK)); err == nil && schema.Root != nil {
			resources[i].Summary = withoutSubject(firstSentence(schema.Root.Text()), resource.Kind)
		}
	}
}

// withoutSubject drops the name that a Go comment begins with, since the name is shown beside the summary.
func withoutSubject(sentence, kind string) string {
	article, rest, found := strings.Cut(sentence, kind+" ")
	rest = strings.TrimPrefix(rest, "is ")
	if !found || !slices.Contains([]string{"", "A ", "An ", "The "}, article) || rest == "" || rest[0] < 'a' || rest[0] > 'z' {
		return sentence
	}
	// What follows must read alone: "a collection of" and "describes" do, "objects are" doesn't.
	if first, _, _ := strings.Cut(rest, " "); !slices.Contains([]string{"a", "an", "the"}, first) && (!strings.HasSuffix(first, "s") || first == "objects" || first == "resources") {
		return sentence
	}
	return strings.ToUpper(rest[:1]) + rest[1:]
}

func firstSentence(text string) string {
	const longest = 200
	paragraph, _, _ := strings.Cut(strings.TrimSpace(text), "\n\n")
	var sentence string
	for word := range strings.FieldsSeq(paragraph) {
		if len(sentence)+len(word) > longest {
			return sentence + "…"
		}
		sentence = strings.TrimPrefix(sentence+" "+word, " ")
		if bare := strings.TrimLeft(word, "("); strings.HasSuffix(word, ".") && bare != "e.g." && bare != "i.e." {
			break
		}
	}
	return sentence
}
