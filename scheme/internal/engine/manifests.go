package engine

import (
	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/inspect"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
	"github.com/kindscope/kindscope/scheme/internal/rewrite"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

func (e *Engine) handleManifests() {
	handle(e, e.check)
	handle(e, func(q protocol.Write) (protocol.Done, error) {
		return protocol.Done{}, e.editor.Write(q.Names, q.Files)
	})
	handleWithEditor(e, func(s *workspace.Sitting, q protocol.Review) (protocol.Report, error) { return s.Review(q.Cursor), nil })
	handleWithEditor(e, func(s *workspace.Sitting, q protocol.Inspect) (protocol.Detail, error) {
		selection, err := selectObject(s, q.Cursor)
		if err != nil {
			return protocol.Detail{}, err
		}
		return inspect.Detail(s.Judge.Catalog, selection.Object, selection.Judged, q), nil
	})
	handleWithEditor(e, func(s *workspace.Sitting, q protocol.Trace) ([]protocol.Step, error) {
		selection, err := s.Select(q.Cursor)
		if err != nil {
			return nil, err
		}
		return inspect.Trace(s.Judge, selection.Origin, selection.Parsed, selection.Object), nil
	})
	handleWithEditor(e, func(s *workspace.Sitting, _ protocol.Owners) ([]protocol.OwnerNode, error) {
		var graph inspect.OwnerGraph
		if s.Mentions("ownerReferences") {
			s.Objects(func(doc workspace.Placed, object *manifest.Object) { graph.Add(doc.File, object) })
		}
		return graph.Nodes(), nil
	})
}

func selectObject(s *workspace.Sitting, cursor protocol.Place) (workspace.Selection, error) {
	selection, err := s.Select(cursor)
	if err == nil && selection.Object == nil {
		err = workspace.ErrNoObject
	}
	return selection, err
}

func (e *Engine) check(q protocol.Check) (protocol.Done, error) {
	c, err := e.catalog(protocol.Side{})
	if q.Release != "" {
		c, err = e.build(q.Release, e.use.Sources)
	}
	if err != nil {
		return protocol.Done{}, err
	}
	settings := e.settings
	settings.Depth, settings.IgnoreMissingSchemas = q.Depth, q.IgnoreMissingSchemas
	return protocol.Done{}, workspace.Each(verdict.NewJudge(c, settings), q.Files,
		func(judge *verdict.Judge, doc workspace.Placed, result func() verdict.Result) protocol.Findings {
			findings := result().InFile(doc.File, doc.Document)
			if q.Trace || q.Depth == protocol.DryRun {
				elaborate(&findings, judge, doc, q.Trace)
			}
			return findings
		}, q.Emit)
}

// elaborate adds what needs a document's objects again: how each was stored, and its trace.
func elaborate(findings *protocol.Findings, judge *verdict.Judge, doc workspace.Placed, trace bool) {
	parsed := doc.Parse(judge.MaxDocumentBytes)
	objects, _ := manifest.Read(parsed)
	for i, object := range objects {
		judged := &findings.Objects[i]
		if judged.Stored != nil {
			judged.Difference = rewrite.Difference(object.Value, manifest.Decode(judged.Stored))
		}
		if trace {
			judged.Trace = inspect.Trace(judge, doc.Origin, parsed, object)
		}
	}
	if trace && len(objects) == 0 && protocol.HasError(findings.Problems) {
		findings.Trace = inspect.Trace(judge, doc.Origin, parsed, nil)
	}
}
