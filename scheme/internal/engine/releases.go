package engine

import (
	"cmp"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/pack"
)

func (e *Engine) handleReleases() {
	handle(e, e.history)
	e.handleUpgrades()
}

func (e *Engine) history(q protocol.History) (protocol.Timeline, error) {
	checker, err := e.showing(q.Side, q.GVK)
	if err != nil {
		return protocol.Timeline{}, err
	}
	project, version := e.projectOf(checker.Catalog, q.GVK)
	if project == nil {
		return e.library.Timeline(q.GVK)
	}
	timeline := pack.Timeline(project, q.GVK)
	timeline.InUse = version
	return timeline, nil
}

// upgradeOf makes a bare release or pack the old side's cluster with that change, so that its other kinds stay.
func upgradeOf(old, next protocol.Side) protocol.Side {
	switch {
	case next.Source != "":
	case next.Release != "":
		next.Source, next.Pack = old.Source, cmp.Or(next.Pack, old.Pack)
	case next.Pack != "":
		next.Source, next.Release = old.Source, old.Release
	}
	return next
}
