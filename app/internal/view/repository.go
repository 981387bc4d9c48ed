package view

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// repository shows the open folder: its units and files, one file in the editor, and what one unit sends.
func (p *page) repository() node {
	if p.Folder.Name == "" {
		return p.noFolder()
	}
	if waiting := p.needsRules(); waiting != nil {
		return el("div.column", heading("Repository", "`"+p.Folder.Name+"` is open."), waiting)
	}
	// Each folder has its own slots, so that no answer about the previous folder is shown.
	answer := query.AskEditor(p.answers, p.Folder.Name, protocol.ReviewFolder{
		File: p.Folder.File, Unit: p.route.Get("unit"), Toggled: p.Sets[p.treeKey()], Filter: p.Values[folderFilter], MostUnits: p.limitFrom(fewUnits, "units"),
	})
	report := answer.Value
	report.File = cmp.Or(p.Folder.File, report.File)
	p.namesFiles = true
	details, showsLive := p.unitPane(answer)
	return el("div.split.repository", attr("data-builds", strconv.Itoa(report.Builds)),
		el("h1.unseen", "Repository"),
		p.folderPane(report, answer.Status),
		el("section.pane.source", label("Editor"), p.pins(report.File, report.Unit, p.route.Get("object"), answer.Fresh),
			p.folderFileBar(report), folderEditor(report.File), p.editsBar(), when(showsLive, p.liveEditor()), p.folderProblems(answer)),
		details)
}

// pins are parameters that go into the address once the user works in a pane. Until then the engine may choose others.
// Only a fresh answer tells the unit and the object that belong to the address.
func (p *page) pins(file, unit, object string, fresh bool) attribute {
	params := map[string]string{"file": file}
	if fresh {
		params["unit"], params["object"] = unit, object
	}
	encoded, _ := json.Marshal([]any{p.Hash, params})
	return attr("data-pins", string(encoded))
}

func folderEditor(file string) node {
	// go-app would trim a bare name.
	encoded, _ := json.Marshal(file)
	return el("kindscope-editor", attr("data-file", string(encoded)))
}

func (p *page) noFolder() node {
	return el("div.column.no-folder",
		heading("Repository", "Open a folder of manifests, Kustomize overlays and Helm charts. Each is built as `kustomize build` and `helm template` would, or as "+
			"Flux and Argo CD are configured to. Each problem is marked in the base, patch, value or template that causes it. Nothing leaves your browser."),
		el("div.dropzone",
			el("p.row", el("span.grow", "Drop a folder here."), filePicker("Open a folder", host.ToRepository, true), button("primary", host.OpenExample.With(), "Open the example"))),
		el("ul.muted",
			el("li", prose("The results are the same as those of `kindscope validate --render`, and the folder's `.kindscope.yaml` is applied.")),
			el("li", "Edits stay in this tab, until you download them as a patch or save them."),
			el("li", "New to overlays and charts? Read ", el("a", href(route.To("learn", "what-kustomize-and-helm-send")), "what Kustomize and Helm send"), ".")))
}

func exampleRepositoryCard() node {
	return button("card", host.OpenExample.With(), el("strong", "A repository"), el("span", "Two overlays and a chart, built here. One patch has a mistake that only the built object shows."))
}

func (p *page) editsBar() node {
	edited := p.Folder.Edited
	return when(len(edited) > 0, el("div.bar.edits", el("span.grow", attr("title", strings.Join(edited, "\n")), count(len(edited), "edited file")),
		button("quiet", host.DownloadPatch.With(), "Download a patch"),
		when(p.Folder.CanSave, button("quiet", host.SaveIntoFolder.With(), "Save into the folder"))))
}

func (p *page) folderFileBar(report protocol.FolderReport) node {
	var role string
	switch {
	case p.Folder.ReadOnly != "":
		role = p.Folder.ReadOnly
	case report.UsedBy > 1:
		role = "used by " + count(report.UsedBy, "unit")
	case report.UsedBy == 0 && report.Skipped != "":
		role = "not checked: " + string(report.Skipped)
	case report.IsUnused && report.File != "":
		role = "not checked"
	}
	return el("div.bar.file-bar", el("strong.name.of-path", attr("title", report.File), el("bdi", cmp.Or(report.File, "No file is chosen"))), el("span.muted.grow", role),
		when(slices.Contains(p.Folder.Edited, report.File), button("quiet", host.RevertFile.With(report.File), label("Revert "+report.File), "Revert")))
}

func (p *page) folderProblems(answer query.Answer[protocol.FolderReport]) node {
	report := answer.Value
	total := report.Errors + report.Warnings + report.Notes
	return el("section.problems", label("Problems"),
		el("p.summary", attr("role", "status"), when(answer.Known && answer.Failure == "", folderSummary(report))),
		el("div.list",
			p.buildersStatus(report),
			el("ul", each(firstOf(report.Problems, p.limitFrom(fewProblems, "folder problems")), func(problem diag.Problem) node {
				return p.problem(problem, answer.Fresh && report.Pending == 0)
			})),
			p.showMoreThan(p.limitFrom(fewProblems, "folder problems"), "folder problems", len(report.Problems)),
			when(len(report.Problems) < total, el("p.muted.small.more", "Only "+number(len(report.Problems))+" problems are listed. Choose a file to see its problems."))))
}

// fewProblems keeps the list cheap to draw, which is done on every key.
const fewProblems = 30

func folderSummary(report protocol.FolderReport) node {
	counts := protocol.Report{Counts: report.Counts}
	line := summary(counts, 0)
	if report.Objects+report.Errors == 0 {
		line = el("span.row", el("span.mark", decorative), el("strong.grow", "The folder holds no object"))
	}
	if report.Pending > 0 {
		line = el("span.row", el("span.mark.pending", decorative),
			el("strong.grow", count(report.Pending, "unit")+" to go"+pick(report.Objects > 0, "; so far "+strings.Join(tallies(counts, 0), ", "), "")))
	}
	line.Children = append(line.Children, el("span.muted", pick(report.Silenced > 0, number(report.Silenced)+" silenced", "")))
	if report.Unfollowed > 0 && report.Pending == 0 {
		line.Children = append(line.Children, el("span.muted", number(report.Built)+" of "+count(report.Built+report.Unfollowed, "unit")+" checked"))
	}
	if report.IsReleaseOfFolder {
		line.Children = append(line.Children, el("span.muted", prose("on "+report.Release+", as `.kindscope.yaml` says")))
	}
	return line
}

// buildersStatus shows the download of Kustomize and Helm while a unit waits for them.
func (p *page) buildersStatus(report protocol.FolderReport) node {
	builders := p.Folder.Builders
	switch {
	case report.Pending == 0 || builders.State == host.Ready || builders.State == host.Waiting:
		return nil
	case builders.State == host.Failed:
		return callout("warning", el("p", "Kustomize and Helm didn't load ("+builders.Problem+"), so the overlays and charts aren't checked."),
			button("", host.RetryBuilders.With(), "Try again"))
	}
	return callout("note builders", el("p", "Loading Kustomize and Helm. They are then kept for offline use."),
		el("progress", attr("max", "100"), attrIf(builders.State != host.Starting, "value", strconv.Itoa(builders.Percent)), label("Kustomize and Helm")))
}
