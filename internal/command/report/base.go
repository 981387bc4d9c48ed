package report

import (
	"fmt"
	"strings"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Base is the revision that a run is compared with.
type Base struct {
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
}

func (b Base) shortCommit() string { return fmt.Sprintf("%.7s", b.Commit) }

// comparedWith is the summary's sentence about the revision, or "".
func (t Tally) comparedWith() string {
	if t.Base == nil {
		return ""
	}
	text := fmt.Sprintf("Compared with %s (%s).%s", t.Base.Ref, t.Base.shortCommit(), skippedParts(t.Input.SinceBase))
	if old := t.Input.OldProblems; old > 0 {
		text += fmt.Sprintf(" Left out %s that the revision already had.", terminal.Count(old, "problem"))
	}
	return text
}

// skippedParts has no text of the user's. It starts with a space, unless it is "".
func skippedParts(c protocol.SinceBase) (text string) {
	var unchanged []string
	if c.UnchangedUnits > 0 {
		unchanged = append(unchanged, terminal.Count(c.UnchangedUnits, "unchanged unit"))
	}
	if c.UnchangedFiles > 0 {
		unchanged = append(unchanged, terminal.Count(c.UnchangedFiles, "unchanged file"))
	}
	if len(unchanged) > 0 {
		text = " Skipped " + strings.Join(unchanged, " and ") + "."
	}
	if c.Unapplied > 0 {
		text += fmt.Sprintf(" Skipped %s of the input that Flux or Argo CD no longer applies.", terminal.Count(c.Unapplied, "part"))
	}
	return text
}
