package rules

import (
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/util/compatibility"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	basecompatibility "k8s.io/component-base/compatibility"
	"k8s.io/component-base/featuregate"

	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
)

// Kubernetes reads its feature gates and its CEL version from globals. This file replaces
// those globals with ones that follow the settings of the current requests. Requests with
// the same settings run concurrently, and any other request waits for them to finish.
var globals = struct {
	sync.Mutex
	free    sync.Cond
	holders int
	held    settings
	// current is nil while no request is running.
	current atomic.Pointer[emulatedGates]
	made    map[settings]*emulatedGates
}{made: map[settings]*emulatedGates{}}

type settings struct {
	gate.Target
	// oldCEL is only set for CRDs. The validation of admission policies caches
	// the first CEL version that it sees, so it must never see an old one.
	oldCEL bool
}

type emulatedGates struct {
	gates map[featuregate.Feature]bool
	cel   basecompatibility.EffectiveVersion
}

// hold sets the globals to a server's settings until release is called. A caller that already holds them must not call it again.
func hold(wanted settings) (release func()) {
	if wanted.IsDefault() {
		wanted = settings{}
	}
	globals.Lock()
	defer globals.Unlock()
	for globals.holders > 0 && globals.held != wanted {
		globals.free.Wait()
	}
	if globals.holders++; globals.holders == 1 {
		if globals.made[wanted] == nil {
			globals.made[wanted] = newEmulatedGates(wanted)
		}
		globals.current.Store(globals.made[wanted])
	}
	globals.held = wanted
	return letGo
}

func letGo() {
	globals.Lock()
	defer globals.Unlock()
	if globals.holders--; globals.holders == 0 {
		globals.current.Store(nil)
		globals.free.Broadcast()
	}
}

func newEmulatedGates(s settings) *emulatedGates {
	release := version.MajorMinor(1, uint(s.Minor))
	e := &emulatedGates{gates: map[featuregate.Feature]bool{}}
	for name, specs := range utilfeature.DefaultMutableFeatureGate.GetAllVersioned() {
		// The defaults are copied too, since a map answers several times faster.
		if s == (settings{}) {
			e.gates[name] = utilfeature.DefaultFeatureGate.Enabled(name)
			continue
		}
		// A gate that was added in order to turn off old behaviour has that behaviour as its default in earlier versions.
		on := false
		for _, spec := range specs {
			if !spec.Version.GreaterThan(release) && spec.MinCompatibilityVersion == nil {
				on = spec.Default
			}
		}
		if gate.In(string(name), s.Minor).Stage != "" {
			on = s.On(string(name))
		}
		e.gates[name] = on
	}
	if s.oldCEL {
		e.cel = basecompatibility.NewEffectiveVersionFromString(release.String(), "", "")
	}
	return e
}

type heldGates struct {
	featuregate.MutableVersionedFeatureGate
}

func (g heldGates) Enabled(name featuregate.Feature) bool {
	if e := globals.current.Load(); e != nil {
		return e.gates[name]
	}
	return g.MutableVersionedFeatureGate.Enabled(name)
}

type heldVersions struct {
	basecompatibility.ComponentGlobalsRegistry
}

func (v heldVersions) EffectiveVersionFor(component string) basecompatibility.EffectiveVersion {
	if e := globals.current.Load(); e != nil && e.cel != nil {
		return e.cel
	}
	return v.ComponentGlobalsRegistry.EffectiveVersionFor(component)
}

func takeOverGlobals() {
	globals.free.L = &globals.Mutex
	gates := heldGates{utilfeature.DefaultMutableFeatureGate}
	utilfeature.DefaultFeatureGate, utilfeature.DefaultMutableFeatureGate = gates, gates
	compatibility.DefaultComponentGlobalsRegistry = heldVersions{compatibility.DefaultComponentGlobalsRegistry}
}
