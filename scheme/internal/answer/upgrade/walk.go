// Package upgrade follows manifests from release to release. A document is checked again only where a release
// differs in something that the document uses.
package upgrade

import (
	"bytes"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

// Stop is one cluster on the way. Its checkers are made when a document first needs them.
type Stop struct {
	Name string
	// Minor is 0 for a cluster that differs from its neighbours in more than its release.
	Minor int
	// Plain checks built-in kinds, and WithCRDs has the input's CRDs too.
	Plain, WithCRDs func() (*verdict.Checker, error)
}

// Way is an input and the clusters that it is taken through, in order.
type Way struct {
	Input *workspace.Snapshot
	Stops []Stop
	// Progress, which may be nil, is told of each document before it is checked.
	Progress func(file string, line int)
	// Skips, which may be nil, tells the documents that are no manifests.
	Skips func(protocol.Result) bool
}

func (w Way) skips(doc workspace.Placed, result *verdict.Result) bool {
	return w.Skips != nil && w.Skips(result.InFile(doc.File, doc.Document))
}

const everyRelease = ^release.Set(0)

// strictDecoding is the release from which the server, and no longer kubectl, checks fields. It also begins to enforce CEL rules.
const strictDecoding = 25

func only(minor int) release.Set { return 1 << (minor - gate.Oldest) }

// changesOf marks the releases that may treat an object otherwise than the one before, by the rows that matter.
func changesOf(checker *verdict.Checker, object *manifest.Object, matters func(*emulation.Difference) bool) (release.Set, error) {
	c := checker.Catalog
	changes, err := c.Library.Changes(object.GVK, object.Value)
	if changes |= only(strictDecoding); c.Dump != nil {
		// A dump may serve what its release has off by default.
		changes |= only(c.Target.Minor) | only(c.Target.Minor+1)
	}
	kind := object.GVK.Kind
	if entry := c.Kind(object.GVK); entry != nil && entry.CRD != nil {
		kind = emulation.Custom
	}
	for _, match := range emulation.In(kind, object.Value) {
		if match.Gate != "" && checker.Spec.Gates != "" {
			return everyRelease, err
		}
		for minor := gate.Oldest + 1; minor <= gate.Newest && matters(match.Difference); minor++ {
			if match.Holds(gate.Target{Minor: minor}) != match.Holds(gate.Target{Minor: minor - 1}) {
				changes |= only(minor)
			}
		}
	}
	return changes, err
}

// walker takes documents along a way.
type walker struct {
	Way
	matters func(*emulation.Difference) bool
	// crdChanges are those of the input's CRDs, on which its custom objects depend.
	crdChanges release.Set
}

func newWalker(way Way, matters func(*emulation.Difference) bool) (*walker, error) {
	w := &walker{Way: way, matters: matters}
	err := workspace.Stream(way.Input, func(checker *verdict.Checker, doc workspace.Placed, _ func() verdict.Result) (changes release.Set) {
		if !bytes.Contains(doc.Text, []byte(openapi.CRDKind)) {
			return 0
		}
		objects, _ := manifest.Read(doc.Parse(checker.MaxDocumentBytes))
		for _, object := range objects {
			// An index that can't be read fails the document's own turn.
			more, _ := changesOf(checker, object, matters)
			changes |= more
		}
		return changes
	}, func(changes release.Set) { w.crdChanges |= changes })
	return w, err
}

// journey is one document's result at each stop, in its own coordinates. Stops that can't differ share one.
type journey struct {
	parsed  *document.Parsed
	objects []*manifest.Object
	results []*verdict.Result
	custom  bool
	checks  int
}

func (w *walker) follow(doc workspace.Placed) (*journey, error) {
	if w.Progress != nil {
		w.Progress(doc.File, doc.Line+doc.StartLine()-1)
	}
	c := w.Input.Checker.Catalog
	j := &journey{parsed: doc.Parse(w.Input.Checker.MaxDocumentBytes), results: make([]*verdict.Result, len(w.Stops))}
	j.objects, _ = manifest.Read(j.parsed)
	var changes release.Set
	for _, object := range j.objects {
		more, err := changesOf(w.Input.Checker, object, w.matters)
		if err != nil {
			return nil, err
		}
		if changes |= more; !c.BuiltIn(object.GVK.Group) {
			j.custom, changes = true, changes|w.crdChanges
		}
	}
	for i, stop := range w.Stops {
		if i > 0 && stop.Minor != 0 && changes&only(max(stop.Minor, w.Stops[i-1].Minor)) == 0 && !restsOnSchema(j.results[i-1]) {
			j.results[i] = j.results[i-1]
		} else if err := w.check(j, i); err != nil {
			return nil, err
		}
	}
	return j, nil
}

// restsOnSchema reports whether any keyword of a release's schema could change a verdict.
func restsOnSchema(result *verdict.Result) bool {
	return slices.ContainsFunc(result.Objects, func(o protocol.Object) bool { return o.Resource != "" && o.CheckedBy != protocol.CheckedByRules })
}

func (w *walker) check(j *journey, stop int) error {
	load := w.Stops[stop].Plain
	if j.custom {
		load = w.Stops[stop].WithCRDs
	}
	checker, err := load()
	if err != nil {
		return err
	}
	result := checker.Document(j.parsed)
	j.results[stop], j.checks = &result, j.checks+1
	return nil
}

// each works on every document, on all cores where the input allows, and emits in order until one fails.
func each[T any](way Way, work func(workspace.Placed) (T, error), emit func(workspace.Placed, T)) error {
	type outcome struct {
		doc   workspace.Placed
		value T
		err   error
	}
	var failure error
	err := workspace.Stream(way.Input, func(_ *verdict.Checker, doc workspace.Placed, _ func() verdict.Result) outcome {
		value, err := work(doc)
		return outcome{doc, value, err}
	}, func(o outcome) {
		if failure == nil {
			if failure = o.err; failure == nil {
				emit(o.doc, o.value)
			}
		}
	})
	if failure != nil {
		return failure
	}
	return err
}
