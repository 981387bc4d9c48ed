package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// TestOptions are what a report of a CRD's tests knows of the run.
type TestOptions struct {
	Options
	// FailOnNote makes an untested rule a failure.
	FailOnNote bool
	// Verbose lists the cases that pass.
	Verbose bool
}

// Tests prints the results of a CRD's tests as "text", "json" or one of CIFormats.
func Tests(format string, out *terminal.Terminal, tested protocol.Tested, options TestOptions) {
	switch format {
	case "text":
		testsAsText(out, tested, options.Verbose)
	case "json":
		testsAsJSON(out, tested)
	case "junit":
		testsAsJUnit(out, tested, options)
	default:
		var problems []diag.Problem
		for _, c := range tested.Cases {
			problems = append(problems, inOneText(c)...)
		}
		CI(format, out, options.Version, slices.Concat(tested.Problems, problems, tested.Untested))
		if format == "github" {
			testSummary(out, tested)
		}
	}
}

var signs = map[string]string{protocol.Added: "+ ", protocol.Removed: "- ", "": "  "}

const differenceLegend = "- expected, + stored"

// inOneText has a case's name and its differences in the messages of its problems.
func inOneText(c protocol.TestCase) (problems []diag.Problem) {
	for _, problem := range c.Problems {
		if problem.Message = fmt.Sprintf("%q: %s", c.Name, problem.Message); problem.Difference != nil {
			problem.Message += "\n" + differenceLegend
		}
		for _, line := range problem.Difference {
			problem.Message += "\n" + signs[line.Change] + terminal.Safe(line.Text)
		}
		problems = append(problems, problem.Problem)
	}
	return problems
}

func testsAsText(t *terminal.Terminal, tested protocol.Tested, verbose bool) {
	for _, note := range tested.Untested {
		note.Excerpt = ""
		Problem(t, note)
	}
	for _, c := range tested.Cases {
		if len(c.Problems) > 0 || verbose && c.Result == protocol.CasePassed {
			style := map[string]terminal.Style{protocol.CasePassed: terminal.Green, protocol.CaseFailed: terminal.Red, protocol.CaseSkipped: terminal.Yellow}[c.Result]
			t.Line("%s %s  %s", t.Paint(style, c.Result+":"), t.Paint(terminal.Bold, c.Name), t.Paint(terminal.Dim, fmt.Sprintf("%s:%d", c.File, c.Line)))
		}
		for _, problem := range c.Problems {
			caseProblem(t, problem)
		}
	}
	Problems(t, tested.Problems)
	testSummary(t, tested)
}

// caseProblem doesn't shorten the server's error, since a case has to quote it.
func caseProblem(t *terminal.Terminal, problem protocol.CaseProblem) {
	refusal := problem.Original
	problem.Original = ""
	if Problem(t, problem.Problem); refusal != "" {
		t.Block("      = ", terminal.Plain, problem.By+": "+refusal)
	}
	if problem.Difference != nil {
		t.Line("      %s", t.Paint(terminal.Dim, "= "+differenceLegend))
	}
	for _, line := range problem.Difference {
		style := map[string]terminal.Style{protocol.Added: terminal.Green, protocol.Removed: terminal.Red, "": terminal.Plain}[line.Change]
		t.Line("        %s", t.Paint(style, signs[line.Change]+line.Text))
	}
	t.Line("")
}

func countResults(cases []protocol.TestCase) map[string]int {
	counts := map[string]int{protocol.CasePassed: 0, protocol.CaseFailed: 0, protocol.CaseSkipped: 0}
	for _, c := range cases {
		counts[c.Result]++
	}
	return counts
}

func testSummary(t *terminal.Terminal, tested protocol.Tested) {
	var crds []string
	for _, alike := range protocol.Runs(tested.Cases, func(c protocol.TestCase) string { return c.File + "\x00" + c.Reason }) {
		if first := alike[0]; first.Reason != "" {
			t.Line("%s %s", t.Paint(terminal.Yellow, "skipped:"), first.File+": "+first.Reason)
		}
	}
	for _, c := range tested.Cases {
		crds = append(crds, c.CRDFiles...)
	}
	switch crds = slices.Compact(slices.Sorted(slices.Values(crds))); {
	case len(crds) > 3:
		t.Line("Tested %s on Kubernetes %s.", terminal.Count(len(crds), "CRD file"), tested.Release)
	case len(crds) > 0:
		t.Line("Tested %s on Kubernetes %s.", strings.Join(crds, ", "), tested.Release)
	}
	if reworded := slices.DeleteFunc(slices.Clone(tested.Cases), func(c protocol.TestCase) bool { return c.WordedAs == "" }); len(reworded) > 0 {
		t.Line("In %s, the expected error uses another release's wording; for example, that of %s at %s:%d.",
			terminal.Count(len(reworded), "case"), reworded[0].WordedAs, reworded[0].File, reworded[0].Line)
	}
	if tested.Rules > 0 {
		t.Line("CEL rules covered by a case that makes them fail: %d of %d.", tested.FailedRules, tested.Rules)
	}
	counts, others := countResults(tested.Cases), ""
	if errors := len(diag.Errors(tested.Problems)); errors > 0 {
		others = "; " + terminal.Count(errors, "other error")
	}
	t.Line("%s in %s: %d passed, %d failed, %d skipped%s.", terminal.Count(len(tested.Cases), "case"), terminal.Count(tested.Files, "file"),
		counts[protocol.CasePassed], counts[protocol.CaseFailed], counts[protocol.CaseSkipped], others)
}

func testsAsJSON(t *terminal.Terminal, tested protocol.Tested) {
	type jsonCaseProblem struct {
		jsonProblem
		Difference []protocol.DiffLine `json:"difference,omitempty"`
	}
	type jsonCase struct {
		protocol.TestCase
		Problems []jsonCaseProblem `json:"problems"`
	}
	cases := []jsonCase{}
	for _, c := range tested.Cases {
		printed := jsonCase{c, []jsonCaseProblem{}}
		for _, problem := range c.Problems {
			printed.Problems = append(printed.Problems, jsonCaseProblem{JSONProblems([]diag.Problem{problem.Problem})[0], problem.Difference})
		}
		cases = append(cases, printed)
	}
	summary := countResults(tested.Cases)
	summary["files"], summary["cases"], summary["rules"], summary["failedRules"] = tested.Files, len(cases), tested.Rules, tested.FailedRules
	t.JSON(object{"release": tested.Release, "cases": cases, "problems": JSONProblems(tested.Problems), "untestedRules": JSONProblems(tested.Untested), "summary": summary})
}

func testsAsJUnit(t *terminal.Terminal, tested protocol.Tested, options TestOptions) {
	r := &junitReport{Terminal: t, failOnWarning: options.FailOnWarning, seen: map[string]int{}}
	r.Add(protocol.Result{Problems: tested.Problems})
	for _, c := range tested.Cases {
		one := junitCase{Name: c.Name + " in " + c.File, Class: terminal.Safe(c.Suite + " " + c.On), File: c.File, Line: c.Line}
		if c.Result == protocol.CaseSkipped {
			one.Skipped = &junitMessage{Message: terminal.Safe(c.Reason)}
		}
		r.addCase(one, inOneText(c))
	}
	// An untested rule mustn't count as a passed case.
	for _, note := range tested.Untested {
		if options.FailOnNote {
			note.Severity = diag.Error
		}
		one := junitCase{Name: fmt.Sprintf("%s:%d", note.File, note.Line), Class: "CEL rule", File: note.File, Line: note.Line, Skipped: &junitMessage{Message: terminal.Safe(note.Message)}}
		r.addCase(one, []diag.Problem{note})
	}
	r.Finish(Tally{})
}
