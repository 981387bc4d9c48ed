package view

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// mostFileTabs is how many files get a tab each, before a menu takes over.
const mostFileTabs = 5

func (p *page) inspect() node {
	var problems, details node
	if p.Editor.Empty && p.Editor.LiveEmpty {
		details = p.welcome()
	} else {
		report := query.AskEditor(p.answers, "", protocol.Review{Cursor: p.Editor.Cursor})
		if !report.Known && !p.Editor.Empty && p.route.Get("tab") == "" {
			p.detail() // Asked now, it is answered while the report is being drawn.
		}
		problems = p.problemPane(report)
		details = answered(report.Status, func() node { return p.details(report.Value) })
	}
	return el("div.split",
		el("h1.unseen", "Inspect"),
		el("section.pane.source", label("Editor"), p.fileBar(), el("kindscope-editor"), p.liveEditor(), p.storageNotes(), problems),
		el("section.pane.details", label("Details"), scrollable, details))
}

// storageNotes say where this tab differs from what is stored.
func (p *page) storageNotes() node {
	held, others := p.Editor.Held, p.Editor.OtherFiles
	return el("div.storage-notes.muted.small",
		when(len(held) > 0, el("p.unstored", prose("To protect Secrets, this is kept in this tab only: "+someOf(held)+". "),
			"It is discarded when you close the tab, unless you change that in ", el("a", href(route.To("sources", "")), "Sources"), ".")),
		when(others > 0, el("p", "Other tabs have stored "+count(others, "more file")+". ", button("link", host.OpenOtherFiles.With(), "Open "+pick(others == 1, "it", "them")+" here"))))
}

func (p *page) fileBar() node {
	files, active := p.Editor.Files, p.Editor.Cursor.File
	var chooser node
	if len(files) > mostFileTabs {
		chooser = el("div.files", menu(plainOptions(files...), label("File"), bound(active, host.ShowFile.With())))
	} else {
		chooser = el("div.files", each(files, func(name string) node {
			return button("file", host.ShowFile.With(name), attrIf(name == active, "aria-current", "true"), name)
		}))
	}
	return el("div.bar", chooser,
		when(!p.Editor.Empty || len(files) > 1, button("quiet", host.CloseFile.With(), label("Close "+active), "Close")),
		when(len(files) > 2, button("quiet", host.CloseAllFiles.With(), "Close all")),
		when(!p.Editor.Empty, button("quiet", host.OpenFile.With("manifest.yaml", "", ""), label("New file"), "New")),
		filePicker("Open files", host.ToEditor, false),
		filePicker("Open folder", host.ToRepository, true))
}

func (p *page) welcome() node {
	return el("div.welcome",
		el("h2", "What does Kubernetes make of this manifest?"),
		el("p.lead", "Paste one, and see which API each object goes to, whether a server would accept it, and what it would store. "+
			"Kubernetes' own code decides, in your browser. Nothing leaves it."),
		p.examples(),
		el("p.muted", "New to groups, versions and kinds? ", el("a", href(route.To("learn", "")), "Start with the lessons"), "."))
}

func (p *page) examples() node {
	examples := query.Ask(p.answers, "", host.Examples{})
	return answered(examples.Status, func() node {
		return el("div.cards", each(examples.Value, func(e protocol.Example) node {
			return button("card", host.OpenFile.With(e.File, e.Text, e.Address), el("strong", e.Title), el("span", prose(e.Summary)))
		}), exampleRepositoryCard())
	})
}

var inspectTabs = []option{
	{"", "Object"}, {"stored", "Stored"}, {"plan", "Plan"}, {"trace", "Trace"}, {"releases", "Releases"},
	{"convert", "Convert"}, {"clean", "Clean"}, {"references", "References"}, {"owners", "Owners"}, {"examples", "Examples"},
}

func (p *page) details(report protocol.Report) node {
	return el("div",
		when(report.Dump != "", callout("note",
			el("p", el("code", report.Dump), " describes a cluster's APIs. It is a dump, not a manifest."),
			button("primary", host.MoveToSources.With(report.Dump), "Load it as a source"))),
		when(len(report.Nearby) > 1, objectList(report)),
		p.objectTabs(inspectTabs, report.ReferenceWarnings),
		el("div.tab", p.inspectTab(report)))
}

// objectTabs are the tabs about an object, with the number of warnings on References.
func (p *page) objectTabs(options []option, warnings int) node {
	tabs := p.tabs("About the object", "tab", options)
	for i, o := range options {
		if link := tabs.Children[i]; o.value == "references" && warnings > 0 {
			link.Set("aria-label", o.text+", "+count(warnings, "warning"))
			link.Children = append(link.Children, badge("warning", number(warnings)))
		}
	}
	return tabs
}

func (p *page) inspectTab(report protocol.Report) node {
	tab := p.route.Get("tab")
	switch {
	case tab == "examples":
		return p.examples()
	case tab == "trace" && !report.IsBlank:
		return p.trace()
	case tab == "plan" && (report.Objects > 0 || !p.Editor.LiveEmpty):
		return p.plan()
	case tab == "references" && report.Objects+report.LiveObjects > 0:
		return p.referencesTab()
	case tab == "owners" && report.Objects+report.LiveObjects > 0:
		return p.ownersTab()
	case report.Objects == 0 && report.LiveObjects > 0:
		return el("p.muted", "The cluster holds "+count(report.LiveObjects, "object")+". See their ",
			el("a", href(p.route.With("tab", "references")), "references"), " and ", el("a", href(p.route.With("tab", "owners")), "owners"),
			", or paste a manifest to apply over them.")
	case report.Objects == 0:
		return el("div", el("p.muted", "There is no object here yet. One needs at least an ", el("code", "apiVersion"), " and a ",
			el("code", "kind"), ". These examples open as separate files:"), p.examples())
	case tab == "releases":
		return p.releasesTab()
	case report.Selected < 0:
		return el("p.muted", "There is no object at the cursor yet. One needs at least an ", el("code", "apiVersion"), " and a ", el("code", "kind"), ".")
	case tab == "stored":
		return p.stored()
	case tab == "convert":
		return p.convert()
	case tab == "clean":
		return p.clean()
	}
	return p.object()
}

func objectList(report protocol.Report) node {
	rows := make([]node, len(report.Nearby))
	for i, o := range report.Nearby {
		selected := report.First+i == report.Selected
		rows[i] = el("li", attrIf(selected, "data-reveal", "object "+strconv.Itoa(report.Selected)),
			button("", host.GoTo.With(protocol.Place{File: o.File, Line: o.Line, Column: 1}, false), attrIf(selected, "aria-current", "true"),
				verdictMark(cmp.Or(o.Verdict, protocol.Unchecked)),
				kindName(o.Kind), el("span.name.grow", o.Name), el("span.muted.small", o.File+":"+strconv.Itoa(o.Line))))
	}
	return el("div",
		el("ul.objects", label("Objects"), rows),
		when(len(rows) < report.Objects, el("p.muted.small", "Objects "+number(report.First+1)+" to "+number(report.First+len(rows))+
			" of "+number(report.Objects)+". The list follows the cursor.")))
}

func (p *page) problemPane(answer query.Answer[protocol.Report]) node {
	report := answer.Value
	total := report.Errors + report.Warnings + report.Notes
	return el("section.problems", label("Problems"), attr("data-checked", strconv.Itoa(report.Checked)),
		el("p.summary", attr("role", "status"), when(answer.Known && answer.Failure == "", summary(report, len(p.Editor.Withheld)))),
		el("div.list",
			each(p.Editor.Withheld, func(w host.Withheld) node {
				return callout("error", el("p", "On the document at ", el("code", w.File+":"+strconv.Itoa(w.Line)), ", "+w.Reason+
					". The engine was restarted, and skips that document until you edit it."))
			}),
			el("ul", each(firstOf(report.Problems, p.limit("problems")), func(problem diag.Problem) node {
				return p.problem(problem, answer.Fresh)
			})),
			p.showMore("problems", len(report.Problems)),
			when(len(report.Problems) < total, el("p.muted.small.more", "These are the "+number(len(report.Problems))+" problems nearest the cursor."))))
}

func tallies(report protocol.Report, withheld int) []string {
	tallies := []string{count(report.Objects, "object")}
	for _, tally := range []struct {
		n    int
		text string
	}{
		{report.Rejected, number(report.Rejected) + " rejected"},
		{report.Unchecked, number(report.Unchecked) + " unchecked"},
		{withheld, count(withheld, "document") + " left out"},
		{report.Errors, count(report.Errors, "error")},
		{report.Warnings, count(report.Warnings, "warning")},
		{report.Notes, count(report.Notes, "note")},
	} {
		if tally.n > 0 {
			tallies = append(tallies, tally.text)
		}
	}
	if len(tallies) == 1 {
		tallies = append(tallies, "no problems")
	}
	if report.Objects == 0 && report.LiveObjects > 0 {
		tallies[0] = count(report.LiveObjects, "live object")
	}
	return tallies
}

func summary(report protocol.Report, withheld int) node {
	tone := pick(report.Errors > 0, protocol.Rejected, pick(report.Objects > report.Unchecked && withheld == 0, protocol.Accepted, protocol.Unchecked))
	return el("span.row", el("span.mark", class(tone), decorative), el("strong.grow", strings.Join(tallies(report, withheld), ", ")),
		when(report.SchemaOnly, el("span.muted", "checked against schemas only")))
}
