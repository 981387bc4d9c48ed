package engine

import (
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/explain"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

func (e *Engine) handleSchemas() {
	handle(e, func(q protocol.Explain) (protocol.Explanation, error) {
		c, err := e.catalog(q.Side)
		if err != nil {
			return protocol.Explanation{}, err
		}
		return explain.Explain(c, e.settings.Rules, q)
	})
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Starter) (string, error) {
		return explain.Starter(s.Checker, q.GVK)
	})
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Search) (protocol.Hits, error) {
		if read := explain.FetchFor(s.Checker.Catalog, q.Query); read != e.indexedPackCRDs {
			e.indexed, e.indexedPackCRDs = nil, read
		}
		return e.indexOf(s.Checker.Catalog).Search(q.Query, q.Limit), nil
	})
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Users) ([]protocol.Hit, error) {
		return e.indexOf(s.Checker.Catalog).Users(q.Definition), nil
	})
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.Export) (protocol.Exported, error) {
		return explain.Export(c, q.Write)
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

// indexOf keeps the search index of the last catalog that was searched.
func (e *Engine) indexOf(c *catalog.Catalog) *explain.Index {
	if e.indexed != c {
		e.indexed, e.index = c, explain.NewIndex(c)
	}
	return e.index
}
