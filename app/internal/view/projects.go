package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// projectsLayout is Browse's layout that lists only the projects, and the start of a project's address.
const projectsLayout = "projects"

// LicencePath is where a site has the text of a project's licence.
func LicencePath(project string) string { return "projects/" + project + "/licence.txt" }

func projectRoute(name, version string) route.Route {
	return route.To("browse", projectsLayout+"/"+name).With("version", version)
}

func projectRouteOf(ref string) route.Route {
	name, version, _ := strings.Cut(ref, "@")
	return projectRoute(name, version)
}

// projectOf distinguishes a project's address from a kind's, which has three parts.
func projectOf(address route.Route) (name string, isProject bool) {
	name, isProject = strings.CutPrefix(address.Subject, projectsLayout+"/")
	return name, isProject && !strings.Contains(name, "/")
}

var allProjects = route.To("browse", "").With("as", projectsLayout)

// offered lists the site's projects. It doesn't ask the engine if the site has no packs.
func (p *page) offered(filter string) query.Answer[protocol.Projects] {
	if p.Kept.Offered == 0 {
		return query.Answer[protocol.Projects]{Status: query.Status{Known: true, Fresh: true}}
	}
	return query.Ask(p.answers, pick(filter == "", "", "filtered"), protocol.ListProjects{Filter: filter})
}

// offeredByTitle is the order of a menu.
func (p *page) offeredByTitle() []protocol.ProjectRow {
	projects := slices.Clone(p.offered("").Value.Projects)
	slices.SortFunc(projects, func(a, b protocol.ProjectRow) int {
		return strings.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title))
	})
	return projects
}

func categoryTitle(category string) string {
	words := strings.ReplaceAll(category, "-", " ")
	return cmp.Or(map[string]string{"batch-and-ml": "Batch and machine learning", "from-git": "From Git"}[category], strings.ToUpper(words[:min(1, len(words))])+words[min(1, len(words)):])
}

// projectsSection follows the cluster's own kinds.
func projectsSection(offered protocol.Projects) node {
	return when(len(offered.Projects) > 0, el("section.offered",
		el("h2", attr("id", projectsLayout), "Projects"),
		el("p.muted", "Their kinds aren't part of the cluster above. You can read them, and manifests are checked against them."),
		categories(offered.Projects, "h3")))
}

func categories(projects []protocol.ProjectRow, headingTag string) node {
	byCategory := protocol.Runs(projects, func(row protocol.ProjectRow) string { return row.Category })
	return el("div.categories", each(byCategory, func(rows []protocol.ProjectRow) node {
		return el("section", el(headingTag, categoryTitle(rows[0].Category)), el("ul.projects", each(rows, projectCard)))
	}))
}

func projectCard(row protocol.ProjectRow) node {
	const mostKinds = 6
	return el("li", el("a", href(projectRoute(row.Name, "")), row.Title),
		el("p.muted.small", row.Version+" · "+count(row.Kinds, "kind")+" · "+row.Licence),
		when(len(row.Matches) > 0, el("p.words", each(firstOf(row.Matches, mostKinds), func(kind protocol.GVK) node {
			return el("a.name.kind", href(kindRoute(kind).With(packParam, row.Ref())), kind.Kind)
		}), when(len(row.Matches) > mostKinds, el("span.muted.small", "and "+number(len(row.Matches)-mostKinds)+" more")))))
}

func (p *page) projectList(filter string) node {
	answer := p.offered(filter)
	return answered(answer.Status, func() node {
		if answer.Value.Total == 0 {
			return el("div", el("p", "This site has no projects. To get the whole catalog, run:"), codeBlock("Command", "kindscope packs add --all --all-versions && kindscope serve"))
		}
		return el("div", el("p.muted.small", attr("role", "status"), number(len(answer.Value.Projects))+" of "+count(answer.Value.Total, "project")),
			when(len(answer.Value.Projects) == 0, nothingMatches(filter)), categories(answer.Value.Projects, "h2"))
	})
}

// onlyProjects is Browse on a site that lists nothing else. A single project needs no list.
func (p *page) onlyProjects() node {
	if projects := p.offered("").Value.Projects; len(projects) == 1 {
		return p.project(projects[0].Name)
	}
	return el("div.column", heading("Browse", "The projects of this site, with their kinds and versions."),
		el("div.row.filters", textBox("Filter by project or kind", class("grow"), label("Filter"), startHere, p.param("q", ""))),
		p.projectList(p.route.Get("q")))
}

func (p *page) project(name string) node {
	answer := query.Ask(p.answers, name, protocol.Project{Name: name, Version: p.route.Get("version")})
	project := answer.Value
	return el("div.column.project",
		el("nav.crumbs", label("Breadcrumbs"), el("a", href(route.To("browse", "")), "Browse"), " / ", el("a", href(allProjects), "Projects"),
			pick(project.Category == "", "", " / "+categoryTitle(project.Category))),
		el("h1", cmp.Or(project.Title, name)),
		answered(answer.Status, func() node {
			return el("div", p.projectFacts(project),
				when(len(project.Rivals) > 0, callout("note", el("p", "Some of these kinds are also declared by ",
					each(project.Rivals, func(rival string) node {
						return el("span", pick(rival == project.Rivals[0], "", ", "), el("a", href(projectRoute(rival, "")), rival))
					}),
					". Manifests are checked against the project whose name sorts first, unless you choose a version of the other."))),
				el("div.halves",
					el("section", el("h2", count(project.Kinds, "kind")+" in "+project.Version), projectKinds(project.Resources, project.Ref())),
					el("section", el("h2", "What changed"), el("ol.bare.changelog", each(project.History, func(version protocol.ProjectVersion) node {
						return projectVersion(project, version)
					})))))
		}),
		when(answer.Failure != "" && p.route.Get("version") != "", el("p", el("a", href(projectRoute(name, "")), "Show the version in use"))))
}

func (p *page) projectFacts(project protocol.ProjectPage) node {
	var versions []option
	for _, version := range project.History {
		if version.IsAvailable {
			versions = append(versions, option{version.Version, version.Version})
		}
	}
	root, picker := "", p.paramMenu("version", project.Version, versions, label("Version"))
	if p.plain != nil {
		root, picker = p.plain.Root, el("span.name", project.Version)
	}
	_, repository, _ := strings.Cut(project.Website, "://")
	return el("div",
		el("dl.parts.names",
			term("Version", picker), term("Date", project.Date), term("Commit", el("span.name", attr("title", project.Commit), project.Commit[:min(12, len(project.Commit))])),
			term("Licence", el("a", attr("href", root+LicencePath(project.Name)), project.Licence)),
			when(repository != "", term("Repository", el("a", attr("href", project.Website), attr("rel", "noreferrer"), attr("target", "_blank"), repository))),
			term("Pack", el("code", project.Ref()))),
		when(p.plain == nil, el("p.row",
			p.inUseOrButton(project.IsInUse, project.Ref(), project.Rivals),
			el("label.check", el("input", attr("type", "checkbox"), p.keeps(project.Name)), "Keep it for offline use"))))
}

// projectKinds relies on the page's order, which keeps the kinds of a group, and the versions of a kind, together.
func projectKinds(resources []protocol.Resource, ref string) node {
	var rows []node
	var group string
	for _, versions := range protocol.Runs(resources, protocol.Resource.Qualified) {
		first := versions[0]
		if first.Group != group {
			group, rows = first.Group, append(rows, el("li.group-label", groupName(first.Group)))
		}
		link := func(r protocol.Resource) attribute { return href(kindRoute(r.GVK).With(packParam, ref)) }
		rows = append(rows, el("li", el("span.grow", el("a.name.kind", link(first), first.Kind), el("span.name.note", strings.Join(first.ShortNames, " "))),
			el("span.words", each(versions, func(r protocol.Resource) node {
				return el("a.plain", link(r), label(r.Kind+" "+r.Version), versionName(r.Version), when(r.Deprecation != "", badge("warning", "deprecated")))
			}))))
	}
	return el("ul.bare.project-kinds", rows)
}

func projectVersion(project protocol.ProjectPage, version protocol.ProjectVersion) node {
	const mostShown = 6
	name := el("strong", version.Version)
	if version.IsAvailable && version.Version != project.Version {
		name = el("a", href(projectRoute(project.Name, version.Version)), name)
	}
	line := func(tone string) func(string) node {
		return func(text string) node { return el("li", class(tone), prose(text)) }
	}
	lines := slices.Concat(each(version.Removals, line("removal")), each(version.Changes, line("")))
	isOldest := version.Version == project.History[len(project.History)-1].Version
	return el("li", attrIf(version.Version == project.Version, "aria-current", "true"),
		el("p.row", name, el("span.muted.small.grow", version.Date+pick(version.IsAvailable, "", ", not on this site")),
			when(version.Previous != "", el("a.small", href(comparePacks(project.Name+"@"+version.Previous, project.Name+"@"+version.Version)), "Compare with "+version.Previous))),
		when(len(lines) == 0, el("p.muted.small", pick(isOldest, "The oldest version in the catalog.", "No kind or field is added or removed."))),
		when(len(lines) > 0, el("ul.small", firstOf(lines, mostShown))),
		when(len(lines) > mostShown, el("details.small", el("summary", count(len(lines)-mostShown, "more change")), el("ul", lines[min(mostShown, len(lines)):]))))
}
