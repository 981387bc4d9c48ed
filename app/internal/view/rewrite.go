package view

import (
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (p *page) stored() node {
	content := p.needsRules()
	if content == nil {
		content = p.rewrite("stored", query.AskEditor(p.answers, "", protocol.Stored{Cursor: p.Editor.Cursor}))
	}
	return el("div", el("p.lead", "What the server would store, with everything that it adds, changes and drops."), content)
}

func (p *page) clean() node {
	const key = "clean"
	defaults := p.Values[key] != ""
	var content node
	if defaults {
		content = p.needsRules()
	}
	if content == nil {
		content = p.rewrite("clean", query.AskEditor(p.answers, "", protocol.Clean{Cursor: p.Editor.Cursor, Defaults: defaults}))
	}
	depths := []option{{"", "what a server sets"}, {"defaults", "what a server sets, and its defaults"}}
	return el("div", el("p.row.lead", el("span", "A copy for your repository, without"), menu(depths, label("What to drop"), p.scratch(key, ""))), content)
}

func (p *page) convert() node {
	detail := p.detail().Value
	key := "convert " + detail.Object.GVK().String()
	content := p.needsRules()
	if content == nil {
		content = p.rewrite("converted", query.AskEditor(p.answers, "", protocol.Convert{Cursor: p.Editor.Cursor, To: p.Values[key]}))
	}
	targets := append([]option{{"", "the preferred version"}}, plainOptions(detail.Versions...)...)
	return el("div",
		el("p.row.lead", el("span", "From ", el("code", detail.Object.APIVersion), " to"), menu(targets, label("Convert to"), p.scratch(key, ""))),
		content)
}

// rewrite draws an object that was changed into another. The adjective names the result.
func (p *page) rewrite(adjective string, answer query.Answer[protocol.Rewrite]) node {
	result := answer.Value
	return answered(answer.Status, func() node {
		if result.Refusal != "" {
			return el("div", callout("warning", el("p", prose(result.Refusal))), notes("note", result.Notes))
		}
		lines := "lines " + adjective
		return el("div",
			notes("warning", result.Guesses), notes("note", result.Notes),
			when(len(result.Lost) > 0, callout("warning", el("div", el("strong", "What is lost"),
				el("ul", each(result.Lost, func(lost string) node { return el("li", el("code", lost)) }))))),
			el("figure.code",
				el("figcaption",
					changeLegend(),
					when(result.Apply != nil, button("primary", p.applying(result.File, result.Apply, answer.Fresh), "Replace the original")),
					button("quiet", host.OpenFile.With(strings.ToLower(result.Kind)+"-"+adjective+".yaml", result.YAML, ""), "Open as a file"),
					copyButton("the "+adjective+" object", result.YAML)),
				el("pre.difference", scrollable, each(firstOf(result.Lines, p.limit(lines)), diffLine))),
			p.showMore(lines, len(result.Lines)))
	})
}

func changeLegend() node {
	return el("span.row.grow", badge(protocol.Added, "+ added"), badge(protocol.Changed, "~ changed"), badge(protocol.Removed, "− dropped"))
}

var diffTags = map[string]string{"": "span", protocol.Added: "ins", protocol.Changed: "mark", protocol.Removed: "del"}

func diffLine(line protocol.DiffLine) node {
	return el(diffTags[line.Change], line.Text, when(line.Was != "", el("span.was", "  was "+line.Was)), "\n")
}
