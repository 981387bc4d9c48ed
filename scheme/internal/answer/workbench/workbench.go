// Package workbench checks an object against a CRD or a policy that is being written, and explains each CEL expression.
package workbench

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/rewrite"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

// Workbench remembers what it has read and compiled, so that an edit of the object doesn't compile the CRD again.
type Workbench struct {
	base *verdict.Checker
	// reviewer checks the definitions, which editor holds.
	reviewer *verdict.Checker
	editor   workspace.Editor
	defined  *definitions
	// checker checks the object. Its cluster holds the definitions, even those that a server would refuse, and the older version.
	checker *verdict.Checker
	bench   protocol.Bench
}

// Load brings the workbench up to date with its editors. Base gives the cluster, whose live objects are left out.
func (w *Workbench) Load(base *verdict.Checker, bench protocol.Bench) error {
	if base != w.base {
		empty, settings := *base.Cluster, base.Settings
		empty.Live, settings.Conventions = nil, true
		*w = Workbench{base: base, reviewer: verdict.NewChecker(&empty, settings)}
	}
	if !protocol.IsUpdatable(bench.Subresource) || strings.TrimSpace(bench.Old) == "" {
		bench.Subresource = ""
	}
	if w.defined == nil || bench.Definition != w.bench.Definition {
		if err := w.editor.Write([]string{protocol.DefinitionPane}, []protocol.File{protocol.FileOf(protocol.DefinitionPane, []byte(bench.Definition))}); err != nil {
			return err
		}
		w.defined, w.checker = readDefinitions(bench.Definition, w.reviewer), nil
	}
	if w.checker == nil || bench.Old != w.bench.Old || bench.Subresource != w.bench.Subresource {
		w.hold(bench)
	}
	w.bench = bench
	return nil
}

// hold makes the cluster that the object is sent to. An older version makes that a plain update, as a controller sends one.
func (w *Workbench) hold(bench protocol.Bench) {
	old := readPane(protocol.OldPane, bench.Old, w.base.MaxDocumentBytes)
	set := live.NewSet(protocol.Live{ApplyOptions: protocol.ApplyOptions{Replaces: len(old.objects) > 0, Subresource: bench.Subresource}})
	for _, pane := range []pane{w.defined.pane, w.defined.supposed, old} {
		for _, parsed := range pane.documents {
			set.Add(0, pane.name, parsed, w.base.MaxDocumentBytes)
		}
	}
	// The definitions' cluster has them already, and what was compiled for it can then be kept.
	set.CRDs.CRDs = nil
	settings := w.base.Settings
	settings.Depth, settings.ExplainRules = protocol.DryRun, true
	next := verdict.NewChecker(w.defined.cluster.Holding(set), settings)
	if w.checker != nil {
		next.TakeOver(w.checker)
	}
	w.checker = next
}

// sent is the first object of its editor, with what came of sending it.
type sent struct {
	pane
	// object is nil when the editor has none.
	object *manifest.Object
	result protocol.Result
	server.Explained
}

// whyUnexplained is for an object whose request didn't reach the expressions.
func (s sent) whyUnexplained() string {
	if checked := s.result.Objects[0]; checked.Verdict != protocol.Rejected {
		return "No expression ran. " + checked.Basis
	}
	return "No expression ran, since the object is refused before that."
}

func (w *Workbench) readObject() sent {
	s := sent{pane: readPane(protocol.ObjectPane, w.bench.Object, w.base.MaxDocumentBytes)}
	if len(s.objects) > 0 {
		s.object = s.objects[0]
	}
	return s
}

// send checks the documents up to the first that has an object. The trial may be nil.
func (w *Workbench) send(s sent, trial *server.Trial) sent {
	settings := w.checker.Settings
	settings.Try = trial
	for _, parsed := range s.documents {
		result := w.checker.WithSettings(settings).Apply(parsed, w.checker.Live.Begin(live.Scope{}))
		placed := result.InFile(s.name, parsed.Document)
		if s.result.Problems = append(s.result.Problems, placed.Problems...); len(placed.Objects) > 0 {
			s.result.Objects, s.Explained = placed.Objects[:1], result.Applied[0].Explained
			break
		}
	}
	return s
}

// Review gives the verdicts on the definitions and on the object, and explains every expression.
func (w *Workbench) Review(ctx context.Context) (report protocol.BenchReport, _ error) {
	snapshot, err := w.editor.Snapshot(ctx, w.reviewer)
	if err != nil {
		return report, err
	}
	definitions, err := snapshot.Review(ctx, protocol.Place{File: protocol.DefinitionPane, Line: 1})
	if err != nil {
		return report, err
	}
	s := w.send(w.readObject(), nil)
	report.Definitions, report.Problems = definitions.Nearby, slices.Concat(definitions.Problems, s.result.AllProblems())
	for _, problem := range w.checker.Live.LeftOut() {
		if problem.File == protocol.OldPane {
			report.Problems = append(report.Problems, problem)
		}
	}
	if s.object != nil {
		checked := s.result.Objects[0]
		if checked.Stored != nil {
			checked.Difference = rewrite.Difference(s.object.Value, manifest.Decode(checked.Stored))
		}
		checked.Problems, checked.Stored, report.Object = nil, nil, &checked
		if definitions.Rejected > 0 {
			report.Notes = append(report.Notes, "A server would refuse the definition. The object was checked as if it had been accepted.")
		}
	}
	if len(s.objects) > 1 {
		report.Notes = append(report.Notes, fmt.Sprintf("Only the first of the %d objects was checked.", len(s.objects)))
	}
	kind := w.kindOf(s)
	if kind != nil {
		report.Sets = append(report.Sets, w.rulesOfKind(kind, s))
	}
	for _, policy := range w.defined.policies {
		report.Sets = append(report.Sets, w.rulesOfPolicy(policy, s))
	}
	report.Scopes, report.DefaultScope = w.scopes(kind)
	return report, nil
}
