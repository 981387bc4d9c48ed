package engine

import (
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/explain"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

func (e *Engine) handleSchemas() {
	handle(e, func(q protocol.Explain) (protocol.Explanation, error) {
		checker, err := e.showing(q.Side, q.GVK)
		if err != nil {
			return protocol.Explanation{}, err
		}
		return explain.Explain(checker.Catalog, e.settings.Rules, q)
	})
	handle(e, func(q protocol.Illustrate) (protocol.Illustration, error) {
		checker, err := e.showing(q.Side, q.GVK)
		if err != nil {
			return protocol.Illustration{}, err
		}
		return explain.Illustrate(checker, q)
	})
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Starter) (string, error) {
		return explain.Starter(s.Checker, q.GVK)
	})
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Complete) ([]protocol.Completion, error) {
		doc, line, column := s.DocumentAt(q.Cursor)
		return explain.Complete(s.Checker.Catalog, string(doc.Text), line, column, e.settings.MaxDocumentBytes), nil
	})
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Hover) (protocol.Field, error) {
		doc, line, column := s.DocumentAt(q.Cursor)
		return explain.Hover(s.Checker.Catalog, e.settings.Rules, doc.Parse(e.settings.MaxDocumentBytes), line, column), nil
	})
}
