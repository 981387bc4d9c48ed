package view

import (
	"strconv"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// liveKey holds whether the user has opened or closed the second editor.
const liveKey = "live"

// liveEditor is the second editor, for what the cluster holds. It is open while it has text, unless the user closes it.
func (p *page) liveEditor() node {
	empty := p.Editor.LiveEmpty
	open := p.value(liveKey, pick(empty, "closed", "open")) == "open"
	return el("section.live", label("In the cluster"), classIf(open, "open"), attr("data-drop", host.ToLive),
		el("div.bar",
			el("div.files", button("quiet disclose", host.SetValue.With(liveKey, pick(open, "closed", "open")), expanded(open), el("strong", "In the cluster"),
				el("span.muted", pick(empty, "nothing, so each object is created", "the manifests are applied over this")))),
			p.otherLive(),
			when(!empty, button("quiet", host.SetLive.With(""), label("Clear the live objects"), "Clear")),
			when(open, filePicker("Open", host.ToLive, false))),
		when(open, el("kindscope-editor", attr("data-live", "true"))),
		when(open, p.applyOptions()))
}

// otherLive offers the live objects of other tabs, and those that a link has displaced.
func (p *page) otherLive() node {
	options := []option{{"", "Others…"}}
	for i, description := range p.Editor.OtherLive {
		options = append(options, option{strconv.Itoa(i), description})
	}
	return when(len(options) > 1, menu(options, class("others"), label("Other stored live objects"), bound("", host.ShowOtherLive.With())))
}

func (p *page) applyOptions() node {
	serverSide := p.ApplyMode == protocol.ServerSideMode
	modes := []option{{"", "Client-side apply"}, {protocol.ServerSideMode, "Server-side apply"}}
	return el("div.row.apply",
		menu(modes, label("Apply mode"), bound(p.ApplyMode, host.ChangeSetting.With("applyMode"))),
		el("label.row", "as", textBox(pick(serverSide, "kubectl", "kubectl-client-side-apply"), label("Field manager"), attr("maxlength", "128"), bound(p.Manager, host.ChangeSetting.With("manager")))),
		when(serverSide, checkbox("Force conflicts", p.ForceConflicts, host.ChangeSetting.With("forceConflicts"))))
}
