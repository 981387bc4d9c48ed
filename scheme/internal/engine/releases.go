package engine

import (
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (e *Engine) handleReleases() {
	handle(e, func(q protocol.History) (protocol.Timeline, error) { return e.library.Timeline(q.GVK) })
	e.handleUpgrades()
}

// upgradeOf makes a bare release after a source that source's cluster on the release, so that its custom kinds stay.
func upgradeOf(old, next protocol.Side) protocol.Side {
	if next.Source == "" && next.Release != "" {
		next.Source = old.Source
	}
	return next
}
