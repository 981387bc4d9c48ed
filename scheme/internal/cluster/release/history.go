package release

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/kindscope/kindscope/internal/model/protocol"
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
	index, err := l.kindIndex()
	timeline := protocol.Timeline{Releases: index.Releases}
	for _, entry := range index.Kinds {
		if entry.Kind == kind.Kind {
			states := entry.states()
			timeline.Rows = append(timeline.Rows, protocol.TimelineRow{GVK: entry.GVK, States: states, Summary: Summarise(index.Releases, states)})
		}
	}
	if !slices.ContainsFunc(timeline.Rows, func(row protocol.TimelineRow) bool { return row.Group == kind.Group }) {
		timeline.Rows = nil
	}
	slices.SortStableFunc(timeline.Rows, func(a, b protocol.TimelineRow) int {
		return version.CompareKubeAwareVersionStrings(b.Version, a.Version)
	})
	return timeline, err
}

// Summarise describes in words how a version's state changes over some releases.
func Summarise(releases, states []string) string {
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
