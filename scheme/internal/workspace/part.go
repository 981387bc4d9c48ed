package workspace

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// Part is the loose manifests, or one unit.
type Part struct {
	Name string
	// Unit is nil for the loose manifests.
	Unit *repository.Unit
	// Findings is nil until Check has finished.
	Findings *Findings

	whole *Snapshot
	unit  *unit
	files []*file
	// checker and hasUncheckedPeer are the unit's when the part was made.
	checker          *verdict.Checker
	hasUncheckedPeer bool
	// others are the part's snapshots on other clusters.
	others map[*verdict.Checker]*Snapshot
}

// Findings are a part's objects and problems, at their places in the user's files.
type Findings struct {
	Objects  []Found
	Problems []diag.Problem
	Skipped  []protocol.Skipped
	Silenced int
}

// Found is an object with its verdict.
type Found struct {
	protocol.Object
	// Cursor selects it in a snapshot of its part.
	Cursor protocol.Place
	// Index is its number among the objects of Doc, and InDoc has its problems at their places there.
	Doc   Placed
	Index int
	InDoc []diag.Problem
}

// IsDue reports whether the part waits for a build. Its findings are then those from before an edit.
func (p *Part) IsDue() bool { return p.Unit != nil && p.Unit.IsDue }

// Uses reports whether the part uses a file.
func (p *Part) Uses(path string) bool {
	if p.Unit != nil {
		return p.Unit.Uses(path)
	}
	return slices.ContainsFunc(p.files, func(f *file) bool { return f.path == path })
}

// Checker has the CRDs that apply to the part.
func (p *Part) Checker() *verdict.Checker { return p.checker }

// snapshotOf has some of the part's files.
func (p *Part) snapshotOf(files ...*file) *Snapshot {
	return &Snapshot{Checker: p.unit.checker, base: p.whole.base, units: []*unit{p.unit}, files: files, crds: p.whole.crds, whole: p.whole, editor: p.whole.editor}
}

// LooseProblems returns the problems of one loose file. It checks the other files only if they can affect this one.
func (n *Incremental) LooseProblems(ctx context.Context, path string) ([]diag.Problem, error) {
	p, f := n.Parts[0], n.files[path]
	if base := n.whole.base; p.Findings == nil && (base.References || base.Live.Applies()) {
		err := p.CheckAll(ctx)
		return f.findings.Problems, err
	} else if p.Findings != nil {
		return f.findings.Problems, nil
	}
	s := p.snapshotOf(f)
	for doc := range s.entries(ctx, nil) {
		s.alone(doc)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if f.mayHoldCRD {
		p.reportConflictingCRDs(s)
	}
	return s.findingsOf(f).Problems, nil
}

func (p *Part) reportConflictingCRDs(s *Snapshot) {
	s.reportConflictingCRDs(slices.DeleteFunc(slices.Clone(s.crds), func(crd inputCRD) bool { return !slices.Contains(p.files, crd.doc.from) }))
}

// CheckAll computes the part's findings, unless it already has them.
func (p *Part) CheckAll(ctx context.Context) error {
	if p.Findings != nil {
		return nil
	}
	return p.Check(ctx, new(math.MaxInt))
}

// Check computes the part's findings. It stops early once it has used up budget, which counts the documents that may still be checked.
func (p *Part) Check(ctx context.Context, budget *int) error {
	s := p.snapshotOf(p.files...)
	for doc := range s.entries(ctx, nil) {
		if *budget <= 0 {
			return nil
		}
		before := s.editor.checked
		s.alone(doc)
		*budget -= s.editor.checked - before
	}
	if p.reportConflictingCRDs(s); s.base.References {
		if err := s.checkReferences(ctx); err != nil {
			return err
		}
	}
	if err := s.prepare(ctx); err != nil || ctx.Err() != nil {
		return cmp.Or(err, context.Cause(ctx))
	}
	all := &Findings{}
	for _, f := range p.files {
		found := s.findingsOf(f)
		all.Objects, all.Problems = append(all.Objects, found.Objects...), append(all.Problems, found.Problems...)
		all.Skipped, all.Silenced = append(all.Skipped, found.Skipped...), all.Silenced+found.Silenced
	}
	p.Findings = all
	return nil
}

// findingsOf converts a file's results to findings. It reuses the previous findings unless a result has changed.
func (s *Snapshot) findingsOf(f *file) Findings {
	results := make([]*verdict.Result, len(f.docs))
	for i, doc := range f.docs {
		results[i] = s.result(doc)
	}
	if slices.Equal(results, f.results) {
		return f.findings
	}
	var findings Findings
	var skipper Skipper
	for i, doc := range f.docs {
		placed := results[i].InFile(doc.File, doc.Document)
		if skipper.Skips(doc.Placed, placed) {
			continue
		}
		findings.Problems, findings.Silenced = append(findings.Problems, placed.AllProblems()...), findings.Silenced+placed.Silenced
		for j, object := range placed.Objects {
			cursor := protocol.Place{File: f.name, Line: object.Line, Column: doc.Column}
			if doc.Build != nil {
				cursor.Line = i + 1
			}
			findings.Objects = append(findings.Objects, Found{object, cursor, doc.Placed, j, results[i].Objects[j].Problems})
		}
	}
	findings.Skipped = skipper.Skipped
	f.results, f.findings = results, findings
	return findings
}

// On is a snapshot of the part alone over some checker's cluster, with the CRDs of the whole repository.
// Built is the part's unit as it is built for that cluster, and nil for the loose manifests.
func (p *Part) On(ctx context.Context, base *verdict.Checker, built *repository.Unit) (*Snapshot, error) {
	if known := p.others[base]; known != nil {
		return known, nil
	}
	s := &Snapshot{base: base, whole: p.whole, editor: p.whole.editor}
	if built != nil && !built.HasSameObjects(p.Unit) {
		remembering(s.addUnit(built, map[string]*memo{}).docs, nil)
	} else {
		s.units = []*unit{{Unit: built, checker: base, isIncomplete: p.unit.isIncomplete}}
		for _, f := range p.files {
			s.files = append(s.files, f.in(s.units[0], false))
		}
	}
	// Of the other units' CRDs with the same name, one in a loose file takes precedence, so it comes last.
	lent := slices.DeleteFunc(slices.Clone(p.whole.files), func(f *file) bool {
		return !f.mayHoldCRD || slices.Contains(p.files, f) || p.Unit != nil && f.unit.Unit != nil && !p.Unit.Sees(f.unit.Unit)
	})
	for _, isLoose := range []bool{false, true} {
		for _, f := range lent {
			if isLoose == (f.unit.Unit == nil && !f.onlyDefines) {
				s.files = append(s.files, f.in(s.units[0], true))
			}
		}
	}
	err := s.installCRDs(ctx, nil)
	if err == nil && base.References {
		err = s.checkReferences(ctx)
	}
	if err != nil {
		return nil, err
	}
	if p.others == nil {
		p.others = map[*verdict.Checker]*Snapshot{}
	}
	p.others[base] = s
	return s, nil
}

// in is a copy of a file for another snapshot's unit. The two share their memos.
func (f *file) in(u *unit, onlyDefines bool) *file {
	moved := *f
	moved.unit, moved.onlyDefines, moved.docs = u, onlyDefines, slices.Clone(f.docs)
	for i := range moved.docs {
		moved.docs[i].from = &moved
	}
	return &moved
}
