package view

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// packParam names, in a kind's address, the pack that it is shown from.
const packParam = "pack"

// packOffer says how to check a kind that a pack declares, on a site that lacks the pack.
func packOffer(o protocol.Object) node {
	if o.Pack == nil || o.Pack.Used || o.Verdict != protocol.Unchecked {
		return nil
	}
	return el("div",
		el("p", "This kind belongs to "+o.Pack.Title+". To check it, put its CRD in the editor, or open the page with the project's pack:"),
		codeBlock("Command", "kindscope packs add "+o.Pack.Name+" && kindscope serve"))
}

// projectsOf names the projects of some refs.
func projectsOf(refs []string) (names []string) {
	for _, ref := range refs {
		name, _, _ := strings.Cut(ref, "@")
		names = append(names, name)
	}
	return slices.Compact(names)
}

func packOptions(refs []string) (options []option) {
	for _, ref := range refs {
		options = append(options, option{ref, protocol.LabelOf(ref)})
	}
	return options
}

// inUseOrButton says that a pack checks manifests, or makes it do so in the place of some rivals.
func (p *page) inUseOrButton(isInUse bool, ref string, rivals []string) node {
	if isInUse {
		return badge(protocol.Accepted, "checks your manifests")
	}
	return button("", host.ChoosePack.With(rivals, ref), "Check manifests with this version")
}

// judgedBy says which pack gave an object's verdict, and lets the user choose another.
func (p *page) judgedBy(o protocol.Object) node {
	if o.Pack == nil || !o.Pack.Used {
		return nil
	}
	slot := o.File + o.GVK().Link() + o.Name
	choices := query.AskEditor(p.answers, slot, protocol.TryVersions{Cursor: p.Editor.Cursor, OnlyChoices: true}).Value.Choices
	if !slices.Contains(choices, o.Pack.Ref()) {
		choices = slices.Insert(slices.Clone(choices), 0, o.Pack.Ref())
	}
	rivals := projectsOf(choices)
	var others node
	if o.Verdict == protocol.Rejected && len(choices) > 1 {
		others = otherVerdicts(query.AskEditor(p.answers, "trial "+slot, protocol.TryVersions{Cursor: p.Editor.Cursor}), rivals)
	}
	return el("div.judged",
		el("p.row", el("span", "Checked against"), menu(packOptions(choices), label("Version of "+o.Pack.Title), bound(o.Pack.Ref(), host.ChoosePack.With(rivals))),
			el("a", href(projectRouteOf(o.Pack.Ref())), "About "+o.Pack.Title)),
		others)
}

func otherVerdicts(answer query.Answer[protocol.Trial], rivals []string) node {
	trial := answer.Value
	unread := pick(trial.Unread == 0, "", " "+count(trial.Unread, "version")+" couldn't be downloaded and checked.")
	switch {
	case answer.Failure != "":
		return nil
	case !answer.Known || trial.Unfinished:
		return el("p.muted.small", "Trying the other versions…")
	case len(trial.PassesOn) == 0:
		return el("p.muted.small", "No other version on this site accepts it."+unread)
	}
	return el("p.chips", el("span", "Accepted by"), each(trial.PassesOn, func(ref string) node {
		_, version, _ := strings.Cut(ref, "@")
		return button("chip", host.ChoosePack.With(rivals, ref), pick(len(rivals) > 1, protocol.LabelOf(ref), version))
	}), unread)
}

// packLine names, at the top of a kind's page, the pack that its schema is from.
func (p *page) packLine(kind protocol.KindPage) node {
	if kind.Pack == nil {
		return when(len(kind.Choices) > 0 && kind.Resource == nil, el("p.chips", el("span.muted", "Available in"), each(kind.Choices, func(ref string) node {
			return chip(p.route.With(packParam, ref), protocol.LabelOf(ref))
		})))
	}
	ref := kind.Pack.Ref()
	picker := p.paramMenu(packParam, ref, packOptions(kind.Choices), label("Version of "+kind.Pack.Title))
	if p.plain != nil || len(kind.Choices) < 2 {
		picker = el("span.name", kind.Pack.Label())
	}
	isDumped := p.overview.Value.FromDump
	return el("div.pack-line",
		el("p.row", el("span", "From ", el("a", href(projectRouteOf(ref)), kind.Pack.Title)), picker,
			when(p.plain == nil && (kind.IsInUse || !isDumped), p.inUseOrButton(kind.IsInUse, ref, projectsOf(kind.Choices)))),
		when(kind.Lacking != "", callout("warning", el("p", pick(isDumped, "This cluster lacks the kind: ", "The version in use lacks the kind: "), prose(kind.Lacking), "."))))
}
