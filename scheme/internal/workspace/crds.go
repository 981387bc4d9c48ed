package workspace

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

type inputCRD struct {
	verdict.CRD
	doc entry
}

func mayHoldCRD(text []byte) bool { return bytes.Contains(text, []byte(openapi.CRDKind)) }

// installCRDs finds the input's CRDs and makes the checkers that have them. Earlier, which may be nil,
// lends its checker if its CRDs are the same, so that the verdicts on custom objects stand.
func (s *Snapshot) installCRDs(ctx context.Context, earlier *Snapshot) error {
	if s.Checker = s.base; earlier != nil {
		s.Checker, s.units[0].checker = earlier.Checker, earlier.Checker
	}
	if s.findCRDs(ctx); ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// A unit often uses kinds that another installs. Of several CRDs with one name, a loose one counts, and else the last.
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
	shared, own := map[string]inputCRD{}, map[*unit][]inputCRD{}
	for _, crd := range s.crds {
		if u := s.unitOf(crd.doc.Placed); !crd.doc.from.onlyDefines {
			own[u] = append(own[u], crd)
		}
		shared[crd.Name()] = crd
	}
	for _, u := range s.units {
		s.reportRivals(own[u])
		if u.Unit != nil && u.shared == s.Checker {
			continue
		}
		if u.checker, u.shared = s.Checker, s.Checker; u.Unit != nil && len(s.units) > 1 && slices.ContainsFunc(own[u], func(crd inputCRD) bool { return !sameCRD(crd, shared[crd.Name()]) }) {
			u.checker = s.checkerWith(slices.Concat(s.crdsOfOthers(u), own[u]))
		}
	}
	return nil
}

// crdsOfOthers are those that a unit doesn't define itself.
func (s *Snapshot) crdsOfOthers(u *unit) []inputCRD {
	isOwn := map[string]bool{}
	for _, crd := range s.crds {
		isOwn[crd.Name()] = isOwn[crd.Name()] || s.unitOf(crd.doc.Placed) == u && !crd.doc.from.onlyDefines
	}
	return slices.DeleteFunc(slices.Clone(s.crds), func(crd inputCRD) bool { return isOwn[crd.Name()] })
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

// reportRivals warns where the order of a unit decides which of two CRDs counts.
func (s *Snapshot) reportRivals(crds []inputCRD) {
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
