// Package upgrade follows manifests from release to release. A document is checked again only where a release
// differs in something that the document uses.
package upgrade

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/mention"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

// Stop is one of the clusters that an input is checked against in turn. Its checkers are made when a document first needs them.
type Stop struct {
	Name string
	// Minor is 0 for a cluster that differs from its neighbours in more than its release.
	Minor int
	// Plain checks built-in kinds.
	Plain func() (*verdict.Checker, error)
	// Input is as it is built for this cluster, with its CRDs installed there.
	Input func() (*workspace.Snapshot, error)
	// Failure, which may be nil, is why the input can't be built for this cluster. A survey counts it as a refusal.
	Failure *diag.Problem
}

// Way is an input and the clusters that it is taken through, in order.
type Way struct {
	Input *workspace.Snapshot
	Stops []Stop
	// DumpMinor is the release of the dump that the stops are made from, or 0.
	DumpMinor int
	// Progress, which may be nil, is told of each document before it is checked.
	Progress func(file string, line int)
}

const everyRelease = ^release.Set(0)

// strictDecoding is the release from which the server, and no longer kubectl, checks fields. It also begins to enforce CEL rules.
const strictDecoding = 25

func only(minor int) release.Set { return 1 << (minor - gate.Oldest) }

// changesOf marks the releases that may treat an object differently from the one before, by the rows that matter.
func (w *walker) changesOf(checker *verdict.Checker, object *manifest.Object) (release.Set, error) {
	c := checker.Catalog
	changes, err := c.Library.Changes(object.GVK, object.Value)
	if changes |= only(strictDecoding); w.DumpMinor != 0 {
		// A dump may serve what its release has off by default.
		changes |= only(w.DumpMinor) | only(w.DumpMinor+1)
	}
	kind := object.GVK.Kind
	if entry := c.Kind(object.GVK); entry != nil && entry.CRD != nil {
		kind = emulation.Custom
	}
	for _, match := range emulation.In(kind, object.Value) {
		if match.Gate != "" && checker.Spec.Gates != "" {
			return everyRelease, err
		}
		for minor := gate.Oldest + 1; minor <= gate.Newest && w.matters(match.Difference); minor++ {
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
	// followsMentions is set when the stops also check the APIs that an object names inside itself.
	followsMentions bool
}

func newWalker(ctx context.Context, way Way, matters func(*emulation.Difference) bool) (*walker, error) {
	w := &walker{Way: way, matters: matters}
	err := workspace.Stream(ctx, way.Input, func(checker *verdict.Checker, doc workspace.Placed, _ func() verdict.Result) (changes release.Set) {
		if !bytes.Contains(doc.Text, []byte(openapi.CRDKind)) {
			return 0
		}
		objects, _ := manifest.Read(doc.Parse(checker.MaxDocumentBytes))
		for _, object := range objects {
			// If the index can't be read, checking the document reports that.
			more, _ := w.changesOf(checker, object)
			changes |= more
		}
		return changes
	}, func(_ workspace.Placed, changes release.Set) { w.crdChanges |= changes })
	return w, err
}

// journey is one document's result at each stop, in its own coordinates. Stops that can't differ share one.
type journey struct {
	// docs has the document at each stop. They differ only where a chart gives each cluster its own.
	docs    []workspace.Placed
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
	checker := w.Input.CheckerFor(doc)
	j := &journey{docs: slices.Repeat([]workspace.Placed{doc}, len(w.Stops)), parsed: doc.Parse(checker.MaxDocumentBytes), results: make([]*verdict.Result, len(w.Stops))}
	j.objects, _ = manifest.Read(j.parsed)
	var changes release.Set
	for _, object := range j.objects {
		more, err := w.changesOf(checker, object)
		if err != nil {
			return nil, err
		}
		if w.followsMentions && len(mention.In(object)) > 0 {
			// What it names may be a custom kind of the input, which only another cluster treats differently.
			j.custom, changes = j.custom || w.Stops[0].Minor == 0, everyRelease
		}
		if changes |= more; !checker.Catalog.BuiltIn(object.GVK.Group) {
			j.custom, changes = true, changes|w.crdChanges
		}
	}
	for i, stop := range w.Stops {
		if i > 0 && stop.Minor != 0 && changes&only(max(stop.Minor, w.Stops[i-1].Minor)) == 0 && !restsOnSchema(j.results[i-1]) && !doc.DependsOnCluster() {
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
	doc, parsed := j.docs[stop], j.parsed
	checker, err := w.Stops[stop].Plain()
	if err == nil && (j.custom || doc.DependsOnCluster()) {
		var input *workspace.Snapshot
		if input, err = w.Stops[stop].Input(); err == nil {
			checker = input.CheckerFor(doc).WithSettings(checker.Settings)
			parsed = j.builtFor(input, stop)
		}
	}
	if err != nil {
		return err
	}
	// What a chart doesn't send to a cluster has no problem there.
	result := verdict.Result{Result: protocol.Result{Objects: make([]protocol.Object, len(j.objects))}}
	if parsed != nil {
		result = checker.Document(parsed)
	}
	j.results[stop], j.checks = &result, j.checks+1
	return nil
}

// builtFor returns the document as a stop's own build has it, or nil if that has no such object.
func (j *journey) builtFor(input *workspace.Snapshot, stop int) *document.Parsed {
	if !j.docs[stop].DependsOnCluster() || len(j.objects) != 1 {
		return j.parsed
	}
	doc, found := input.Counterpart(j.docs[stop])
	if !found {
		return nil
	}
	j.docs[stop] = doc
	return doc.Parse(input.Checker.MaxDocumentBytes)
}

// each works on every document, on all cores where the input allows, and emits in order until one fails.
func each[T any](ctx context.Context, way Way, work func(workspace.Placed) (T, error), emit func(workspace.Placed, T)) error {
	type outcome struct {
		value T
		err   error
	}
	var failure error
	err := workspace.Stream(ctx, way.Input, func(_ *verdict.Checker, doc workspace.Placed, _ func() verdict.Result) outcome {
		value, err := work(doc)
		return outcome{value, err}
	}, func(doc workspace.Placed, o outcome) {
		if failure = cmp.Or(failure, o.err); failure == nil {
			emit(doc, o.value)
		}
	})
	return cmp.Or(failure, err)
}

// skips asks a skipper about a document by its result on the first stop.
func skips(skipper *workspace.Skipper, doc workspace.Placed, result *verdict.Result) bool {
	return doc.Build == nil && skipper.Skips(doc, result.InFile(doc.File, doc.Document))
}
