package worker

import (
	"runtime/debug"
	"runtime/metrics"
)

// WebAssembly never gives memory back, so the collector is lazy only up to a soft limit.
const (
	gcPercent  = 200
	leastLimit = 200 << 20
	// runtimeBytes is room for what the limit counts besides the heap.
	runtimeBytes = 48 << 20
)

// pacer keeps the limit 50% above the memory in use. With the heap at the limit, the collector would run constantly.
type pacer struct {
	live  []metrics.Sample
	limit int64
}

func newPacer() *pacer {
	debug.SetGCPercent(gcPercent)
	return &pacer{live: []metrics.Sample{{Name: "/gc/heap/live:bytes"}}}
}

func (p *pacer) adjust() {
	metrics.Read(p.live)
	if limit := max(leastLimit, int64(p.live[0].Value.Uint64())*3/2+runtimeBytes); limit != p.limit {
		p.limit = limit
		debug.SetMemoryLimit(limit)
	}
}
