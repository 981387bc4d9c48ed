package view

import (
	"strconv"

	"github.com/kindscope/kindscope/app/internal/host"
)

// loading shows how far the engine is. Until it can tell, the bar is indeterminate.
func (p *page) loading() node {
	work := p.Loading
	if p.Folder.Opening != "" {
		work = host.Loading{Source: p.Folder.Opening}
	}
	if work.Source == "" && !work.Checking {
		return nil
	}
	what := "Checking " + pick(p.route.View == "repository", "the folder", "the editor's text")
	if !work.Checking {
		what = "Reading `" + work.Source + "`"
	}
	return el("div.notice.pending", el("p", prose(what+"…")),
		el("progress", label("Progress"), attr("max", "100"), attrIf(work.Percent > 0, "value", strconv.Itoa(work.Percent))))
}
