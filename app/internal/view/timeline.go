package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (p *page) timeline(gvk protocol.GVK) node {
	answer := query.Ask(p.answers, gvk.Link(), protocol.History{Side: p.side(), GVK: gvk})
	timeline := answer.Value
	return el("section.history", el("h2", "History", el("span.note", timeline.Project)), answered(answer.Status, func() node {
		if len(timeline.Rows) == 0 || len(timeline.Releases) == 0 {
			return el("p.muted", "No release of Kubernetes has this kind built in.")
		}
		return el("figure.picture.bands", bandChart(gvk.Kind, timeline, pick(timeline.Project == "", p.overview.Value.Release, timeline.InUse)),
			el("figcaption", el("ul.bare.small", each(timeline.Rows, func(row protocol.TimelineRow) node {
				return el("li", el("a.plain", href(kindRoute(row.GVK)), groupVersion(row.GVK)), " ", el("span.muted", prose(row.Summary)))
			}))))
	}))
}

const (
	chartWidth = 360
	axisHeight = 20
	rowHeight  = 42
	bandHeight = 18
)

// tick shortens a project's version to its first two numbers, and a ref without any to its start.
func tick(version string) string {
	numbers := strings.SplitN(version[max(0, strings.IndexAny(version, "0123456789")):], ".", 3)
	return shorten(strings.Join(firstOf(numbers, 2), "."), 7)
}

// bandChart has a row for each version, a column for each release, and a mark at the release in use.
func bandChart(kind string, timeline protocol.Timeline, inUse string) node {
	releases := timeline.Releases
	left := func(release int) int { return release * chartWidth / len(releases) }
	height := axisHeight + len(timeline.Rows)*rowHeight
	var axis, rows []node
	if now := slices.Index(releases, inUse); now >= 0 {
		axis = append(axis, rectangle(host.Box{X: left(now), Y: axisHeight - 4, Width: left(now+1) - left(now), Height: height - axisHeight + 4}, part("now")))
	}
	for i := len(releases) - 1; i >= 0; i -= 1 + len(releases)/8 {
		axis = append(axis, el("text", part("tick"), at(min(max((left(i)+left(i+1))/2, 13), chartWidth-13), 11), tick(releases[i])))
	}
	first := true
	for i, row := range timeline.Rows {
		top := axisHeight + i*rowHeight
		rows = append(rows, el("text", part("row"), decorative, at(0, top+12), row.APIVersion()))
		for _, band := range row.Bands() {
			box := host.Box{X: left(band.First), Y: top + 17, Width: left(band.Last+1) - left(band.First) - 1, Height: bandHeight}
			span := releases[band.First] + pick(band.First == band.Last, "", " to "+releases[band.Last])
			spoken := row.APIVersion() + ": " + band.Stage + ", " + span
			rows = append(rows, el("a", part("band"), attr("data-stage", band.Stage), href(kindRoute(row.GVK)), pictureStop(first),
				el("title", spoken), rectangle(box, attr("rx", "4")),
				when(widthOf(band.Stage, noteType) < box.Width-6, el("text", at(box.X+5, box.Y+13), band.Stage))))
			first = false
		}
	}
	return canvas("Versions of "+kind+" in "+strconv.Itoa(len(releases))+pick(timeline.Project == "", " releases", " versions of "+timeline.Project), chartWidth, height, el("g", decorative, axis), rows)
}
