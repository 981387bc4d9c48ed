package workspace

import (
	"bytes"
	"cmp"
	"context"
	"iter"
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
	// results is nil until that is done.
	results map[position]*remembered
	// stages are the checkers for each set of the input's CRDs that has been
	// installed so far. The next snapshot reuses those that are still valid.
	stages   []stage
	replaced map[replacement]bool
	met      map[appliedOver]bool
}

type stage struct {
	crds    []*openapi.CRD
	checker *verdict.Checker
}

// prepare applies the input, if there are live objects to apply it over and that isn't done yet.
func (s *Snapshot) prepare(ctx context.Context) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.base.Live.Applies() || s.ordered.results != nil {
		return nil
	}
	byUnit := map[*unit][]entry{}
	err := s.visit(ctx, func(docs iter.Seq[entry]) {
		for doc := range docs {
			byUnit[s.unitOf(doc.Placed)] = append(byUnit[s.unitOf(doc.Placed)], doc)
		}
	})
	a := applier{s, ordered{results: map[position]*remembered{}, replaced: map[replacement]bool{}, met: map[appliedOver]bool{}}}
	// Two overlays of one base define the same objects, for different clusters, so each unit is applied by itself.
	for _, u := range s.units {
		if len(byUnit[u]) > 0 {
			a.applyTogether(ctx, u, byUnit[u])
		}
	}
	if err = cmp.Or(err, context.Cause(ctx)); err == nil {
		s.ordered = a.done
	}
	return err
}

// applier collects its results separately, and publishes them only when all are complete.
type applier struct {
	*Snapshot
	done ordered
}

// applyTogether is one `kubectl apply`. The CRDs of the rest of the input count as installed.
func (a *applier) applyTogether(ctx context.Context, u *unit, docs []entry) {
	// A chart's test values aren't what is installed, so their objects are only compared with an older build of the same values.
	isTrial := u.Unit != nil && u.TestValues != "" && u.older == 0
	sees := func(object *live.Object) bool { return a.sees(u, object) }
	state, checker, older := a.base.Live.Begin(live.Scope{Sees: sees, CreatesAll: isTrial}), a.base, &namesakes{}
	if !server.IsLight {
		older = a.namesakesFor(u, sees)
		state.Choose = older.choose
	}
	definitions := make([][]definition, len(docs))
	for i, doc := range slices.Backward(docs) {
		definitions[i] = a.definitionsIn(doc)
		for _, defined := range definitions[i] {
			state.Defines[defined.ref] = live.Definition{Related: defined.place}
		}
	}
	var crds []*openapi.CRD
	for _, crd := range a.crdsOfOthers(u) {
		if !crd.Rejected {
			crds = append(crds, crd.CRD.CRD)
		}
	}
	installed := 0
	for i, doc := range docs {
		if ctx.Err() != nil {
			return
		}
		// Build one catalog for consecutive CRDs, rather than one for each.
		if own := doc.recall(a.base); installed < len(crds) && (own == nil || len(own.CRDs) < len(own.Objects)) {
			checker, installed = a.stageWith(crds), len(crds)
		}
		older.doc = doc
		result := a.applyOne(doc, checker, state)
		a.record(u, doc, result)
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

func (a *applier) record(u *unit, doc entry, result *remembered) {
	a.done.results[doc.position()] = result
	for _, applied := range result.Applied {
		ref := applied.View.Ref()
		if old := applied.View.Old; old != nil {
			ref, a.done.met[appliedOver{u, old}] = old.Ref, true
		}
		a.done.replaced[replacement{unit: u, ref: ref}] = true
	}
	// A document that doesn't parse may be any object.
	if slices.ContainsFunc(result.Problems, func(p diag.Problem) bool { return p.IsError() && p.Code != diag.NotAManifest }) {
		a.done.replaced[replacement{unit: u}], a.done.replaced[replacement{unit: u, file: doc.File}] = true, true
	}
}

func (a *applier) stageWith(crds []*openapi.CRD) *verdict.Checker {
	known := slices.Concat(a.done.stages, a.ordered.stages)
	next := stage{crds: crds}
	if at := slices.IndexFunc(known, func(other stage) bool { return slices.Equal(other.crds, crds) }); at >= 0 {
		next = known[at]
	} else {
		next.checker = verdict.NewChecker(a.base.With(&source.Source{Source: protocol.Source{Name: "the input"}, CRDs: crds}), a.base.Settings)
	}
	a.done.stages = append(a.done.stages, next)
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
	parsed := s.parse(doc)
	result := resultOf(checker, checker.Apply(parsed, state))
	if s.keepFacts(doc, parsed); s.editor != nil {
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
			place := doc.RelatedInFile(doc.File, diag.Related{Span: diag.At(own.Objects[crd.Object].Line, 1, 1), Message: "the CRD"})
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
			place := doc.RelatedInFile(doc.File, object.Related(fieldpath.Path{"metadata", "name"}, "the Namespace"))
			found = append(found, definition{server.Ref{Kind: "Namespace", Name: object.Meta("name")}, place})
		}
	}
	return found
}
