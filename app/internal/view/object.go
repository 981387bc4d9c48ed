package view

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

const objectTree = "object tree"

func (p *page) detail() query.Answer[protocol.Detail] {
	return query.AskEditor(p.answers, "", protocol.Inspect{Cursor: p.Editor.Cursor, Toggled: p.Sets[objectTree], Lookup: p.route.Get("path")})
}

func (p *page) object() node {
	answer := p.detail()
	detail, object := answer.Value, answer.Value.Object
	return answered(answer.Status, func() node {
		return el("div",
			verdict(object),
			p.judgedBy(object),
			packOffer(object),
			p.benchLink(detail),
			when(len(detail.Terminating) > 0, callout("warning", el("div", el("strong", "Why it is stuck terminating"),
				el("ul", each(detail.Terminating, func(reason string) node { return el("li", prose(reason)) }))))),
			el("h3", "TypeMeta", el("span.note", "what it is, and where it goes")),
			typeMeta(object),
			el("h3", "ObjectMeta", el("span.note", "which one it is")),
			objectMeta(object.File, detail.Metadata),
			when(len(detail.Tree) > 0, el("h3", "Fields", el("span.note", "choose one to select its line"))),
			el("ul.tree", each(firstOf(detail.Tree, p.limit(objectTree)), func(row protocol.TreeRow) node { return treeRow(object.File, row) })),
			p.showMore(objectTree, len(detail.Tree)),
			el("h3", "Nested accessors", el("span.note", "what Go code gets for a path")),
			textBox("spec.replicas", class("wide name"), label("Path"), p.param("path", "")),
			facts(detail.Lookup))
	})
}

func verdict(o protocol.Object) node {
	return el("div.verdict",
		el("div.row", el("h2.grow", kindName(o.Kind), " ", el("span.name", o.Name)), verdictBadge(o)),
		el("p.muted.small", prose(o.Basis), " ", prose(o.Unknowable)))
}

func verdictBadge(o protocol.Object) node {
	outcome := cmp.Or(o.Verdict, protocol.Unchecked)
	return badge(outcome, outcome+pick(o.CheckedBy == protocol.CheckedBySchema, " by the schema", ""))
}

func typeMeta(o protocol.Object) node {
	mapped := o.URL != ""
	kind, mapping := kindName(o.Kind), el("dl.parts", term("resource", el("span.muted", "none: no API has this kind")))
	if mapped {
		kind = kindLink(o.GVK())
	}
	if mapped && o.Pack != nil && o.Pack.Used {
		kind.Set("href", kindRoute(o.GVK()).With(packParam, o.Pack.Ref()).String())
	}
	if o.Resource != "" {
		mapping = el("dl.parts", term("resource", resourceName(o.Resource)), term("scope", protocol.Resource{Namespaced: o.Namespaced}.Scope()))
	}
	return el("div.mapping",
		el("dl.parts", term("apiVersion", el("span.name", o.APIVersion)), term("group", groupName(o.Group)), term("version", versionName(o.Version)), term("kind", kind)),
		el("span.arrow", decorative, "→"),
		mapping,
		when(mapped, el("dl.parts.whole", term("URL", colouredURL(o.URL, o.GVK(), o.Resource)))))
}

// colouredURL marks the group, the version and the resource in the path of a request.
func colouredURL(url string, gvk protocol.GVK, resource string) node {
	roles := []option{{gvk.Group, "group"}, {gvk.Version, "version"}, {resource, "resource"}}
	if gvk.Group == "" {
		roles = roles[1:]
	}
	var parts []any
	for i, segment := range strings.Split(url, "/") {
		if i > 0 {
			parts = append(parts, "/", el("wbr"))
		}
		if len(roles) > 0 && segment == roles[0].value {
			parts, roles = append(parts, el("span", class(roles[0].text), segment)), roles[1:]
		} else {
			parts = append(parts, segment)
		}
	}
	return el("span.name", parts...)
}

func selectLine(file string, line int) host.Call {
	return host.GoTo.With(protocol.Place{File: file, Line: line, Column: 1}, true)
}

// objectMeta lists the fields that are set, and folds the others.
func objectMeta(file string, fields []protocol.MetaField) node {
	var set, unset []node
	for _, f := range fields {
		name := el("span.name", f.Name)
		if f.Line > 0 {
			name = button("link name", selectLine(file, f.Line), f.Name)
		}
		row := el("div", classIf(len(f.Values) == 0, "unset"),
			el("dt", name, el("span.by", "by "+f.SetBy)),
			el("dd", each(firstOf(f.Values, pageSize), func(value string) node { return el("div.name", value) }),
				el("div.meaning", prose(f.Meaning))))
		if len(f.Values) > 0 {
			set = append(set, row)
		} else {
			unset = append(unset, row)
		}
	}
	return el("div", when(len(set) > 0, el("dl.metadata", set)),
		when(len(unset) > 0, el("details.unset", el("summary", count(len(unset), "field")+" not set"), el("dl.metadata", unset))))
}

// indent is a class, because the Content-Security-Policy allows no style attribute.
func indent(depth int) attribute { return class("depth-" + strconv.Itoa(min(depth, 12))) }

func twisty(name string, open bool, call host.Call) node {
	return button("twisty", call, expanded(open), label(name))
}

func treeRow(file string, row protocol.TreeRow) node {
	handle := el("span.twisty")
	if row.Branch {
		handle = twisty(row.Path, row.Open, host.Toggle.With(objectTree, row.Path))
	}
	return el("li", indent(row.Depth), handle,
		button("entry", selectLine(file, row.Line), el("span.key", row.Label), " ", el("span", classIf(row.Branch, "muted"), row.Value)),
		each(row.Managers, func(manager string) node { return el("span.badge", attr("title", "Owned by "+manager), manager) }))
}
