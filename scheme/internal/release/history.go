package release

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/openapi"
)

// Serves reports whether a default server of the release serves a kind.
func (r *Release) Serves(kind protocol.GVK) bool {
	for _, resource := range r.Discovery.Lists[kind.APIVersion()] {
		if resource.Kind == kind.Kind && !strings.Contains(resource.Name, "/") {
			return true
		}
	}
	return false
}

// versionsOf lists the GVKs under which a kind's name is served, in kubectl's priority order.
func (r *Release) versionsOf(kind string) []protocol.GVK {
	all := []protocol.GVK{{Version: "v1", Kind: kind}}
	for _, group := range r.Discovery.Groups {
		all = append(all, protocol.GVK{Group: group.Name, Version: group.PreferredVersion.Version, Kind: kind})
		for _, v := range group.Versions {
			if v.Version != group.PreferredVersion.Version {
				all = append(all, protocol.GVK{Group: group.Name, Version: v.Version, Kind: kind})
			}
		}
	}
	return slices.DeleteFunc(all, func(gvk protocol.GVK) bool { return !r.Serves(gvk) })
}

// Serving names the releases that serve a kind.
func (l *Library) Serving(kind protocol.GVK) ([]string, error) {
	releases, err := l.All(false)
	var names []string
	for _, release := range releases {
		if release.Serves(kind) {
			names = append(names, release.Name)
		}
	}
	return names, err
}

// Having names the releases that serve a kind, and those of them in which it has a field.
func (l *Library) Having(kind protocol.GVK, field func(root *openapi.Schema) bool) (serving, having []string, err error) {
	releases, err := l.All(true)
	for _, release := range releases {
		if !release.Serves(kind) {
			continue
		}
		// All has read the schemas, and a kind without a readable one has no fields.
		schemas, _ := release.Schemas()
		root, _ := schemas.Kind(kind)
		if serving = append(serving, release.Name); root != nil && field(root) {
			having = append(having, release.Name)
		}
	}
	return serving, having, err
}

// Ranges writes releases as "1.20–1.24, 1.29".
func Ranges(names []string) string {
	var ranges []string
	for start := 0; start < len(names); {
		end := start
		for end+1 < len(names) && Number(names[end+1]) == Number(names[end])+1 {
			end++
		}
		if text := names[start]; end > start {
			ranges = append(ranges, text+"–"+names[end])
		} else {
			ranges = append(ranges, text)
		}
		start = end + 1
	}
	return strings.Join(ranges, ", ")
}

// Timeline follows a built-in kind through its versions, and through groups where it moved.
func (l *Library) Timeline(kind protocol.GVK) (protocol.Timeline, error) {
	releases, err := l.All(false)
	var timeline protocol.Timeline
	var versions []protocol.GVK
	for _, release := range releases {
		timeline.Releases = append(timeline.Releases, release.Name)
		for _, gvk := range release.versionsOf(kind.Kind) {
			if !slices.Contains(versions, gvk) {
				versions = append(versions, gvk)
			}
		}
	}
	if !slices.ContainsFunc(versions, func(gvk protocol.GVK) bool { return gvk.Group == kind.Group }) {
		return timeline, err
	}
	slices.SortStableFunc(versions, func(a, b protocol.GVK) int { return version.CompareKubeAwareVersionStrings(b.Version, a.Version) })
	for _, gvk := range versions {
		row := protocol.TimelineRow{GVK: gvk}
		for _, release := range releases {
			row.States = append(row.States, release.state(gvk))
		}
		row.Summary = summarise(timeline.Releases, row.States)
		timeline.Rows = append(timeline.Rows, row)
	}
	return timeline, err
}

func (r *Release) state(kind protocol.GVK) string {
	switch {
	case !r.Serves(kind):
		return ""
	case r.Warnings[kind.String()] != "":
		return protocol.Deprecated
	case r.versionsOf(kind.Kind)[0] == kind:
		return protocol.Preferred
	}
	return protocol.Served
}

func summarise(releases, states []string) string {
	var events []string
	previous := ""
	for i, state := range states {
		when := "in " + releases[i]
		switch {
		case state == previous:
		case i == 0:
			events = append(events, "already "+state+" "+when)
		case state == "":
			events = append(events, "removed "+when)
		case previous == "" && state == protocol.Served:
			events = append(events, "introduced "+when)
		case previous == "":
			events = append(events, fmt.Sprintf("introduced and %s %s", state, when))
		case state == protocol.Served:
			events = append(events, fmt.Sprintf("no longer %s %s", previous, when))
		default:
			events = append(events, state+" "+when)
		}
		previous = state
	}
	return strings.Join(events, ", ")
}
