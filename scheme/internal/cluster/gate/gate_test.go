package gate

import (
	"maps"
	"testing"

	utilfeature "k8s.io/apiserver/pkg/util/feature"
	_ "k8s.io/kubernetes/pkg/features" // registers the gates
)

func TestTheNewestReleaseHasTheDefaultsOfItsCode(t *testing.T) {
	compared := 0
	for name := range utilfeature.DefaultMutableFeatureGate.GetAll() {
		// client-go's own gates aren't listed.
		if state := In(string(name), Newest); state.Stage != "" {
			if compared++; state.On != utilfeature.DefaultFeatureGate.Enabled(name) {
				t.Errorf("%s is %+v, and the other way in the code", name, state)
			}
		}
	}
	if compared < 100 {
		t.Errorf("only %d gates are known", compared)
	}
}

func TestSettingsAreReadAsByAServer(t *testing.T) {
	got, err := Parse(" EnvFiles = true,,SidecarContainers=0")
	if want := map[string]bool{"EnvFiles": true, "SidecarContainers": false}; err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{"EnvFiles", "EnvFiles=maybe", "EnvFlies=true"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q is taken", text)
		}
	}
}

func TestAGateSwitchesOnlyWhereItExistsAndIsNotLocked(t *testing.T) {
	for _, c := range []struct {
		minor       int
		settings    string
		on, ignored bool
	}{
		{27, "SidecarContainers=true", false, true},
		{28, "", false, false},
		{28, "SidecarContainers=true", true, false},
		{29, "SidecarContainers=false", false, false},
		{33, "SidecarContainers=false", true, true},
	} {
		target, ignored, err := NewTarget(c.minor, c.settings)
		if on := target.On("SidecarContainers"); err != nil || on != c.on || (len(ignored) > 0) != c.ignored {
			t.Errorf("%+v: on is %t; %q, %v", c, on, ignored, err)
		}
	}
}
