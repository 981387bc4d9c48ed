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
	held := "the manifests are applied over these objects"
	if _, subresource := protocol.ParseApplyMode(p.ApplyMode); subresource != "" {
		held = "the manifests update only the " + subresource + " of these objects"
	}
	return el("section.live", label("In the cluster"), classIf(open, "open"), attr("data-drop", host.ToLive),
		el("div.bar",
			el("div.files", button("quiet disclose", host.SetValue.With(liveKey, pick(open, "closed", "open")), expanded(open), el("strong", "In the cluster"),
				el("span.muted", pick(empty, "empty, so each manifest is checked as new", held)))),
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
	serverSide, subresource := protocol.ParseApplyMode(p.ApplyMode)
	// The two menus change one setting, so each option has the other menu's choice in its value.
	modes := []option{
		{protocol.ApplyMode(false, subresource), pick(subresource == "", "Client-side apply", "Replace")},
		{protocol.ApplyMode(true, subresource), "Server-side apply"},
	}
	targets := []option{
		{protocol.ApplyMode(serverSide, ""), "Whole object"},
		{protocol.ApplyMode(serverSide, protocol.StatusSubresource), "Status subresource"},
		{protocol.ApplyMode(serverSide, protocol.ScaleSubresource), "Scale subresource"},
	}
	mode, change := protocol.ApplyMode(serverSide, subresource), host.ChangeSetting.With("applyMode")
	manager := pick(serverSide, "kubectl", pick(subresource == "", "kubectl-client-side-apply", "kubectl-replace"))
	return el("div.row.apply",
		menu(modes, label("Apply mode"), bound(mode, change)),
		menu(targets, label("Subresource"), bound(mode, change)),
		el("label.row", "as", textBox(manager, label("Field manager"), attr("maxlength", "128"), bound(p.Manager, host.ChangeSetting.With("manager")))),
		when(serverSide, checkbox("Force conflicts", p.ForceConflicts, host.ChangeSetting.With("forceConflicts"))))
}
