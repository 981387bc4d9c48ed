package conformance

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kindscope/kindscope/internal/dev/mutate"
	"github.com/kindscope/kindscope/internal/dev/recordings"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

const manager = "conformance"

func nameOf(o object) string {
	metadata, _ := o["metadata"].(object)
	name, _ := metadata["name"].(string)
	return name
}

func (s server) apply(t *testing.T, o object, dryRun bool) reply {
	return send(t, s.client.Patch(types.ApplyPatchType).AbsPath(s.collection(o), nameOf(o)).Param("fieldManager", manager), o, dryRun)
}

// tryOver returns the stored object, and the reply to a dry run over it. The server's own controllers write to
// a few kinds, so it asks until the object has stood still.
func (s server) tryOver(t *testing.T, stored, changed object) ([]byte, reply) {
	get := func() []byte {
		return must(s.client.Get().AbsPath(s.collection(stored), nameOf(stored)).DoRaw(t.Context()))
	}
	for {
		if twin, r := get(), s.apply(t, changed, true); bytes.Equal(twin, get()) {
			return twin, r
		}
	}
}

// harmless is a valid object that can really be stored: its webhooks match nothing, and no other test has its Namespace's name.
func harmless(base object) object {
	webhooks, _ := base["webhooks"].([]any)
	for i := range webhooks {
		base = mutate.Changed(base, []any{"webhooks", i, "rules"}, mutate.Removed{}).(object)
	}
	if base["kind"] == "Namespace" || nameOf(base) == "" {
		base = mutate.Changed(base, []any{"metadata", "name"}, "updated").(object)
	}
	return base
}

func updateDisagreement(checked protocol.Object, r reply) string {
	accepted := r.code == http.StatusCreated
	if accepted != (checked.Verdict == protocol.Accepted) {
		return fmt.Sprintf("we say %s %v, the server %d %s", checked.Verdict, checked.Problems, r.code, r.status.Message)
	} else if accepted {
		return strings.Join(recordings.StoredDifference(checked.Stored, r.body), "; ")
	}
	return ""
}

func TestUpdatesOfEveryKindGetTheServersVerdict(t *testing.T) {
	s := connect(t)
	s.installCRD(t)
	entered := map[string]bool{}
	compared, rejected := 0, 0
	for _, base := range validObjects(t) {
		base = harmless(base)
		kind, stored := kindOf(base), s.apply(t, base, false)
		if stored.code != http.StatusCreated {
			t.Errorf("%s isn't valid to begin with: %s", kind, stored.status.Message)
			continue
		}
		fields := must(protocol.Ask(s.explorer, protocol.Explain{GVK: kind, Recursive: true})).Field.Fields
		for _, m := range slices.Concat([]mutant{{"nothing", base}}, alterations(base), additions(base, nil, fields, entered)) {
			if nameOf(m.object) != nameOf(base) {
				continue
			}
			twin, r := s.tryOver(t, base, m.object)
			live := &protocol.Live{Applies: true, Files: []protocol.File{protocol.FileOf("live.json", twin)}, ApplyOptions: protocol.ApplyOptions{ServerSide: true, FieldManager: manager}}
			if mentions(r.status.Message, aboutTheCluster) {
				continue
			}
			if compared++; r.code != http.StatusCreated {
				rejected++
			}
			if why := updateDisagreement(checkOver(t, s.explorer, m.object, live), r); why != "" {
				t.Errorf("%s, %s: %.600s", kind, m.change, why)
			}
		}
		// Without its controller, a Namespace never finishes terminating, and nor does what has a finalizer.
		if kind.Kind != "Namespace" {
			s.apply(t, mutate.Changed(base, []any{"metadata", "finalizers"}, mutate.Removed{}).(object), false)
			must(s.client.Delete().AbsPath(s.collection(base), nameOf(base)).Param("propagationPolicy", "Background").Param("gracePeriodSeconds", "0").DoRaw(t.Context()))
		}
	}
	t.Logf("compared %d updates, of which the server rejected %d", compared, rejected)
}
