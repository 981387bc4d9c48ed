package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// UpgradeRun is the report on an upgrade, with what it doesn't cover.
type UpgradeRun struct {
	protocol.UpgradeReport
	// Unread says what couldn't be read or built.
	Unread  []diag.Problem     `json:"problems,omitempty"`
	Skipped []protocol.Skipped `json:"skipped,omitempty"`
	Verbose bool               `json:"-"`
}

// Upgrade prints a run as text, as JSON or in one of CIFormats.
func Upgrade(t *terminal.Terminal, format, version string, run UpgradeRun) {
	switch format {
	case "text":
		upgradeText(t, run)
	case "json":
		t.JSON(run)
	default:
		problems := run.Unread
		for _, p := range slices.Concat(run.Breaks, run.Warnings, run.Stored) {
			if p.Release = p.Releases; p.Advice != "" {
				p.Message += "\nfix: " + p.Advice
			}
			problems = append(problems, p.Problem)
		}
		CI(format, t, version, problems)
	}
}

func upgradeText(t *terminal.Terminal, run UpgradeRun) {
	if Problems(t, run.Unread); run.Objects == 0 {
		return
	}
	printNewProblems(t, "What breaks", terminal.Red, run.Breaks, run.Verbose)
	printNewProblems(t, "New deprecations and warnings", terminal.Yellow, run.Warnings, run.Verbose)
	printNewProblems(t, "What is stored differently", terminal.Cyan, run.Stored, run.Verbose)
	Skipped(t, run.Skipped, run.Verbose, "; --render builds kustomizations and charts")
	style, outcome := terminal.Green, "nothing breaks"
	if len(run.Breaks) > 0 {
		style, outcome = terminal.Red, terminal.Count(len(run.Breaks), "new error")
	}
	t.Line("%s", t.Paint(style, fmt.Sprintf("From %s to %s: %s in %s.", run.Old, run.New, outcome, terminal.Count(run.Objects, "object"))))
	if old := run.Already; old.Errors+old.Warnings > 0 {
		t.Line("Existing problems on %s: %s and %s, which `kindscope validate` lists.", run.Old, terminal.Count(old.Errors, "error"), terminal.Count(old.Warnings, "warning"))
	}
	if run.Unchecked > 0 {
		t.Line("On %s, %s can't be checked.", run.New, terminal.Count(run.Unchecked, "object"))
	}
	if run.Doubt != "" {
		t.Line("%s", t.Paint(terminal.Dim, run.Doubt))
	}
}

// printNewProblems prints a problem once, with the places that have it. Every place of an error is listed.
func printNewProblems(t *terminal.Terminal, title string, style terminal.Style, problems []protocol.NewProblem, verbose bool) {
	const fewPlaces = 3
	if len(problems) == 0 {
		return
	}
	t.Line("%s", t.Paint(terminal.Bold, title))
	for _, alike := range protocol.Alike(problems) {
		first, shown := alike[0], alike
		text := first.Message
		if first.Path != "" {
			text = first.Kind + " " + first.Text()
		}
		t.Line("  %s %s %s", t.Paint(style, first.Releases+":"), text, t.Paint(terminal.Dim, coded(first.Problem)))
		if !first.IsError() && !verbose && len(alike) > fewPlaces+1 {
			shown = alike[:fewPlaces]
		}
		for _, p := range shown {
			t.Line("    %s  %s", place(p.File, p.Span), t.Paint(terminal.Dim, p.Name))
		}
		if len(shown) < len(alike) {
			t.Line("    and %d more, which --verbose lists", len(alike)-len(shown))
		}
		if first.Advice != "" {
			t.Line("    fix: %s", first.Advice)
		}
	}
	t.Line("")
}

// Gates lists first the gates that affect manifests.
func Gates(t *terminal.Terminal, list protocol.GateList) {
	var rows [][]string
	for _, gate := range list.Gates {
		fields := gate.Fields
		if len(fields) > 2 {
			fields = append(slices.Clone(fields[:2]), "…")
		}
		rows = append(rows, []string{gate.Name, gate.Stage, map[bool]string{true: "on", false: "off"}[gate.On], strings.Join(fields, ", ")})
	}
	t.Table("", []string{"GATE IN " + list.Release, "STAGE", "STATE", "FIELDS"}, []terminal.Style{terminal.Bold, terminal.Plain, terminal.Plain, terminal.Dim}, rows)
}
