package workspace

import (
	"bytes"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// ordered is the input applied to the live objects, one document after another.
type ordered struct {
	results map[position]*remembered
	// stages are the checkers that the input's CRDs have led to. The next snapshot takes over those that still hold.
	stages []stage
}

type stage struct {
	crds    []*openapi.CRD
	checker *verdict.Checker
}

// applied is a document's result when the input is applied in order.
func (s *Snapshot) applied(doc entry) *remembered {
	s.applyOnce.Do(s.applyInOrder)
	return s.ordered.results[doc.position]
}

func (s *Snapshot) applyInOrder() {
	earlier := s.ordered.stages
	s.ordered = ordered{results: map[position]*remembered{}}
	// Two overlays of one base define the same objects, for different clusters, so each build is applied by itself.
	var plain []entry
	for i, f := range s.files {
		docs := slices.Collect(f.entries(&s.failure))
		for j := range docs {
			docs[j].file = i
		}
		if f.isBuild {
			s.applyTogether(docs, earlier)
		} else {
			plain = append(plain, docs...)
		}
	}
	s.applyTogether(plain, earlier)
}

// applyTogether is one `kubectl apply`. The CRDs of the rest of the input count as installed.
func (s *Snapshot) applyTogether(docs []entry, earlier []stage) {
	state, checker, files := s.base.Live.Begin(), s.base, map[int]bool{}
	definitions := make([][]definition, len(docs))
	for i, doc := range slices.Backward(docs) {
		definitions[i], files[doc.file] = s.definitionsIn(doc), true
		for _, defined := range definitions[i] {
			state.Defines[defined.ref] = live.Definition{Related: defined.place}
		}
	}
	var crds []*openapi.CRD
	for _, crd := range s.crds {
		if !files[crd.doc.file] && !crd.Rejected {
			crds = append(crds, crd.CRD.CRD)
		}
	}
	installed := 0
	for i, doc := range docs {
		// A run of CRDs costs one catalog, not one each.
		if own := doc.recall(s.base); installed < len(crds) && (own == nil || len(own.CRDs) < len(own.Objects)) {
			checker, installed = s.stageWith(crds, earlier), len(crds)
		}
		result := s.applyOne(doc, checker, state)
		s.ordered.results[doc.position] = result
		for _, crd := range result.CRDs {
			if !crd.Rejected {
				crds = append(crds, crd.CRD)
			}
		}
		for _, defined := range definitions[i] {
			state.Defines[defined.ref] = live.Definition{Related: defined.place, Passed: true}
		}
	}
}

func (s *Snapshot) stageWith(crds []*openapi.CRD, earlier []stage) *verdict.Checker {
	next := stage{crds: crds}
	if at := slices.IndexFunc(earlier, func(other stage) bool { return slices.Equal(other.crds, crds) }); at >= 0 {
		next = earlier[at]
	} else {
		next.checker = verdict.NewChecker(s.base.With(&source.Source{Source: protocol.Source{Name: "the input"}, CRDs: crds}), s.base.Settings)
	}
	s.ordered.stages = append(s.ordered.stages, next)
	return next.checker
}

// applyOne keeps an earlier verdict if the document would read the same objects as it did then.
func (s *Snapshot) applyOne(doc entry, checker *verdict.Checker, state *live.State) *remembered {
	if known := doc.recallApplied(s.base); known != nil && len(known.Applied) <= 1 && (!known.Custom || known.by == checker) {
		if len(known.Applied) == 0 {
			return known
		}
		if done := known.Applied[0]; done.View.Equal(state.View(checker.Catalog, done.View.Subject)) {
			for _, written := range done.Written {
				state.Put(written)
			}
			return known
		}
	}
	result := &remembered{checker.Apply(s.parse(doc), state), checker}
	if s.editor != nil {
		doc.applied[s.base] = result
		s.editor.checked++
	}
	return result
}

func (m *memo) recallApplied(base *verdict.Checker) *remembered {
	if m == nil {
		return nil
	}
	return m.applied[base]
}

// definition is a Namespace of the input, or a kind that one of its CRDs defines.
type definition struct {
	ref   server.Ref
	place diag.Related
}

func (s *Snapshot) definitionsIn(doc entry) (found []definition) {
	if own := doc.recall(s.base); own != nil {
		for _, crd := range own.CRDs {
			place := diag.Related{File: doc.File, Span: diag.At(doc.Line+own.Objects[crd.Object].Line-1, 1, 1), Message: "the CRD"}
			found = append(found, definition{server.Ref{Group: crd.Group, Kind: crd.Kind}, place})
		}
		if len(own.CRDs) == len(own.Objects) {
			return found
		}
	}
	if !bytes.Contains(doc.Text, []byte("Namespace")) {
		return found
	}
	for _, object := range s.objectsOf(doc) {
		if object.GVK == (protocol.GVK{Version: "v1", Kind: "Namespace"}) {
			place := diag.Related{File: doc.File, Span: doc.InFile(object.Related(fieldpath.Path{"metadata", "name"}, "").Span), Message: "the Namespace"}
			found = append(found, definition{server.Ref{Kind: "Namespace", Name: object.Meta("name")}, place})
		}
	}
	return found
}
