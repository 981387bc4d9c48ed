package engine

import (
	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/catalog"
	"github.com/kindscope/kindscope/scheme/internal/explain"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

func (e *Engine) handleSchemas() {
	handle(e, func(q protocol.Explain) (protocol.Explanation, error) {
		c, err := e.catalogHaving(q.GVK)
		if err != nil {
			return protocol.Explanation{}, err
		}
		return explain.Explain(c, e.settings.Rules, q)
	})
	handle(e, func(q protocol.Starter) (string, error) {
		c, err := e.catalogHaving(q.GVK)
		if err != nil {
			return "", err
		}
		return explain.Starter(c, q.GVK)
	})
	handleWithEditor(e, func(s *workspace.Sitting, q protocol.Search) (protocol.Hits, error) {
		return e.indexOf(s.Judge.Catalog).Search(q.Query, q.Limit), nil
	})
	handleWithEditor(e, func(s *workspace.Sitting, q protocol.Users) ([]protocol.Hit, error) {
		return e.indexOf(s.Judge.Catalog).Users(q.Definition), nil
	})
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.Export) (protocol.Exported, error) {
		return explain.Export(c, q.Write)
	})
	handleWithEditor(e, func(s *workspace.Sitting, q protocol.Complete) ([]protocol.Completion, error) {
		doc, line, column := s.DocumentAt(q.Cursor)
		return explain.Complete(s.Judge.Catalog, string(doc.Text), line, column, e.settings.MaxDocumentBytes), nil
	})
	handleWithEditor(e, func(s *workspace.Sitting, q protocol.Hover) (protocol.Field, error) {
		doc, line, column := s.DocumentAt(q.Cursor)
		return explain.Hover(s.Judge.Catalog, e.settings.Rules, doc.Parse(e.settings.MaxDocumentBytes), line, column), nil
	})
}

// indexOf keeps the search index of the last catalog that was searched.
func (e *Engine) indexOf(c *catalog.Catalog) *explain.Index {
	if e.indexed != c {
		e.indexed, e.index = c, explain.NewIndex(c)
	}
	return e.index
}
