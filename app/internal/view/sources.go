package view

import (
	"slices"

	"github.com/kindscope/kindscope/app/internal/host"
)

const shellDump = `d=$(mktemp -d); kubectl api-resources --cache-dir "$d" >/dev/null
{ kubectl get --raw /version; find "$d/discovery" -name '*.json' -exec cat {} +
  for v in $(kubectl api-versions); do p=apis/$v; [ "$v" = v1 ] && p=api/v1; kubectl get --raw "/openapi/v3/$p"; done
  kubectl get crd -o json; } > cluster.json`

const powerShellDump = `[Console]::OutputEncoding = [Text.UTF8Encoding]::new()
$d = Join-Path ([IO.Path]::GetTempPath()) (New-Guid); kubectl api-resources --cache-dir $d > $null
& { kubectl get --raw /version; Get-ChildItem "$d/discovery" -Recurse -Filter *.json | Get-Content
    foreach ($v in kubectl api-versions) { $p = if ($v -eq 'v1') { 'api/v1' } else { "apis/$v" }; kubectl get --raw "/openapi/v3/$p" }
    kubectl get crd -o json } > cluster.json`

var dumpCommands = map[string]string{"": shellDump, "powershell": powerShellDump, "kindscope": "kindscope dump > cluster.json"}

func (p *page) sources() node {
	hasExample := slices.ContainsFunc(p.Sources, func(s host.Source) bool { return s.Key == host.ExampleKey })
	return el("div.column",
		heading("Sources", "Every answer is made from these. Load your own cluster's APIs, or just some CRDs: they stay in this browser."),
		el("div.dropzone",
			el("p", el("strong", "Drop a dump, a folder or an archive here")),
			el("p.muted", prose("Discovery replies, `~/.kube/cache`, the output of `kubectl api-resources`, OpenAPI or CRDs, gzipped or not.")),
			el("div.row", filePicker("Choose files", host.ToSources, false), filePicker("Choose a folder", host.ToSources, true),
				when(!hasExample, button("", host.LoadExample.With(""), "Load the crowded example cluster"))),
			pasteBox("a dump or CRDs", host.ToSources)),
		el("h2", "Loaded"),
		el("ul.sources", p.releaseCard(), each(p.Sources, sourceCard)),
		when(len(p.overview.Value.Missing) > 0, el("div", el("h2", "What is missing"), notes("warning", p.overview.Value.Missing))),
		el("h2", "Make a dump of your cluster"),
		el("p", "It holds the server's version, its list of APIs, their schemas and the CRDs. It holds no credentials, and no other objects."),
		p.tabs("Command", "with", []option{{"", "sh"}, {"powershell", "PowerShell"}, {"kindscope", "kindscope"}}),
		codeBlock("Command", dumpCommands[p.route.Get("with")]),
		el("h2", "Storage"),
		el("p", "This browser keeps the editor's text, the sources and the release for your next visit."),
		el("p", checkbox("Also store the values of Secrets", p.KeepSecrets, host.KeepSecrets.With())),
		el("p", button("danger", host.ForgetEverything.With(), "Forget everything")))
}

// pasteBox is read when it is sent, so that a large paste never passes through the views.
func pasteBox(what, destination string) node {
	return el("details.paste", el("summary", "Or paste "+what),
		el("form", onSubmit(host.LoadPasted.With(destination)), textArea("Paste "+what, 8), el("button.primary", attr("type", "submit"), "Load")))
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
	}))
}

func sourceCard(s host.Source) node {
	about := s.Description
	return el("li.panel",
		el("div.row", el("h3", s.Name), when(s.BuiltIn, badge("", "came with this site")), when(s.Aside, badge("", "only for comparing")), el("span.grow"),
			checkbox("In use", !s.Aside, host.UseSource.With(s.Key)),
			button("quiet", host.RemoveSource.With(s.Key), label("Remove "+s.Name), "Remove")),
		when(s.Problem != "", callout("error", el("p", "Left out: ", prose(s.Problem)))),
		el("ul", each(about.Holds, func(held string) node { return el("li", prose(held)) })),
		when(len(about.Clusters) > 1, labelled("Cluster", menu(plainOptions(about.Clusters...), bound(about.Cluster, host.ChooseCluster.With(s.Key))))),
		notes("note", about.Notes))
}
