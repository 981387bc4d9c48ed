package engine

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/inspect"
	"github.com/kindscope/kindscope/scheme/internal/answer/rewrite"
	"github.com/kindscope/kindscope/scheme/internal/cluster"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

func (e *Engine) handleManifests() {
	handle(e, func(q protocol.FindSecrets) (protocol.SecretsFound, error) {
		return document.WithoutSecrets([]byte(q.Text), e.settings.MaxDocumentBytes), nil
	})
	handle(e, func(q protocol.Write) (protocol.Done, error) {
		if err := e.writeLive(q); err != nil {
			return protocol.Done{}, err
		}
		return protocol.Done{}, e.editor.Write(q.Names, q.Files)
	})
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Review) (protocol.Report, error) {
		return s.Review(e.asking, q.Cursor)
	})
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Inspect) (protocol.Detail, error) {
		selection, err := e.selectObject(s, q.Cursor)
		if err != nil {
			return protocol.Detail{}, err
		}
		return inspect.Detail(s.Checker.Catalog, selection.Object, selection.Checked, q), nil
	})
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Trace) ([]protocol.Step, error) {
		selection, err := s.Select(e.asking, q.Cursor)
		if err != nil {
			return nil, err
		}
		return inspect.Trace(selection.Checker, selection.Origin, selection.Parsed, selection.Object), nil
	})
	handleWithEditor(e, func(s *workspace.Snapshot, _ protocol.Owners) (protocol.Graph, error) {
		return inspect.Owners(e.asking, s)
	})
	handleWithEditor(e, func(s *workspace.Snapshot, _ protocol.References) (protocol.Relations, error) {
		return s.References(e.asking)
	})
}

func (e *Engine) selectObject(s *workspace.Snapshot, cursor protocol.Place) (workspace.Selection, error) {
	selection, err := s.Select(e.asking, cursor)
	if err == nil && selection.Object == nil {
		err = workspace.ErrNoObject
	}
	return selection, err
}

func (e *Engine) check(q protocol.Check) (answer protocol.Checked, err error) {
	if q.Base != nil && !q.Plan {
		return e.checkSince(q)
	}
	snapshot, err := e.openForCheck(q)
	if err != nil {
		return answer, err
	}
	if reading := snapshot.Reading(nil); len(reading.Problems)+reading.Silenced > 0 {
		q.Emit(protocol.Result{Problems: reading.Problems, Silenced: reading.Silenced})
	}
	var skipper workspace.Skipper
	err = workspace.Stream(e.asking, snapshot, func(checker *verdict.Checker, doc workspace.Placed, result func() verdict.Result) protocol.Result {
		own := result()
		found := own.InFile(doc.File, doc.Document)
		if q.Trace || q.Plan || q.Depth == protocol.DryRun {
			elaborate(&found, checker, doc, own.Applied, q)
		}
		for i := range found.Objects {
			if found.Objects[i].Unit = doc.UnitTitle(); q.Plan {
				completePlan(&found.Objects[i], snapshot, doc)
			}
		}
		// Problems have lost the document's own values already.
		if q.Trace || q.Depth == protocol.Identify || own.Applied != nil {
			inspect.HideSecretValues(&found, doc.Document, own.Applied)
		}
		return found
	}, func(doc workspace.Placed, found protocol.Result) {
		if !skipper.Skips(doc, found) {
			q.Emit(found)
		}
	})
	if answer.Reading = snapshot.Reading(&skipper); err == nil && q.Plan {
		answer.Gone, answer.SinceBase, err = snapshot.Gone(e.asking)
	}
	return answer, err
}

func (e *Engine) openForCheck(q protocol.Check) (*workspace.Snapshot, error) {
	base, err := e.checker(protocol.Side{Release: q.Release})
	if err != nil {
		return nil, err
	}
	settings := e.settings
	settings.ExcuseKindsOfPacks, settings.TriesOtherVersions = false, true
	settings.Depth, settings.IgnoreMissingSchemas, settings.Silence = q.Depth, q.IgnoreMissingSchemas, q.Silence
	settings.Placeholders, settings.References, settings.Conventions = q.Placeholders, q.References, q.Conventions
	var target *cluster.Cluster
	var older workspace.Older
	if q.Base != nil {
		target, older, err = e.withRevision(base.Cluster, q, settings)
	} else {
		target, older.Units, err = e.withLive(base.Cluster, q.Live, settings)
	}
	if err != nil {
		return nil, err
	}
	input := repositoryOf(q.Opened, q.Files)
	if q.Plan {
		// A build of test values can only be compared with an older one of the same.
		input = input.WithoutTests(len(older.Units) > 0)
	}
	// A chart that saw the older manifests' CRDs on one side only would seem to have changed.
	served := target.Catalog
	if older.Revision != nil || len(older.Units) > 0 {
		served = base.Catalog
	}
	contents, err := input.Build(e.asking, capabilities(served))
	if err != nil {
		return nil, err
	}
	return workspace.Open(e.asking, verdict.NewChecker(target, settings), contents, older)
}

// completePlan names the namespace that a controller supplies, and clears the create action if the object may exist already.
func completePlan(object *protocol.Object, snapshot *workspace.Snapshot, doc workspace.Placed) {
	if object.Namespace == "" && object.Namespaced {
		object.Namespace = doc.AsWritten(doc.Applied().Namespace)
	}
	if object.Action == protocol.Create && snapshot.MayHaveExisted(doc, *object) {
		object.Action, object.Plan = "", &protocol.ObjectPlan{Changes: []protocol.FieldChange{}, Note: "It was checked as a new object, but may exist already."}
	}
}

// elaborate adds what needs a document's objects again: how each was stored, its plan and its trace.
func elaborate(found *protocol.Result, checker *verdict.Checker, doc workspace.Placed, applied []verdict.Applied, q protocol.Check) {
	parsed := doc.Parse(checker.MaxDocumentBytes)
	objects, _ := manifest.Read(parsed)
	for i, object := range objects {
		checked := &found.Objects[i]
		if checked.Stored != nil {
			checked.Difference = rewrite.Difference(object.Value, manifest.Decode(checked.Stored))
		}
		if applied != nil {
			if checker = applied[i].Checker; q.Plan {
				checked.Plan = inspect.Plan(object, *checked, applied[i])
			}
		}
		if q.Trace {
			checked.Trace = inspect.Trace(checker, doc.Origin, parsed, object)
		}
	}
	if q.Trace && len(objects) == 0 && diag.HasError(found.Problems) {
		found.Trace = inspect.Trace(checker, doc.Origin, parsed, nil)
	}
}
