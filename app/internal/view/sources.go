package view

import (
	"slices"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (p *page) sources() node {
	hasExample := slices.ContainsFunc(p.Sources, func(s host.Source) bool { return s.Key == host.ExampleKey })
	return el("div.column",
		heading("Sources", "Every answer is based on these sources. Load your own cluster's APIs, or just some CRDs: they stay in this browser."),
		el("div.dropzone",
			el("p", el("strong", "Drop a dump, a folder or an archive here")),
			el("p.muted", prose("Discovery replies, `~/.kube/cache`, the output of `kubectl api-resources`, OpenAPI or CRDs, gzipped or not.")),
			el("div.row", filePicker("Choose files", host.ToSources, false), filePicker("Choose a folder", host.ToSources, true),
				when(!hasExample, button("", host.LoadExample.With(""), "Load the crowded example cluster"))),
			pasteBox("a dump or CRDs", host.ToSources)),
		el("h2", "Loaded"),
		el("ul.sources", p.releaseCard(), each(p.Sources, p.sourceCard)),
		el("div", each(p.Sources, previewLine)),
		when(len(p.overview.Value.Missing) > 0, el("div", el("h2", "What is missing"), notes("warning", p.overview.Value.Missing))),
		p.offeredPacks(),
		el("h2", "Make a dump of your cluster"),
		el("p", "It holds the server's version, its list of APIs, their schemas and the CRDs. It holds no credentials, and no other objects."),
		p.tabs("Command", "with", []option{{"", "sh"}, {"powershell", "PowerShell"}, {"kindscope", "kindscope"}}),
		codeBlock("Command", dumpCommands[p.route.Get("with")]),
		el("h2", "Storage"),
		el("p", "This browser keeps the editors' text, the sources and the settings for your next visit. "+
			"A document that may hold a Secret's values is kept only while its tab is open, unless you ask."),
		el("p", checkbox("Also store the values of Secrets", p.KeepSecrets, host.KeepSecrets.With())),
		el("p", button("danger", host.ForgetEverything.With(), "Forget everything")))
}

// pasteBox is read when it is sent, so that a large paste never passes through the views.
func pasteBox(what, destination string) node {
	return el("details.paste", el("summary", "Or paste "+what),
		el("form", onSubmit(host.LoadPasted.With(destination)), textArea("Paste "+what, 8, attr("data-draft", destination)), el("button.primary", attr("type", "submit"), "Load")))
}

func (p *page) releaseCard() node {
	overview := p.overview.Value
	role := "Its APIs and schemas, recorded from a real server."
	if overview.FromDump {
		role = "A dump has replaced its list of APIs. It still supplies the schemas that the dump lacks."
	}
	return el("li.panel", answered(p.overview.Status, func() node {
		return el("div", el("div.row", el("h3", "Kubernetes "+overview.Release), badge("", "built in")), el("p.muted", role),
			when(overview.Server != "", el("p.muted", "The dump's server is ", el("code", overview.Server), ".")))
	}), p.gates())
}

func (p *page) sourceCard(s host.Source) node {
	if s.Purpose == previewParam {
		return nil
	}
	about := s.Description
	replaced := slices.ContainsFunc(p.overview.Value.Sources, func(used protocol.Source) bool { return used.ID == s.Key && used.Unused })
	return el("li.panel",
		el("div.row", el("h3", s.Name), when(s.BuiltIn, badge("", "came with this site")), when(s.Aside, badge("", "only for comparing")),
			when(replaced, badge("warning", "replaced by a later dump")), el("span.grow.muted.small", pick(s.Loaded == "", "", "loaded "+s.Loaded)),
			checkbox("In use", !s.Aside, host.UseSource.With(s.Key)),
			button("quiet", host.RemoveSource.With(s.Key), label("Remove "+s.Name), "Remove")),
		when(s.Problem != "", callout("error", el("p", "Left out: ", prose(s.Problem)))),
		el("ul", each(about.Holds, func(held string) node { return el("li", prose(held)) })),
		when(len(about.Clusters) > 1, labelled("Cluster", menu(plainOptions(about.Clusters...), bound(about.Cluster, host.ChooseCluster.With(s.Key))))),
		when(len(s.Trimmed) > 0, el("p.muted.small", prose("Only discovery, OpenAPI and CRDs are stored for your next visit, and nothing else that is in "+someOf(quoted(s.Trimmed))+"."))),
		foldedNotes(about.Notes))
}

func quoted(names []string) (all []string) {
	for _, name := range names {
		all = append(all, "`"+name+"`")
	}
	return all
}

// foldedNotes keeps a folder's many notes from burying the other sources.
func foldedNotes(texts []string) node {
	const mostUnfolded = 3
	if len(texts) <= mostUnfolded {
		return notes("note", texts)
	}
	return el("details", el("summary", count(len(texts), "note")+" about its files"),
		el("ul", each(texts, func(text string) node { return el("li", prose(text)) })))
}

// previewLine shows the CRDs that Priority is previewing, which aren't a source until they are added.
func previewLine(s host.Source) node {
	return when(s.Purpose == previewParam, el("p.row.muted",
		el("a", href(route.To("priority", "").With(previewParam, host.SourcePrefix+s.Key)), "Priority is previewing ", el("code", s.Name)),
		button("quiet", host.RemoveSource.With(s.Key), label("Discard "+s.Name), "Discard")))
}
