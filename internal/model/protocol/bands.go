package protocol

import "strings"

// Band is a run of releases, by their indexes in a Timeline, in which a version is at one stage.
type Band struct {
	// Stage is "alpha", "beta", "stable", "deprecated" or "removed".
	Stage       string
	First, Last int
}

// Bands divides a version's life into its stages. The releases before it have none.
func (row TimelineRow) Bands() (bands []Band) {
	for i, state := range row.States {
		stage, last := row.stage(state), len(bands)-1
		switch {
		case state == "" && last < 0:
		case last >= 0 && bands[last].Stage == stage:
			bands[last].Last = i
		default:
			bands = append(bands, Band{Stage: stage, First: i, Last: i})
		}
	}
	return bands
}

func (row TimelineRow) stage(state string) string {
	switch {
	case state == "":
		return Removed
	case state == Deprecated:
		return Deprecated
	case strings.Contains(row.Version, "alpha"):
		return "alpha"
	case strings.Contains(row.Version, "beta"):
		return "beta"
	}
	return "stable"
}
