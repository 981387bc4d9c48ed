package engine

import (
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/apicall"
	"github.com/kindscope/kindscope/scheme/internal/answer/explain"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

func (e *Engine) handleRequests() {
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Build) (protocol.Request, error) {
		return apicall.Build(s.Checker.Catalog, q.Call, func() string {
			// A kind without a schema has no starter.
			starter, _ := explain.Starter(s.Checker, q.Call.GVK)
			return starter
		})
	})
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.ReadCalls) ([]protocol.ReadCall, error) {
		return apicall.Read(c, q.Text)
	})
}
