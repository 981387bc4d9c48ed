package view

import (
	"slices"

	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// schemeTools are the tabs that run a tool of the engine, each with an input to start from.
var schemeTools = map[string]struct{ lead, example string }{
	"roles": {
		"A Scheme does four things with an object: it finds its Go type, creates one, fills in defaults, and converts it. The first line chooses the target.",
		"# to: autoscaling/v2\napiVersion: autoscaling/v1\nkind: HorizontalPodAutoscaler\nmetadata:\n  name: web\nspec:\n" +
			"  scaleTargetRef:\n    apiVersion: apps/v1\n    kind: Deployment\n    name: web\n  maxReplicas: 5\n  targetCPUUtilizationPercentage: 70\n",
	},
	"encode": {
		"The same object through each of the server's codecs.",
		"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: demo\ndata:\n  colour: blue\n",
	},
	"decode": {
		"Paste a value from etcd or the body of a reply: in hex or base64, or as xxd or etcdctl prints it.",
		"6b 38 73 00\n0a 0f 0a 02 76 31 12 09 43 6f 6e 66 69 67 4d 61 70\n12 10 0a 06 0a 04 64 65 6d 6f 12 06 0a 01 61 12 01 62\n",
	},
}

func (p *page) scheme() node {
	tab := p.route.Get("tab")
	content := p.needsRules()
	if tool, ok := schemeTools[tab]; ok {
		content = el("section", el("p.lead", tool.lead), p.toolPanel("scheme "+tab, "Input", tab, tool.example))
	} else if content == nil {
		content = p.registry()
	}
	return el("div.column",
		heading("Scheme", "The API server's `runtime.Scheme`, which ties each group, version and kind to a Go type. This is the real one."),
		p.tabs("Scheme", "tab", []option{{"", "Registry"}, {"roles", "Four roles"}, {"encode", "Encode"}, {"decode", "Decode"}}),
		el("div.tab", content))
}

func (p *page) registry() node {
	group := p.route.Get("group")
	answer := query.Ask(p.answers, "", protocol.Scheme{Filter: p.route.Get("q"), Group: group, Limit: p.limit("registry")})
	registry := answer.Value
	groups := []option{{"", "All groups"}}
	for _, g := range registry.Groups {
		groups = append(groups, option{protocol.GroupLabel(g.Group), protocol.GroupLabel(g.Group)})
	}
	return el("div.with-aside",
		el("div",
			el("div.row.filters", textBox("Filter by group, kind or Go type", class("grow"), label("Filter"), p.param("q", "")),
				p.paramMenu("group", group, groups, label("Group"))),
			answered(answer.Status, func() node {
				return el("div", el("p.muted.small", attr("role", "status"), count(registry.Matched, "registration")),
					table("Registrations", []string{"Kind and Go type", "Role"}, each(registry.Kinds, p.registration)),
					p.showMore("registry", registry.Matched))
			})),
		el("div.aside.sticky", p.registered(), versionPriority(registry.Groups, group)))
}

func (p *page) registeredLink(gvk protocol.GVK) node {
	return el("a.plain", href(p.route.With("kind", gvk.Link())), groupVersion(gvk), " ", kindName(gvk.Kind))
}

func (p *page) registration(r protocol.Registration) node {
	return el("tr", classIf(r.Link() == p.route.Get("kind"), "selected"),
		el("td.registration", p.registeredLink(r.GVK), el("div.name.small.muted", r.GoType)),
		el("td.small", r.Role, when(r.HasDefaults, badge("", "defaults"))))
}

func (p *page) registered() node {
	gvk, ok := protocol.ParseLink(p.route.Get("kind"))
	if !ok {
		example := func(link, text string) node {
			return el("li", el("a", href(route.To("scheme", "").With("kind", link)), text))
		}
		return el("div", el("h2", "Choose a kind"), el("ul",
			example("core/v1/Pod", "Pod, and its field selectors"),
			example("apps/v1/Deployment", "Deployment, and its conversions"),
			example("apps/v1/WatchEvent", "WatchEvent, one type in every group"),
			example("core/v1/Status", "Status, which has no version")))
	}
	answer := query.Ask(p.answers, "", protocol.Registered{GVK: gvk})
	detail := answer.Value
	links := func(gvks []protocol.GVK) node {
		return el("ul.bare.short", scrollable, each(gvks, func(gvk protocol.GVK) node { return el("li", p.registeredLink(gvk)) }))
	}
	return answered(answer.Status, func() node {
		return el("div.registered", attr("data-reveal", detail.Link()), el("h2", groupVersion(detail.GVK), " ", kindName(detail.Kind)),
			el("dl.facts.stacked",
				term("Go type", el("span.name", detail.GoType)),
				term("Role", detail.Role),
				when(detail.Internal != "", term("Internal type", el("span.name", detail.Internal))),
				term("Defaults", pick(detail.HasDefaults, "A defaulting function is registered.", "None are registered.")),
				term("Field selectors", words(detail.FieldSelectors)),
				when(len(detail.Convertible) > 0, term("Converts to", links(detail.Convertible))),
				term("This Go type is registered as "+count(len(detail.SameType), "kind"), links(detail.SameType))))
	})
}

func versionPriority(groups []protocol.RegistryGroup, chosen string) node {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g protocol.RegistryGroup) bool {
		return chosen != "" && protocol.GroupLabel(g.Group) != chosen
	})
	return el("div", el("h2", "Version priority"), el("ul.bare.small", each(groups, func(g protocol.RegistryGroup) node {
		return el("li.words", groupName(g.Group), each(g.Versions, versionName))
	})))
}
