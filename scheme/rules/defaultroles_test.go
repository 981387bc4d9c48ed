package rules

import (
	"reflect"
	"testing"

	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
)

func TestTheDefaultRolesAreThoseOfARealServer(t *testing.T) {
	setUp()
	computed, recorded := bootstrapPolicy(gate.Target{Minor: gate.Newest}), recordedRoles().In(gate.Newest)
	if len(computed) != len(recorded) {
		t.Fatalf("a server has %d roles and bindings, and not %d", len(recorded), len(computed))
	}
	for i := range computed {
		if !reflect.DeepEqual(computed[i], recorded[i]) {
			t.Errorf("a server has %+v, and not %+v", recorded[i], computed[i])
		}
	}
}

func TestEveryReleaseHasItsDefaultRoles(t *testing.T) {
	const oldest = 20
	for minor := oldest; minor <= gate.Newest; minor++ {
		if objects, doubt := New().DefaultPolicy(gate.Target{Minor: minor}); len(objects) < 100 || doubt != "" {
			t.Errorf("1.%d has %d; record it with internal/dev/recordaccess. %s", minor, len(objects), doubt)
		}
	}
}
