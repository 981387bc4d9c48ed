package workspace

import (
	"context"
	"iter"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// These limits keep an answer small however much the editor holds.
const (
	nearbyObjects = 40
	mostProblems  = 200
)

// Review sums up every document, and lists what is near the cursor.
func (s *Snapshot) Review(ctx context.Context, cursor protocol.Place) (protocol.Report, error) {
	report := protocol.Report{Selected: -1, SchemaOnly: s.Checker.Rules == nil}
	each, ofLive, err := s.withReferences(ctx, &report)
	if err != nil {
		return report, err
	}
	selected, index, found := s.selected(cursor)
	report.IsBlank = !found || index < 0 && len(s.own(selected).Problems) == 0
	objectsAbove, problemsAbove := 0, 0
	err = each(func(doc Placed, result *verdict.Result) {
		if doc.File == selected.File && doc.Line == selected.Line && doc.Column == selected.Column {
			objectsAbove, problemsAbove = report.Objects+max(index, 0), report.Errors+report.Warnings+report.Notes
			if index >= 0 {
				report.Selected = objectsAbove
			}
		}
		tally(&report, result)
	})
	if err != nil {
		return report, err
	}
	if s.editor != nil {
		report.Checked, s.editor.checked = s.editor.checked, 0
	}
	report.First = window(objectsAbove, nearbyObjects, report.Objects)
	firstProblem := window(problemsAbove, mostProblems, report.Errors+report.Warnings+report.Notes)

	objects, problems := 0, 0
	err = each(func(doc Placed, result *verdict.Result) {
		count := len(result.AllProblems())
		for i := range result.Objects {
			if objects >= report.First && len(report.Nearby) < nearbyObjects {
				object := result.Objects[i]
				object.File, object.Line, object.EndLine = doc.File, object.Line+doc.Line-1, object.EndLine+doc.Line-1
				object.Problems, object.Basis, object.Unknowable = nil, "", ""
				report.Nearby = append(report.Nearby, object)
			}
			objects++
		}
		if count > 0 && problems+count > firstProblem && len(report.Problems) < mostProblems {
			all := result.InFile(doc.File, doc.Document).AllProblems()[max(firstProblem-problems, 0):]
			report.Problems = append(report.Problems, all[:min(len(all), mostProblems-len(report.Problems))]...)
		}
		problems += count
	})
	ofLive = append(s.base.Live.LeftOut(), ofLive...)
	report.CountProblems(ofLive)
	report.Problems, report.LiveObjects = append(report.Problems, ofLive[:min(len(ofLive), mostProblems)]...), len(s.base.Live.Objects())
	for _, f := range s.files {
		if f.isDump && (report.Dump == "" || f.name == cursor.File) {
			report.Dump = f.name
		}
	}
	return report, err
}

// withReferences counts the warnings about references. It returns a function
// like Each whose results include them, and the live objects' warnings.
func (s *Snapshot) withReferences(ctx context.Context, report *protocol.Report) (each func(func(Placed, *verdict.Result)) error, ofLive []diag.Problem, err error) {
	// Checking comes first, since it leaves the facts that references need.
	if err := s.Each(ctx, func(Placed, *verdict.Result) {}); err != nil {
		return nil, nil, err
	}
	warnings, err := s.referenceWarnings(ctx)
	report.ReferenceWarnings = len(warnings)
	more := map[position][]objectProblem{}
	for _, b := range warnings {
		if b.from.IsLive {
			ofLive = append(ofLive, b.inFile())
		} else if !s.base.References {
			more[b.from.doc.position()] = append(more[b.from.doc.position()], objectProblem{b.from.index, b.problem})
		}
	}
	return func(visit func(Placed, *verdict.Result)) error {
		return s.visit(ctx, func(docs iter.Seq[entry]) {
			for doc := range docs {
				visit(doc.Placed, s.adding(doc, s.result(doc), more[doc.position()]))
			}
		})
	}, ofLive, err
}

// window returns the start of a range around an index. It moves in steps, so that lists don't shift with each line.
func window(index, size, total int) int {
	step := size / 4
	return max(min((index/step-1)*step, total-size), 0)
}

func tally(report *protocol.Report, result *verdict.Result) {
	report.CountProblems(result.AllProblems())
	for i := range result.Objects {
		if pack := result.Objects[i].Pack; pack != nil && pack.Used && !slices.Contains(report.Packs, pack.Ref()) {
			report.Packs = append(report.Packs, pack.Ref())
		}
		report.CountObject(result.Objects[i].Verdict)
	}
}
