package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// gates switches the feature gates that affect manifests.
func (p *page) gates() node {
	const key = "gates"
	open := p.Values[key] != ""
	var list node
	if open {
		list = p.gateList()
	}
	return el("section.gates", label("Feature gates"),
		el("div.row", button("quiet disclose", host.SetValue.With(key, pick(open, "", "open")), expanded(open), el("strong", "Feature gates"),
			el("span.muted", pick(p.Gates == "", "the release's defaults", strings.ReplaceAll(p.Gates, ",", ", ")))),
			when(p.Gates != "", button("", host.ChangeSetting.With("gates", ""), label("Reset the feature gates"), "Reset"))),
		list)
}

func (p *page) gateList() node {
	const key = "gate filter"
	answer := query.Ask(p.answers, "", protocol.ListGates{})
	filter := strings.ToLower(strings.TrimSpace(p.Values[key]))
	gates := slices.DeleteFunc(slices.Clone(answer.Value.Gates), func(gate protocol.Gate) bool {
		return gate.Fields == nil || !strings.Contains(strings.ToLower(gate.Name+" "+strings.Join(gate.Fields, " ")), filter)
	})
	return el("div", el("p", textBox("Filter by gate or field", label("Filter the gates"), p.scratch(key, ""))),
		answered(answer.Status, func() node {
			return el("div", notes("note", answer.Value.Notes), el("ul.gate-list", each(gates, gateRow)),
				el("p.muted.small", pick(len(gates) == 0, "No gate matches. ", "")+"These are the gates that "+answer.Value.Release+" lets you turn on or off, and that affect manifests."))
		}))
}

func gateRow(gate protocol.Gate) node {
	const mostFields = 3
	return el("li", classIf(gate.On != gate.Default, "switched"),
		button("switch", host.ChangeSetting.With("gates", gate.Toggled), attr("role", "switch"), attr("aria-checked", strconv.FormatBool(gate.On)), label(gate.Name), pick(gate.On, "on", "off")),
		el("div", el("p", el("strong", gate.Name), " ", el("span.muted.small", gate.Life)),
			el("p.name.muted.small", strings.Join(firstOf(gate.Fields, mostFields), ", ")+pick(len(gate.Fields) > mostFields, ", …", ""))))
}
