package view

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/protocol"
)

// fieldTree draws the schema of one kind.
type fieldTree struct {
	*page
	// set holds the paths that the user opened or closed.
	set      string
	selected string
	open     []string
}

// A member of the tree's set is a path that the user opened, or one that they closed although it
// leads to the selected field. The latter is marked, so that another selection opens it again.
func (t fieldTree) member(path string) string {
	if strings.HasPrefix(t.selected+".", path+".") && !slices.Contains(t.Sets[t.set], path) {
		return path + "\n" + t.selected
	}
	return path
}

func (t fieldTree) openPaths() []string {
	toggled := t.Sets[t.set]
	open := slices.DeleteFunc(slices.Clone(toggled), func(member string) bool { return strings.Contains(member, "\n") })
	for i, char := range t.selected + "." {
		if char == '.' && i > 0 && !slices.Contains(toggled, t.member(t.selected[:i])) {
			open = append(open, t.selected[:i])
		}
	}
	return open
}

func (p *page) fields(gvk protocol.GVK) node {
	tree := fieldTree{page: p, selected: p.route.Get("field")}
	tree.set = "fields " + gvk.Link()
	tree.open = tree.openPaths()
	answer := query.AskEditor(p.answers, gvk.Link(), protocol.Explain{GVK: gvk, Open: tree.open})
	root := answer.Value.Field
	return answered(answer.Status, func() node {
		return el("div",
			when(root.Description != "", el("p.description", prose(root.Description))),
			celRules(root.Rules),
			tree.list(root.Fields),
			el("p.muted.small", "Schema: ", prose(answer.Value.Origin)))
	})
}

func (t fieldTree) list(fields []protocol.Field) node {
	return when(len(fields) > 0, el("ul.fields", each(fields, t.field)))
}

func (t fieldTree) field(f protocol.Field) node {
	selected, open := f.Path == t.selected, slices.Contains(t.open, f.Path)
	handle := el("span.twisty")
	if f.HasFields {
		handle = twisty("Fields of "+f.Path, open, host.Toggle.With(t.set, t.member(f.Path)))
	}
	var users, children node
	if selected && f.Definition != "" {
		users = t.users(f.Definition)
	}
	if open {
		children = t.list(f.Fields)
	}
	return el("li",
		el("div.entry", classIf(selected, "selected"), attrIf(selected, "data-reveal", t.set+f.Path),
			el("div.signature", handle,
				el("a.name.key", href(t.route.With("field", f.Path)), f.Name),
				el("span.name.muted", f.Type),
				when(f.Required, badge("required", "required")),
				when(f.Deprecated, badge("warning", "deprecated")),
				when(f.Recursive, badge("", "recursive")),
				when(f.Since != "", badge("", "since "+f.Since)),
				button("quiet copy", host.Copy.With(f.Path), label("Copy path "+f.Path), "Copy path")),
			el("div.about",
				when(selected, el("p", el("span.name", f.Path), when(f.Releases != "", el("span.note", "in Kubernetes "+f.Releases)))),
				when(f.Description != "", el("p.description", prose(f.Description))),
				constraints(f), celRules(f.Rules), users)),
		children)
}

func constraints(f protocol.Field) node {
	var terms []node
	if f.Default != "" {
		terms = append(terms, term("default", el("code", f.Default)))
	}
	if len(f.Enum) > 0 {
		terms = append(terms, term("one of", words(f.Enum)))
	}
	for _, c := range f.Constraints {
		terms = append(terms, term(c.Name, el("code", c.Value)))
	}
	return when(len(terms) > 0, el("dl.constraints", terms))
}

func celRules(rules []protocol.Rule) node {
	return when(len(rules) > 0, el("ul.cel", each(rules, func(r protocol.Rule) node {
		return el("li", badge("", "CEL"), " ", r.Message, el("pre", r.Rule))
	})))
}

func (t fieldTree) users(definition string) node {
	users := query.Ask(t.answers, definition, protocol.Users{Definition: definition}).Value
	short := definition[strings.LastIndexByte(definition, '.')+1:]
	return when(len(users) > 1, el("details.users",
		el("summary", el("code", attr("title", definition), short), " is a shared type, used in "+count(len(users), "place")),
		el("ul.hits", each(firstOf(users, t.limit(definition)), hit)),
		t.showMore(definition, len(users))))
}
