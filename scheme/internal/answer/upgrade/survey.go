package upgrade

import (
	"context"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

// Memory has the results of the last survey by each document's text, for the next on the same stops. The zero Memory is empty.
type Memory struct {
	results map[string][]*verdict.Result
}

// Survey gives each release's verdict. Memory may be nil.
func Survey(ctx context.Context, way Way, memory *Memory) (protocol.Across, error) {
	across := protocol.Across{Differing: []protocol.Differing{}}
	for _, stop := range way.Stops {
		totals := protocol.ReleaseTotals{Release: stop.Name, First: stop.Failure}
		if stop.Failure != nil {
			totals.Rejected = 1
		}
		across.Releases = append(across.Releases, totals)
	}
	w, err := newWalker(ctx, way, (*emulation.Difference).Decides)
	if err != nil {
		return across, err
	}
	recall := func(workspace.Placed) []*verdict.Result { return nil }
	if memory != nil {
		earlier := memory.results
		memory.results = map[string][]*verdict.Result{}
		recall = func(doc workspace.Placed) []*verdict.Result { return earlier[string(doc.Text)] }
	}
	var skipper workspace.Skipper
	add := func(doc workspace.Placed, j *journey) {
		if skips(&skipper, doc, j.results[0]) {
			return
		}
		// A custom object depends on other documents.
		if memory != nil && !j.custom {
			memory.results[string(doc.Text)] = j.results
		}
		across.Objects, across.Checks = across.Objects+len(j.results[0].Objects), across.Checks+j.checks
		for i, result := range j.results {
			count(&across.Releases[i], j.docs[i], result)
		}
		for object := range j.results[0].Objects {
			if differing := differingOf(way, j.docs, j.results, object); len(differing.Stretches) > 1 {
				across.Differing = append(across.Differing, differing)
			}
		}
	}
	err = each(ctx, way, func(doc workspace.Placed) (*journey, error) {
		if results := recall(doc); results != nil {
			return &journey{docs: slices.Repeat([]workspace.Placed{doc}, len(results)), results: results}, nil
		}
		return w.follow(doc)
	}, add)
	if err == nil && way.Input.DependsOnCluster() {
		err = w.followOthers(add)
	}
	for _, totals := range slices.Backward(across.Releases) {
		if totals.Rejected == 0 {
			across.FirstAccepts = totals.Release
		} else {
			across.FirstRefuses = totals.Release
		}
	}
	return across, err
}

// followOthers follows what a chart sends to some stop, and doesn't have in the way's own input.
func (w *walker) followOthers(emit func(workspace.Placed, *journey)) error {
	seen := []*workspace.Snapshot{w.Input}
	for _, stop := range slices.Backward(w.Stops) {
		input, err := stop.Input()
		if err != nil {
			return err
		}
		for _, doc := range input.SentOnlyHere(seen) {
			j, err := w.follow(doc)
			if err != nil {
				return err
			}
			emit(doc, j)
		}
		seen = append(seen, input)
	}
	return nil
}

func count(totals *protocol.ReleaseTotals, doc workspace.Placed, result *verdict.Result) {
	isDeprecation := func(p diag.Problem) bool { return p.Code == diag.DeprecatedAPI }
	reject := func(problems []diag.Problem) {
		if totals.Rejected++; totals.Rejected == 1 {
			totals.First = first(doc, problems, diag.Problem.IsError)
		}
	}
	if diag.HasError(result.Problems) {
		reject(result.Problems)
	}
	for _, object := range result.Objects {
		switch {
		case object.Verdict == protocol.Rejected:
			reject(object.Problems)
		case object.Verdict == protocol.Unchecked:
			totals.Unchecked++
		case slices.ContainsFunc(object.Problems, isDeprecation):
			if totals.Deprecated++; totals.First == nil {
				totals.First = first(doc, object.Problems, isDeprecation)
			}
		}
	}
}

// first is nil when a comment has silenced every such problem.
func first(doc workspace.Placed, problems []diag.Problem, is func(diag.Problem) bool) *diag.Problem {
	at := slices.IndexFunc(problems, is)
	if at < 0 {
		return nil
	}
	return &doc.ProblemsInFile(doc.File, problems[at:at+1])[0]
}

func differingOf(way Way, docs []workspace.Placed, results []*verdict.Result, index int) protocol.Differing {
	// A chart may not send the object to the last stops.
	last := len(docs) - 1
	for last > 0 && results[last].Objects[index].Kind == "" {
		last--
	}
	doc, object := docs[last], results[last].Objects[index]
	differing := protocol.Differing{Kind: object.Kind, Name: doc.AsWritten(object.Name)}
	rejects := func(stop int) bool { return results[stop].Objects[index].Verdict == protocol.Rejected }
	for start, end := 0, 0; start < len(results); start = end {
		var names []string
		for ; end < len(results) && rejects(end) == rejects(start); end++ {
			names = append(names, way.Stops[end].Name)
		}
		stretch, firstOfItsKind := protocol.Stretch{First: names[0], Releases: release.Ranges(names), Accepts: !rejects(start)}, &differing.FirstAccepts
		if rejects(start) {
			stretch.Cause, firstOfItsKind = first(docs[start], results[start].Objects[index].Problems, diag.Problem.IsError), &differing.FirstRefuses
		}
		if differing.Stretches = append(differing.Stretches, stretch); *firstOfItsKind == "" {
			*firstOfItsKind = stretch.First
		}
	}
	if len(differing.Stretches) > 1 {
		differing.File, differing.Line = doc.StartInFile(doc.File, object.Line)
	}
	return differing
}
