package view

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

const (
	outlineFilter = "kinds filter"
	openedGroups  = "opened groups"
)

// outline draws the tree of groups, versions and kinds that is shown beside a kind's page.
type outline struct {
	*page
	current protocol.GVK
	filter  string
	tree    protocol.Tree
	// closed is the set of groups that start open and were closed. It lasts for one group and one filter.
	closed string
}

func (p *page) outline(current protocol.GVK) node {
	o := outline{page: p, current: current, filter: strings.TrimSpace(p.Values[outlineFilter])}
	o.closed = "closed groups " + current.Group + " " + o.filter
	answer := query.AskEditor(p.answers, "", protocol.Outline{
		Filter: o.filter, Current: current, Pack: p.route.Get(packParam), Opened: p.Sets[openedGroups], Closed: p.Sets[o.closed], Limit: p.limit("outline"),
	})
	tree := answer.Value
	o.tree = tree
	// On a phone the tree is folded, and folds again on the way to another kind.
	unfolded := p.Values["outline"] == current.Link()
	return el("nav.outline", label("Kinds"), classIf(unfolded, "unfolded"), attr("data-stops", "true"), attr("data-scrolls", "true"),
		button("disclosure fold", host.SetValue.With("outline", pick(unfolded, "", current.Link())), expanded(unfolded), "All kinds"),
		el("div.tree-filter", textBox("Filter kinds", label("Filter kinds"), attr("data-stop", "true"), p.scratch(outlineFilter, ""))),
		answered(answer.Status, func() node {
			return el("div",
				when(len(tree.Groups) == 0, el("p.muted.small", attr("role", "status"), "No kind matches.")),
				el("ul.bare", each(tree.Groups, o.group)),
				p.showMore("outline", p.limit("outline")+tree.Omitted))
		}))
}

// treeStop makes only one row reachable with the Tab key. The arrow keys reach the others.
func (o outline) treeStop(tabbed bool) []attribute {
	return []attribute{attr("data-stop", "true"), attrIf(!tabbed && o.plain == nil, "tabindex", "-1")}
}

func (o outline) group(group protocol.GroupBranch) node {
	name, set := protocol.GroupLabel(group.Group), openedGroups
	if o.filter != "" || group.Group == o.current.Group {
		set = o.closed
	}
	content := []node{el("span.name.group.grow", attr("title", name), name), el("span.muted", number(group.Kinds))}
	row := button("disclosure", host.Toggle.With(set, name), expanded(group.Open), o.treeStop(group.Group == o.current.Group), content)
	if o.plain != nil {
		row = el("a.disclosure", href(route.To("browse", "").With("q", name)), content)
	}
	return el("li", attr("data-row", "true"), row, el("ul.bare", each(group.Versions, func(version protocol.VersionBranch) node {
		return el("li", el("div.version-label", versionName(version.Version), when(version.Preferred && len(group.Versions) > 1, badge("", "preferred"))),
			el("ul.bare", each(version.Kinds, func(kind string) node {
				return o.kindRow(protocol.GVK{Group: group.Group, Version: version.Version, Kind: kind})
			})))
	})))
}

func (o outline) kindRow(gvk protocol.GVK) node {
	current := gvk == o.current
	to := kindRoute(gvk)
	if slices.Contains(o.tree.OfPack, gvk) {
		to = to.With(packParam, o.route.Get(packParam))
	}
	return el("li", el("a", href(to), o.treeStop(current), attrIf(gvk == o.tree.Exact, "data-exact", "true"), attr("title", gvk.Kind), attrIf(current, "aria-current", "page"),
		attrIf(current, "data-in-view", gvk.Link()), gvk.Kind))
}
