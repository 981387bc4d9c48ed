package workspace

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

type inputCRD struct {
	verdict.CRD
	doc entry
}

func mayHoldCRD(text []byte) bool { return bytes.Contains(text, []byte(openapi.CRDKind)) }

// installCRDs finds the input's CRDs and creates checkers that have them. If earlier, which may be
// nil, has the same CRDs, its checker is reused, so that cached verdicts on custom objects stay valid.
func (s *Snapshot) installCRDs(ctx context.Context, earlier *Snapshot) error {
	if s.Checker = s.base; earlier != nil {
		s.Checker, s.units[0].checker = earlier.Checker, earlier.Checker
	}
	if s.findCRDs(ctx); ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// A unit often uses kinds that another unit installs. Of several CRDs with the same name, one in a loose file is used, or else the last.
	rank := func(crd inputCRD) int {
		switch {
		case crd.doc.from.onlyDefines:
			return 0
		case crd.doc.Build != nil:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(s.crds, func(a, b inputCRD) int { return rank(a) - rank(b) })
	switch {
	case len(s.crds) == 0:
		s.Checker = s.base
	case earlier == nil || !slices.EqualFunc(s.crds, earlier.crds, sameCRD):
		last := s.Checker
		s.Checker = s.checkerWith(s.crds)
		s.Checker.TakeOver(last)
	}
	own := map[*unit][]inputCRD{}
	for _, crd := range s.crds {
		if u := s.unitOf(crd.doc.Placed); !crd.doc.from.onlyDefines {
			own[u] = append(own[u], crd)
		}
	}
	for _, u := range s.units {
		s.reportConflictingCRDs(own[u])
	}
	if server.IsLight {
		s.units[0].checker = s.Checker
	} else {
		s.noteUncheckedPeers()
		s.chooseCheckers(own)
	}
	return nil
}

// chooseCheckers gives each unit a checker with the CRDs that apply to it.
func (s *Snapshot) chooseCheckers(own map[*unit][]inputCRD) {
	shared, checkers := byName(s.crds), map[string]*verdict.Checker{}
	for _, u := range s.units {
		if u.Unit != nil && u.shared == s.Checker && u.ID == "" {
			continue
		}
		var seen []inputCRD
		if u.Unit != nil && len(s.units) > 1 {
			seen = slices.Concat(s.crdsOfOthers(u), own[u])
		}
		counting := byName(seen)
		switch {
		case u.Unit == nil || len(s.units) == 1 || maps.EqualFunc(counting, shared, sameCRD):
			u.checker = s.Checker
		case u.shared != s.Checker || !maps.EqualFunc(counting, u.crds, sameCRD):
			// The units of one cluster mostly have the same CRDs.
			key := identify(counting)
			if checkers[key] == nil {
				checkers[key] = s.checkerWith(seen)
			}
			u.checker = checkers[key]
		}
		u.shared, u.crds = s.Checker, counting
	}
}

func (s *Snapshot) noteUncheckedPeers() {
	unchecked := slices.DeleteFunc(slices.Clone(cmp.Or(s.whole, s).units), func(u *unit) bool { return u.Unit == nil || !u.IsUnfollowed() })
	for _, u := range s.units {
		u.hasUncheckedPeer = slices.ContainsFunc(unchecked, func(other *unit) bool { return u.Unit == nil || u.Sees(other.Unit) })
	}
}

// byName indexes CRDs by name. Of two with the same name, it keeps the later one.
func byName(crds []inputCRD) map[string]inputCRD {
	counting := make(map[string]inputCRD, len(crds))
	for _, crd := range crds {
		counting[crd.Name()] = crd
	}
	return counting
}

func identify(crds map[string]inputCRD) string {
	var key strings.Builder
	for _, name := range slices.Sorted(maps.Keys(crds)) {
		fmt.Fprintf(&key, "%p ", crds[name].CRD.CRD)
	}
	return key.String()
}

// crdsOfOthers returns the CRDs in a unit's cluster that the unit doesn't define
// itself. Those of the units that it depends on come last, so they take precedence.
func (s *Snapshot) crdsOfOthers(u *unit) []inputCRD {
	isOwn := map[string]bool{}
	for _, crd := range s.crds {
		isOwn[crd.Name()] = isOwn[crd.Name()] || s.unitOf(crd.doc.Placed) == u && !crd.doc.from.onlyDefines
	}
	var awaited map[*repository.Unit]bool
	if !server.IsLight && u.Unit != nil && len(s.crds) > 0 {
		awaited = u.Awaited()
	}
	var others, ofAwaited []inputCRD
	for _, crd := range s.crds {
		switch from := s.unitOf(crd.doc.Placed).Unit; {
		case isOwn[crd.Name()] || !server.IsLight && u.Unit != nil && from != nil && !u.Sees(from):
		// A Kustomization often installs its CRDs through a HelmRelease.
		case from != nil && (awaited[from] || awaited[from.Parent] && from.Parent != u.Parent && from.IsChart()):
			ofAwaited = append(ofAwaited, crd)
		default:
			others = append(others, crd)
		}
	}
	return append(others, ofAwaited...)
}

func (s *Snapshot) checkerWith(crds []inputCRD) *verdict.Checker {
	return verdict.NewChecker(s.base.With(asSource(crds)), s.base.Settings)
}

func sameCRD(a, b inputCRD) bool {
	return a.Rejected == b.Rejected && (a.CRD.CRD == b.CRD.CRD || bytes.Equal(a.Raw(), b.Raw()))
}

func (s *Snapshot) findCRDs(ctx context.Context) {
	candidates := func(yield func(entry) bool) {
		for _, f := range s.files {
			if !f.mayHoldCRD {
				continue
			}
			for _, doc := range f.docs {
				if ctx.Err() != nil || doc.memo != nil && doc.mayHoldCRD && !yield(doc) {
					return
				}
			}
		}
	}
	inOrder(s, candidates, func(doc entry) (found []inputCRD) {
		// Which CRDs a document holds doesn't depend on the others, so any earlier result will do.
		if doc.recall(s.base) == nil {
			s.alone(doc)
		}
		for _, crd := range doc.recall(s.base).CRDs {
			found = append(found, inputCRD{crd, doc})
		}
		return found
	}, func(found []inputCRD) { s.crds = append(s.crds, found...) })
}

func asSource(crds []inputCRD) *source.Source {
	input := &source.Source{Source: protocol.Source{Name: "the input"}, Refused: map[protocol.GVK]string{}}
	for _, crd := range crds {
		if crd.Rejected {
			input.Refused[protocol.GVK{Group: crd.Group, Kind: crd.Kind}] = fmt.Sprintf("a server would refuse its CRD `%s`, which is in this input", crd.Name())
		} else {
			input.CRDs = append(input.CRDs, crd.CRD.CRD)
		}
	}
	return input
}

// reportConflictingCRDs warns if a unit has two different CRDs with the same name.
func (s *Snapshot) reportConflictingCRDs(crds []inputCRD) {
	name := fieldpath.Path{"metadata", "name"}
	latest := map[string]inputCRD{}
	for _, crd := range crds {
		if crd.Rejected {
			continue
		}
		if other, seen := latest[crd.Name()]; seen && !other.SameSpec(crd.CRD.CRD) {
			problem := s.objectsOf(crd.doc)[crd.Object].Problem(diag.RivalCRD, name, "an earlier CRD has this name and a different `spec`; this one is used, since it comes later")
			problem.Related = []diag.Related{s.nameOf(other.doc, other.Object, "the earlier CRD")}
			s.report(crd.doc.position(), crd.Object, problem)
		}
		latest[crd.Name()] = crd
	}
}
