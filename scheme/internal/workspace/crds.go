package workspace

import (
	"bytes"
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

// installCRDs finds the input's CRDs and makes the checker that has them. Earlier, which may be nil,
// lends its checker if its CRDs are the same, so that the verdicts on custom objects stand.
func (s *Snapshot) installCRDs(earlier *Snapshot) {
	if s.Checker = s.base; earlier != nil {
		s.Checker = earlier.Checker
	}
	s.findCRDs()
	s.reportRivals()
	switch {
	case len(s.crds) == 0:
		s.Checker = s.base
	case earlier == nil || !slices.EqualFunc(s.crds, earlier.crds, sameCRD):
		s.Checker = verdict.NewChecker(s.base.With(s.asSource()), s.base.Settings)
	}
}

func sameCRD(a, b inputCRD) bool {
	return a.Rejected == b.Rejected && (a.CRD.CRD == b.CRD.CRD || bytes.Equal(a.Raw(), b.Raw()))
}

func (s *Snapshot) findCRDs() {
	candidates := func(yield func(entry) bool) {
		for i, f := range s.files {
			if !f.mayHoldCRD {
				continue
			}
			for _, doc := range f.docs {
				if doc.file = i; doc.memo != nil && doc.mayHoldCRD && !yield(doc) {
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

func (s *Snapshot) asSource() *source.Source {
	input := &source.Source{Source: protocol.Source{Name: "the input"}, Refused: map[protocol.GVK]string{}}
	for _, crd := range s.crds {
		if crd.Rejected {
			input.Refused[protocol.GVK{Group: crd.Group, Kind: crd.Kind}] = fmt.Sprintf("a server would refuse its CRD `%s`, which is in this input", crd.Name())
		} else {
			input.CRDs = append(input.CRDs, crd.CRD.CRD)
		}
	}
	return input
}

// reportRivals warns where the order of the input decides which of two CRDs counts.
func (s *Snapshot) reportRivals() {
	name := fieldpath.Path{"metadata", "name"}
	latest := map[string]inputCRD{}
	for _, crd := range s.crds {
		if crd.Rejected {
			continue
		}
		if other, seen := latest[crd.Name()]; seen && !other.SameSpec(crd.CRD.CRD) {
			problem := s.objectsOf(crd.doc)[crd.Object].Problem(diag.RivalCRD, name, "an earlier CRD has this name and a different `spec`; this one is used, since it comes later")
			problem.Related = []diag.Related{s.nameOf(other.doc, other.Object, "the earlier CRD")}
			s.report(crd.doc.position, crd.Object, problem)
		}
		latest[crd.Name()] = crd
	}
}
