package units

import (
	"context"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

// Diagnose checks the parts that use some files, as far as they are built.
func (f Folder) Diagnose(ctx context.Context, paths []string) (protocol.Diagnosis, error) {
	d := diagnosis{Folder: f, isOpen: map[string]bool{}, isAdded: map[*workspace.Part]bool{}, isPending: f.pendingTest(), mayLackCRDs: f.mayLackCRDs()}
	for _, path := range f.Repository.WithAliases(paths...) {
		d.isOpen[f.Repository.NameOf(path)] = true
	}
	d.answer = protocol.Diagnosis{Problems: slices.Clone(f.Problems), CanGoOn: f.HasDueParts()}
	for _, path := range paths {
		if err := d.addFile(ctx, path); err != nil {
			return protocol.Diagnosis{}, err
		}
	}
	// A unit of Flux or Argo CD also has problems in files that it doesn't read, such as a patch of its HelmRelease.
	for _, part := range f.Parts {
		if part.Unit == nil || part.Unit.ID == "" || part.IsDue() {
			continue
		}
		if err := part.CheckAll(ctx); err != nil {
			return protocol.Diagnosis{}, err
		}
		d.addInOpenFiles(part.Findings.Problems)
	}
	d.addInOpenFiles(f.Reading.Problems)
	d.answer.Problems = withoutRepeats(d.answer.Problems)
	return d.answer, nil
}

type diagnosis struct {
	Folder
	answer protocol.Diagnosis
	// isOpen is by a file's name.
	isOpen      map[string]bool
	isAdded     map[*workspace.Part]bool
	isPending   func(*workspace.Part) bool
	mayLackCRDs bool
}

func (d *diagnosis) addFile(ctx context.Context, path string) error {
	users := d.PartsUsing(path)
	// Only its build shows that a kustomization uses the templates of a chart.
	isPending := len(users) == 0 && d.mayLackCRDs && d.Contents.IsOfBuild(path)
	for _, part := range users {
		switch {
		case part.Unit == nil:
			problems, err := d.LooseProblems(ctx, path)
			if err != nil {
				return err
			}
			if d.mayLackCRDs && slices.ContainsFunc(problems, isUnknownKind) {
				isPending, problems = true, slices.DeleteFunc(slices.Clone(problems), isUnknownKind)
			}
			d.answer.Problems = append(d.answer.Problems, problems...)
		case part.IsDue():
			isPending = true
		default:
			if err := part.CheckAll(ctx); err != nil {
				return err
			}
			if d.isPending(part) {
				isPending = true
			} else if !d.isAdded[part] {
				d.isAdded[part] = true
				d.answer.Problems = append(append(d.answer.Problems, part.Findings.Problems...), d.failuresOf(part)...)
				d.addAtValues(part.Findings.Problems)
			}
		}
	}
	if isPending {
		d.answer.Pending = append(d.answer.Pending, path)
	} else {
		d.noteIfUnchecked(path, users)
	}
	return nil
}

func (d *diagnosis) addInOpenFiles(problems []diag.Problem) {
	for i := range problems {
		if d.isOpen[problems[i].File] {
			d.answer.Problems = append(d.answer.Problems, problems[i])
		}
	}
}

// addAtValues repeats the problems of a chart's templates on the values that cause them, where those are open.
func (d *diagnosis) addAtValues(problems []diag.Problem) {
	for _, problem := range problems {
		if at := problem.ValueAt; at != nil && d.isOpen[at.File] {
			problem.Related = []diag.Related{{File: problem.File, Span: problem.Span, Message: "rendered by this template"}}
			problem.File, problem.Span, problem.Fixes = at.File, at.Span, nil
			d.answer.Problems = append(d.answer.Problems, problem)
		}
	}
}

// noteIfUnchecked keeps a file from looking right when no unit that uses it can be built, for a cause in another file.
func (d *diagnosis) noteIfUnchecked(path string, users []*workspace.Part) {
	name := d.Repository.NameOf(path)
	var causes []diag.Problem
	for _, part := range users {
		if part.Unit == nil || !part.Unit.Failed {
			return
		}
		causes = append(causes, d.failuresOf(part)...)
	}
	if len(causes) == 0 || slices.Contains(d.Checker().Silence, diag.NotChecked) || slices.ContainsFunc(causes, func(p diag.Problem) bool { return p.File == name }) {
		return
	}
	cause := causes[max(slices.IndexFunc(causes, diag.Problem.IsError), 0)]
	note := diag.NotChecked.At(diag.At(1, 1, 0), "this file isn't checked, because the build that uses it fails in `"+cause.File+"`: "+cause.Text())
	note.File, note.Related = name, []diag.Related{{File: cause.File, Span: cause.Span, Message: "the cause"}}
	d.answer.Problems = append(d.answer.Problems, note)
}
