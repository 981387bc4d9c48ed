package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// fieldTree draws the schema of one kind.
type fieldTree struct {
	*page
	gvk protocol.GVK
	// set holds the paths that the user opened or closed.
	set      string
	selected string
	// find, unless empty, makes the tree a list of the fields that match it.
	find   string
	open   []string
	answer query.Answer[protocol.Explanation]
}

func (p *page) fieldTree(gvk protocol.GVK) fieldTree {
	t := fieldTree{page: p, gvk: gvk, set: "fields " + gvk.Link(), selected: p.route.Get("field"), find: strings.TrimSpace(p.route.Get("find"))}
	t.open = t.openPaths()
	t.answer = query.AskEditor(p.answers, gvk.Link(), protocol.Explain{Side: p.side(), GVK: gvk, Open: t.open, ForReading: true, Recursive: p.plain != nil, Find: t.find})
	return t
}

// startsOpen lists spec, and the paths that lead to the selected field.
func (t fieldTree) startsOpen() []string {
	paths := []string{"spec"}
	for i, char := range t.selected + "." {
		if char == '.' && i > 0 {
			paths = append(paths, t.selected[:i])
		}
	}
	return paths
}

// A member of the tree's set is a path that the user opened, or one that they closed although it
// starts open. The latter is marked, so that another selection opens it again.
func (t fieldTree) member(path string) string {
	if slices.Contains(t.startsOpen(), path) && !slices.Contains(t.Sets[t.set], path) {
		return path + "\n" + t.selected
	}
	return path
}

func (t fieldTree) openPaths() []string {
	toggled := t.Sets[t.set]
	open := slices.DeleteFunc(slices.Clone(toggled), func(member string) bool { return strings.Contains(member, "\n") })
	return append(open, slices.DeleteFunc(t.startsOpen(), func(path string) bool { return slices.Contains(toggled, t.member(path)) })...)
}

func (t fieldTree) draw() node {
	root := t.answer.Value.Field
	return el("div", attr("data-stops", "true"),
		textBox("Find a field, at any depth", class("wide field-finder"), label("Find a field"), attr("data-stop", "true"), t.param("find", "")),
		answered(t.answer.Status, func() node {
			fields := t.list(root.Fields)
			if t.find != "" {
				fields = t.matches(root.Fields, t.answer.Value.Found)
			}
			return el("div", when(t.find == "", celRules(root.Rules)), fields, el("p.muted.small", "Schema: ", prose(t.answer.Value.Origin)))
		}))
}

func (t fieldTree) matches(fields []protocol.Field, total int) node {
	tally := count(total, "field") + pick(total > len(fields), ", of which these are the first "+number(len(fields)), "")
	return el("div", el("p.muted.small", attr("role", "status"), pick(total == 0, "No field name contains that text.", tally)),
		el("ul.fields", each(fields, func(f protocol.Field) node { return t.fieldAfter(strings.TrimSuffix(f.Path, f.Name), f) })))
}

func (t fieldTree) list(fields []protocol.Field) node {
	draw := t.field
	if t.plain != nil {
		draw = t.plainField
	}
	return when(len(fields) > 0, el("ul.fields", each(fields, draw)))
}

func (t fieldTree) field(f protocol.Field) node { return t.fieldAfter("", f) }

// fieldAfter draws a field whose name follows the path that leads to it.
func (t fieldTree) fieldAfter(lead string, f protocol.Field) node {
	selected, open := f.Path == t.selected, slices.Contains(t.open, f.Path)
	choose := href(t.route.With("field", f.Path))
	handle := el("span.twisty")
	if f.HasFields {
		handle = twisty("Fields of "+f.Path, open, host.Toggle.With(t.set, t.member(f.Path)))
	}
	var about, children node
	if selected {
		about = el("div.about", el("p.path", el("span.name", f.Path), when(f.Releases != "", el("span.note", "in "+cmp.Or(t.answer.Value.Project, "Kubernetes")+" "+f.Releases))),
			description(f.Description), constraints(f, true), celRules(f.Rules), ruleChanges(f), t.users(f.Definition))
	} else if !f.Boilerplate {
		start, more := opening(f.Description)
		about = el("div.about",
			when(start != "", el("p.muted", inline(start), when(more, el("span", " ", el("a.rest", choose, attr("tabindex", "-1"), label("More about "+f.Name), "more"))))),
			constraints(f, false), celRules(f.Rules))
	}
	if open {
		children = t.list(f.Fields)
	}
	return el("li", classIf(f.Boilerplate, "boilerplate"),
		el("div.entry", attr("data-row", "true"), classIf(selected, "selected"), attrIf(selected, "data-reveal", t.set+f.Path),
			el("div.signature", handle, el("a.name.key", choose, attr("data-stop", "true"), when(lead != "", el("span.muted", lead)), f.Name), signature(f),
				when(selected, button("quiet copy", host.Copy.With(f.Path), label("Copy path "+f.Path), "Copy path"))),
			about),
		children)
}

// plainField says everything at once, and leaves the folding to the browser.
func (t fieldTree) plainField(f protocol.Field) node {
	var children node
	if len(f.Fields) > 0 {
		children = el("details", attrIf(f.Path == "spec", "open", "open"), el("summary", count(len(f.Fields), "field")), t.list(f.Fields))
	} else if f.HasFields && !f.Recursive {
		children = el("p.about", t.plain.appLink(t.route.With("field", f.Path), "Its fields are in the app"))
	}
	return el("li", classIf(f.Boilerplate, "boilerplate"),
		el("div.entry", attr("id", f.Path),
			el("div.signature", el("a.name.key", href(t.route.With("field", f.Path)), f.Name), signature(f)),
			el("div.about", description(f.Description), constraints(f, true), celRules(f.Rules), ruleChanges(f))),
		children)
}

func signature(f protocol.Field) []node {
	return []node{
		el("span.name.type", f.Type),
		when(f.Required, badge("required", "required")),
		when(f.Deprecated, badge("warning", "deprecated")),
		when(f.Recursive, badge("", "recursive")),
		when(f.Since != "", badge("", "since "+f.Since)),
	}
}

// patchConstraints are the constraints that matter to a patch, rather than to whoever writes the field.
var patchConstraints = []string{"format", "list type", "list keys", "map type", "patch strategy", "patch key"}

func constraints(f protocol.Field, all bool) node {
	var terms []node
	if f.Default != "" {
		terms = append(terms, term("default", el("code", f.Default)))
	}
	if len(f.Enum) > 0 {
		terms = append(terms, term("one of", words(f.Enum)))
	}
	for _, c := range f.Constraints {
		if all || !slices.Contains(patchConstraints, strings.TrimPrefix(c.Name, "each item's ")) {
			terms = append(terms, term(c.Name, el("code", c.Value)))
		}
	}
	return when(len(terms) > 0, el("dl.constraints", terms))
}

func celRules(rules []protocol.Rule) node {
	return when(len(rules) > 0, el("ul.cel", each(rules, func(r protocol.Rule) node {
		return el("li", badge("", "CEL"), " ", r.Message, el("pre", r.Rule))
	})))
}

// users are the other kinds that have a field of a shared type.
func (t fieldTree) users(definition string) node {
	if definition == "" {
		return nil
	}
	const mostChips = 12
	others := slices.DeleteFunc(slices.Clone(query.Ask(t.answers, definition, protocol.Users{Definition: definition}).Value),
		func(h protocol.Hit) bool { return h.Group == t.gvk.Group && h.Kind == t.gvk.Kind })
	short := definition[strings.LastIndexByte(definition, '.')+1:]
	return when(len(others) > 0, el("div.users",
		el("p.chips", el("span", el("code", attr("title", definition), short), " is also in"), each(firstOf(others, mostChips), func(h protocol.Hit) node {
			return el("a.chip", href(kindRoute(h.GVK).With("field", h.Path)), attr("title", h.Kind+"."+h.Path), h.Kind)
		})),
		el("details", el("summary", "Where, in "+count(len(others), "other kind")),
			el("ul.hits", each(firstOf(others, t.limit(definition)), hit)),
			t.showMore(definition, len(others)))))
}
