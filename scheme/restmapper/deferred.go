package restmapper

import (
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Discovery is a cache of a server's groups.
type Discovery interface {
	Groups() ([]Group, error)
	// Fresh reports whether Groups came from the server rather than from an older copy.
	Fresh() bool
	// Invalidate makes the next Groups ask the server.
	Invalidate()
}

// Deferred builds its mapper on first use. If a lookup fails and the cache isn't fresh, it resets the cache
// and tries again, which is how kubectl finds a CRD that was just installed. It is safe for concurrent use.
type Deferred struct {
	state *deferredState
	trace *Trace
}

type deferredState struct {
	sync.Mutex
	discovery Discovery
	built     Mapper
}

// NewDeferred returns a mapper that hasn't yet read discovery.
func NewDeferred(discovery Discovery) *Deferred {
	return &Deferred{state: &deferredState{discovery: discovery}}
}

// Traced implements Mapper. The result shares this mapper's cache.
func (d *Deferred) Traced(trace *Trace) Mapper { return &Deferred{state: d.state, trace: trace} }

// Reset forgets the mapper and invalidates the discovery cache.
func (d *Deferred) Reset() {
	d.state.Lock()
	defer d.state.Unlock()
	d.state.discovery.Invalidate()
	d.state.built = nil
}

func (d *Deferred) mapper() (Mapper, error) {
	d.state.Lock()
	defer d.state.Unlock()
	if d.state.built == nil {
		groups, err := d.state.discovery.Groups()
		if err != nil {
			return nil, err
		}
		d.state.built = New(groups)
		if d.state.discovery.Fresh() {
			d.trace.add(StageDiscovery, "The mapper is built from the server's own discovery.")
		} else {
			d.trace.add(StageDiscovery, "The mapper is built from cached discovery, which may be stale.")
		}
	}
	return d.state.built.Traced(d.trace), nil
}

// retrying retries at most once, so that a cache which never becomes fresh can't cause a loop.
func retrying[T any](d *Deferred, ask func(Mapper) (T, error)) (answer T, err error) {
	for _, last := range []bool{false, true} {
		mapper, buildErr := d.mapper()
		if buildErr != nil {
			return answer, buildErr
		}
		if answer, err = ask(mapper); err == nil || last {
			break
		}
		if d.state.discovery.Fresh() {
			d.trace.add(StageDiscovery, "The cache is considered fresh, so the lookup isn't retried.")
			break
		}
		d.trace.add(StageDiscovery, "Nothing matched and the cache may be stale, so the mapper resets the cache and tries again.")
		d.Reset()
	}
	return answer, err
}

// KindFor implements meta.RESTMapper.
func (d *Deferred) KindFor(resource schema.GroupVersionResource) (schema.GroupVersionKind, error) {
	return retrying(d, func(m Mapper) (schema.GroupVersionKind, error) { return m.KindFor(resource) })
}

// KindsFor implements meta.RESTMapper.
func (d *Deferred) KindsFor(resource schema.GroupVersionResource) ([]schema.GroupVersionKind, error) {
	return retrying(d, func(m Mapper) ([]schema.GroupVersionKind, error) { return m.KindsFor(resource) })
}

// ResourceFor implements meta.RESTMapper.
func (d *Deferred) ResourceFor(resource schema.GroupVersionResource) (schema.GroupVersionResource, error) {
	return retrying(d, func(m Mapper) (schema.GroupVersionResource, error) { return m.ResourceFor(resource) })
}

// ResourcesFor implements meta.RESTMapper.
func (d *Deferred) ResourcesFor(resource schema.GroupVersionResource) ([]schema.GroupVersionResource, error) {
	return retrying(d, func(m Mapper) ([]schema.GroupVersionResource, error) { return m.ResourcesFor(resource) })
}

// RESTMapping implements meta.RESTMapper.
func (d *Deferred) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	return retrying(d, func(m Mapper) (*meta.RESTMapping, error) { return m.RESTMapping(kind, versions...) })
}

// RESTMappings implements meta.RESTMapper.
func (d *Deferred) RESTMappings(kind schema.GroupKind, versions ...string) ([]*meta.RESTMapping, error) {
	return retrying(d, func(m Mapper) ([]*meta.RESTMapping, error) { return m.RESTMappings(kind, versions...) })
}

// ResourceSingularizer implements meta.RESTMapper.
func (d *Deferred) ResourceSingularizer(resource string) (string, error) {
	return retrying(d, func(m Mapper) (string, error) { return m.ResourceSingularizer(resource) })
}
