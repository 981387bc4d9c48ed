package scheme_test

import (
	"strings"
	"testing"

	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
)

func TestEachWriteChangesOnlyItsOwnPartOfTheObject(t *testing.T) {
	explorer := withPools()
	stores := func(want string) func(scheme.Reply, error) []byte {
		return func(reply scheme.Reply, err error) []byte {
			t.Helper()
			if _, got, _ := strings.Cut(string(reply.Stored), `"spec":`); err != nil || got != want {
				t.Fatalf("stored %s, want %s: %v %v", got, want, reply.Problems, err)
			}
			return reply.Stored
		}
	}
	stored := stores(`{"size":5,"zone":"north"}}`)(explorer.Create(pool("spec: {size: 5, zone: north}\nstatus: {ready: 9}")))
	stored = stores(`{"size":5,"zone":"north"},"status":{"ready":2}}`)(explorer.UpdateStatus(stored, pool("spec: {size: 7}\nstatus: {ready: 2}")))
	// An update merges nothing, so the zone goes and the size gets its default.
	stores(`{"size":3},"status":{"ready":2}}`)(explorer.Update(stored, pool("spec: {}\nstatus: {ready: 9}")))
}

func TestWhatNeverReachesTheRulesIsAnErrorAndNoRefusal(t *testing.T) {
	explorer := withPools()
	errorOf := func(_ scheme.Reply, err error) error { return err }
	for want, err := range map[string]error{
		"CRD isn't loaded":     errorOf(explorer.Create([]byte("apiVersion: example.com/v1\nkind: Lake\nmetadata: {name: a}"))),
		"object:4:":            errorOf(explorer.Create(pool("spec: ["))),
		"this text has 0":      errorOf(explorer.Create(nil)),
		"this text has 2":      errorOf(explorer.Create([]byte(string(pool("---\n")) + string(pool(""))))),
		"no Pool of this name": errorOf(explorer.Update([]byte("apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: red}"), pool(""))),
		"can't be read":        errorOf(explorer.Update(pool("spec: ["), pool(""))),
		"set Options.Rules":    errorOf(scheme.New(scheme.Options{Samples: samples.FS}).Create(pool(""))),
		"undeclared reference": explorer.Install("bad.yaml", []byte(strings.Replace(poolCRD, "oldSelf", "oldself", 1))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
