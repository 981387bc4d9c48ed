package upgrade

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

// Report says what is new at any stop after the first. The stops' checkers must store.
func Report(ctx context.Context, way Way) (protocol.UpgradeReport, error) {
	last := len(way.Stops) - 1
	report := protocol.UpgradeReport{
		Old: way.Stops[0].Name, New: way.Stops[last].Name,
		Breaks: []protocol.NewProblem{}, Warnings: []protocol.NewProblem{}, Stored: []protocol.NewProblem{},
	}
	w, err := newWalker(ctx, way, func(*emulation.Difference) bool { return true })
	if err != nil {
		return report, err
	}
	w.followsMentions = true
	type outcome struct {
		old, latest *verdict.Result
		added       []protocol.NewProblem
	}
	var skipper workspace.Skipper
	// Overlays of one base have its problems in common.
	isListed := map[diag.Related]bool{}
	err = each(ctx, way, func(doc workspace.Placed) (outcome, error) {
		j, err := w.followStored(doc)
		if err != nil {
			return outcome{}, err
		}
		return outcome{j.results[0], j.results[last], w.newProblems(j)}, nil
	}, func(doc workspace.Placed, o outcome) {
		if skips(&skipper, doc, o.old) {
			return
		}
		countAlready(&report, o.old, o.latest)
		for _, problem := range o.added {
			key := diag.Related{File: problem.File, Span: problem.Span, Message: problem.Text()}
			if isListed[key] {
				continue
			}
			isListed[key] = true
			section := &report.Warnings
			if problem.IsError() {
				section = &report.Breaks
			} else if problem.Code == diag.StoredDifferently {
				section = &report.Stored
			}
			*section = append(*section, problem)
		}
	})
	report.Reading = way.Input.Reading(&skipper)
	// The problems of earlier releases must be fixed first.
	order := func(p protocol.NewProblem) int {
		return slices.IndexFunc(way.Stops, func(stop Stop) bool { return stop.Name == p.Release })
	}
	for _, section := range [][]protocol.NewProblem{report.Breaks, report.Warnings, report.Stored} {
		slices.SortStableFunc(section, func(a, b protocol.NewProblem) int { return cmp.Compare(order(a), order(b)) })
	}
	return report, err
}

func countAlready(report *protocol.UpgradeReport, old, latest *verdict.Result) {
	report.Objects += len(old.Objects)
	for i, object := range old.Objects {
		if object.Verdict == protocol.Rejected {
			report.Already.Rejected++
		}
		if latest.Objects[i].Verdict == protocol.Unchecked {
			report.Unchecked++
		}
	}
	for _, problem := range old.AllProblems() {
		switch problem.Severity {
		case diag.Error:
			report.Already.Errors++
		case diag.Warning:
			report.Already.Warnings++
		}
	}
}

// followStored also finds where defaults change, which the manifest's own fields can't foretell. It checks
// the last of the stops that share a result, and the others too if that stores something else.
func (w *walker) followStored(doc workspace.Placed) (*journey, error) {
	j, err := w.follow(doc)
	for start, end := 0, 0; err == nil && start < len(w.Stops); start = end + 1 {
		shared := j.results[start]
		for end = start; end+1 < len(w.Stops) && j.results[end+1] == shared; {
			end++
		}
		for stop := end; err == nil && stop > start && (stop == end || !storesAlike(shared, j.results[stop+1])); stop-- {
			err = w.check(j, stop)
		}
	}
	return j, err
}

func storesAlike(a, b *verdict.Result) bool {
	return slices.EqualFunc(a.Objects, b.Objects, func(a, b protocol.Object) bool { return bytes.Equal(a.Stored, b.Stored) })
}

// spot identifies a problem, and is the same on every release, whose words may differ.
type spot struct {
	line, column, nth int
	path, subject     string
	code              diag.Code
}

func spotsOf(doc workspace.Placed, problems []diag.Problem) []spot {
	spots, seen := make([]spot, len(problems)), map[spot]int{}
	for i, p := range problems {
		// A chart may render a field on another line for each release.
		if spots[i] = (spot{path: p.Path, subject: p.Subject, code: p.Code}); !doc.DependsOnCluster() {
			spots[i].line, spots[i].column = p.Line, p.Column
		}
		seen[spots[i]]++
		spots[i].nth = seen[spots[i]]
	}
	return spots
}

// newProblems lists once each problem that a later stop has and the first doesn't.
func (w *walker) newProblems(j *journey) (added []protocol.NewProblem) {
	for index, object := range j.objects {
		forPeople := func(stop int) []diag.Problem {
			return protocol.Result{Objects: j.results[stop].Objects[index : index+1]}.AllProblems()
		}
		old, already := j.results[0].Objects[index], spotsOf(j.docs[0], forPeople(0))
		var found []protocol.NewProblem
		var spots []spot
		var stops [][]string
		for stop := 1; stop < len(w.Stops); stop++ {
			problems := slices.DeleteFunc(forPeople(stop), func(p diag.Problem) bool { return p.Severity == diag.Note })
			doc := j.docs[stop]
			if bytes.Equal(doc.Text, j.parsed.Text) && bytes.Equal(j.docs[0].Text, j.parsed.Text) {
				problems = append(problems, storedDifferently(object, old.Stored, j.results[stop].Objects[index].Stored, w.Stops[0].Name)...)
			}
			for i, at := range spotsOf(doc, problems) {
				if slices.Contains(already, at) {
					continue
				}
				if !slices.Contains(spots, at) {
					problem := doc.ProblemsInFile(doc.File, problems[i:i+1])[0]
					problem.Release = w.Stops[stop].Name
					advice := advise(object, problems[i], w.Stops[0], w.Stops[stop])
					found = append(found, protocol.NewProblem{Problem: problem, Kind: object.GVK.Kind, Name: doc.AsWritten(object.Meta("name")), Advice: advice})
					spots, stops = append(spots, at), append(stops, nil)
				}
				known := slices.Index(spots, at)
				stops[known] = append(stops[known], w.Stops[stop].Name)
			}
		}
		for i := range found {
			slices.Sort(stops[i])
			found[i].Releases = release.Ranges(stops[i])
		}
		added = append(added, found...)
	}
	return added
}

// advise prefers the table's words on a rule that has changed to a fix's title.
func advise(object *manifest.Object, problem diag.Problem, from, to Stop) string {
	if problem.Code == diag.StoredDifferently {
		return ""
	}
	if problem.IsError() && from.Minor != 0 {
		if advice := adviceOfTable(object, problem, from, to); advice != "" {
			return advice
		}
	}
	switch {
	case len(problem.Fixes) > 0:
		return strings.ToLower(problem.Fixes[0].Title[:1]) + problem.Fixes[0].Title[1:]
	case problem.Code == diag.UnknownField:
		return "remove the field"
	case problem.IsError():
		return problem.Code.Entry().Help
	}
	return ""
}

func adviceOfTable(object *manifest.Object, problem diag.Problem, from, to Stop) (advice string) {
	concerns := func(place fieldpath.Path) bool {
		spelled := place.String()
		return problem.Path != "" && (strings.HasPrefix(problem.Path, spelled) || strings.HasPrefix(spelled, problem.Path))
	}
	for _, match := range emulation.In(object.GVK.Kind, object.Value) {
		if !match.Holds(gate.Target{Minor: from.Minor}) || match.Holds(gate.Target{Minor: to.Minor}) || !slices.ContainsFunc(match.Places, concerns) {
			continue
		}
		switch match.Effect {
		case emulation.Allows:
			return match.Fix + "; " + from.Name + " " + match.Says
		case emulation.Drops:
			advice = "correct the field or remove it; " + from.Name + " drops it without checking it"
		}
	}
	return advice
}
