package view

import (
	"cmp"
	"strconv"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

var finders = map[string]string{
	diag.ByKubectl:   "kubectl",
	diag.ByServer:    "the server",
	diag.BySchema:    "the schema",
	diag.ByKindscope: "Kindscope",
}

// problemList draws some problems outside the editor's own list. Its name is unique in the view.
func (p *page) problemList(name string, problems []diag.Problem, fresh bool) node {
	return el("div", el("ul.problem-list", each(firstOf(problems, p.limit(name)), func(problem diag.Problem) node { return p.problem(problem, fresh) })),
		p.showMore(name, len(problems)))
}

// problem draws one problem. Its fixes hold positions, so they are live only while the answer is fresh.
func (p *page) problem(problem diag.Problem, fresh bool) node {
	fixes := each(problem.Fixes, func(fix diag.Fix) node {
		return button(pick(fix.Safe, "fix", "fix suggested"), p.applying(problem.File, &fix, fresh), when(!fix.Safe, el("span.muted", "Suggestion: ")), prose(fix.Title))
	})
	finder := "From " + cmp.Or(finders[problem.By], "Kindscope") + pick(problem.Release == "", "", " of "+problem.Release)
	origin := el("span.muted.small", finder)
	if problem.Original != "" {
		origin = el("details.small", el("summary", finder+", in its own words"), el("pre", problem.Original))
	}
	return el("li.problem", class(string(problem.Severity)),
		button("jump", jumpTo(problem.File, problem.Span),
			el("span.severity", string(problem.Severity)), p.place(problem.File, problem.Span), el("span.path", problem.Path),
			el("span.code-name", string(problem.Code))),
		el("p", prose(problem.Message)),
		each(problem.Related, func(related diag.Related) node {
			return button("jump related", jumpTo(related.File, related.Span), p.place(related.File, related.Span), el("span", prose(related.Message)))
		}),
		el("div.after", fixes, origin))
}

func jumpTo(file string, span diag.Span) host.Call {
	return host.GoTo.With(protocol.Place{File: file, Line: span.Line, Column: span.Column}, false)
}

func (p *page) place(file string, span diag.Span) node {
	place := strconv.Itoa(span.Line) + ":" + strconv.Itoa(span.Column)
	if p.namesFiles || file == host.LiveFile {
		place = file + ":" + place
	}
	return el("span.place", place)
}

func (p *page) applying(file string, fix *diag.Fix, fresh bool) host.Call {
	if !fresh {
		return ""
	}
	return host.Fix.With(file, fix, p.Editor.Version)
}
