package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

const (
	folderFilter = "folder filter"
	newFileKey   = "new file"
	// fewUnits is how many are listed at first.
	fewUnits = 30
)

// treeKey names the set of the rows that were folded or unfolded.
func (p *page) treeKey() string { return "rows of " + p.Folder.Name }

// folderPane lists the units and the files.
func (p *page) folderPane(report protocol.FolderReport, status query.Status) node {
	return el("section.pane.folder", label("Folder"),
		el("div.bar", el("strong.name.grow", attr("title", p.Folder.Name), p.Folder.Name),
			filePicker("Open", host.ToRepository, true), button("quiet", host.CloseFolder.With(), label("Close "+p.Folder.Name), "Close")),
		el("nav", label("Units and files"), attr("data-stops", "true"),
			el("div.tree-filter", textBox("Filter by path", label("Filter by path"), attr("data-stop", "true"), p.scratch(folderFilter, ""))),
			answered(status, func() node {
				return el("div.lists",
					el("h2", "Units"),
					el("div.units", attr("data-scrolls", "true"),
						el("ul.bare", label("Units"), each(report.Units, func(unit protocol.UnitRow) node { return p.unitRow(unit, unit.Name == report.Unit) })),
						when(report.UnitCount == 0, el("p.muted", "None.")),
						p.showMoreThan(len(report.Units), "units", report.UnitCount)),
					el("h2", "Files"),
					el("div.file-tree", attr("data-scrolls", "true"),
						el("ul.bare", label("Files"), each(report.Tree, func(row protocol.FileRow) node { return p.fileRow(row, report.File) })),
						when(len(report.Tree) == 0, el("p.muted", "None."))))
			})),
		el("form.new-file", onSubmit(host.AddFile.With(newFileKey)),
			textBox("Path of a new file", label("Path of a new file"), p.scratch(newFileKey, "")), el("button", attr("type", "submit"), "Add")))
}

func rowStop(isCurrent bool) []attribute {
	return []attribute{attr("data-stop", "true"), attrIf(!isCurrent, "tabindex", "-1"), attrIf(isCurrent, "aria-current", "true")}
}

func verdictMark(verdict string) node {
	return el("span.mark", class(cmp.Or(verdict, "pending")), attr("role", "img"), label(cmp.Or(verdict, "not built yet")))
}

func (p *page) unitRow(unit protocol.UnitRow, isCurrent bool) node {
	return el("li", el("a", p.linkToUnit(unit.Name), attr("title", strings.TrimSpace(unit.Builder+" "+unit.Label)), rowStop(isCurrent),
		attrIf(isCurrent, "data-in-view", unit.Name), verdictMark(unit.Verdict), el("span.label.of-path", el("bdi", unitLabel(unit, p.Folder.Name))), when(unitSorts[unit.Builder] != "", el("span.muted.small", unitSorts[unit.Builder]))))
}

// unitSorts label the types of unit, since units of different types often have the same name.
var unitSorts = map[string]string{protocol.OfHelm: "chart", "HelmRelease": "release", "ApplicationSet": "set"}

func (p *page) linkToUnit(name string) attribute {
	return href(p.route.With("unit", name).With("file", "").With("object", ""))
}

// unitLabel calls the unit at the top of a folder by the folder's name.
func unitLabel(unit protocol.UnitRow, folder string) string {
	return pick(unit.Label == ".", folder, unit.Label)
}

func (p *page) fileRow(row protocol.FileRow, current string) node {
	isEdited := slices.Contains(p.Folder.Edited, row.Path)
	content := []node{el("span.label", classIf(row.Depth == 0 && strings.Contains(row.Label, "/"), "of-path"),
		el("bdi", classIf(isEdited, "edited"), row.Label), when(isEdited, el("span.unseen", ", edited")))}
	if !row.Open && row.Errors > 0 {
		content = append(content, el("span.badge.rejected", number(row.Errors), el("span.unseen", pick(row.Errors == 1, " error", " errors"))))
	}
	if !row.Open && row.Warnings > 0 {
		content = append(content, el("span.badge.warning", number(row.Warnings), el("span.unseen", pick(row.Warnings == 1, " warning", " warnings"))))
	}
	var entry node
	switch {
	case row.Path == "" && row.Toggle == "":
		entry = el("span.muted", content)
	case row.Path == "":
		entry = button("link", host.Toggle.With(p.treeKey(), row.Toggle), rowStop(false), content)
	case row.Toggle != "":
		entry = button("disclosure", host.Toggle.With(p.treeKey(), row.Toggle), expanded(row.Open), rowStop(false), content)
	default:
		entry = el("a", href(p.route.With("file", row.Path).With("object", "")), attr("title", row.Path), classIf(row.Unused, "muted"),
			rowStop(row.Path == current), attrIf(row.Path == current, "data-in-view", row.Path), content)
	}
	return el("li", indent(row.Depth), entry)
}
