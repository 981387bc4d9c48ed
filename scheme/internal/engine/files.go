package engine

import (
	"errors"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/crdtest"
	"github.com/kindscope/kindscope/scheme/internal/answer/explain"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// handleFiles registers the questions that the page never asks.
func (e *Engine) handleFiles() {
	open := func(q protocol.Open) (*repository.Repository, error) {
		if q.Builds != nil && e.builders == nil {
			return nil, errors.New("kustomizations and charts can't be built, since the builders aren't loaded")
		}
		return repository.Open(q, e.builders, e.settings.MaxDocumentBytes)
	}
	handle(e, func(q protocol.Open) (protocol.Opened, error) { return open(q) })
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.FindBuilds) (protocol.FoundBuilds, error) {
		opened, err := open(q.Open)
		if err != nil {
			return protocol.FoundBuilds{}, err
		}
		return opened.FindBuilds(e.asking, capabilities(c))
	})
	e.handleEditing()
	handle(e, e.check)
	handle(e, e.needs)
	handle(e, func(q protocol.TestCRDs) (protocol.Tested, error) {
		checker, err := e.checker(protocol.Side{})
		if err != nil {
			return protocol.Tested{}, err
		}
		return crdtest.Run(e.asking, checker, q)
	})
	handle(e, e.rewriteFiles)
	handle(e, e.compareFiles)
	handleWithCatalog(e, e.indexPacks)
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.FindKinds) ([]protocol.GVK, error) {
		kinds, err := repositoryOf(q.Opened, nil).Kinds(e.asking, e.settings.MaxDocumentBytes)
		return slices.DeleteFunc(kinds, func(kind protocol.GVK) bool { return !c.IsCustom(kind) }), err
	})
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.Export) (protocol.Exported, error) {
		return explain.Export(c, q.Write)
	})
}
