package engine

import (
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/catalog"
	"github.com/kindscope/kindscope/scheme/internal/explain"
	"github.com/kindscope/kindscope/scheme/internal/request"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

func (e *Engine) handleRequests() {
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Build) (protocol.Request, error) {
		return request.Build(s.Checker.Catalog, q.Call, func() string {
			// A kind without a schema has no starter.
			starter, _ := explain.Starter(s.Checker, q.Call.GVK)
			return starter
		})
	})
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.ReadCalls) ([]protocol.ReadCall, error) {
		return request.Read(c, q.Text)
	})
}
