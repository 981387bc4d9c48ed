package recordings

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Flags are those of `kubectl apply`.
type Flags []string

// Options are the flags as the engine takes them.
func (f Flags) Options() protocol.ApplyOptions {
	options := protocol.ApplyOptions{ServerSide: slices.Contains(f, "--server-side"), ForceConflicts: slices.Contains(f, "--force-conflicts")}
	for _, flag := range f {
		if manager, named := strings.CutPrefix(flag, "--field-manager="); named {
			options.FieldManager = manager
		}
		if subresource, named := strings.CutPrefix(flag, "--subresource="); named {
			options.Subresource = subresource
		}
	}
	return options
}

// Apply is an input over live objects, with the answer of `kubectl apply --dry-run=server --validate=strict`.
// The input, Says and Line are model-written and model-labelled.
type Apply struct {
	Name, Live, Input, Stderr string
	Flags                     Flags
	Accepted                  bool
	Stored                    json.RawMessage
	// Says are words that some problem must have, near Line.
	Says []string
	Line int
}

// Applies returns the recorded scenarios, and the mutants applied over their unchanged objects.
func Applies(t testing.TB) []Apply {
	type update struct {
		Apply
		Change       string
		Live, Object json.RawMessage
	}
	all := gzippedLines[Apply](t, Path("applies.jsonl.gz"))
	for _, u := range gzippedLines[update](t, Path("mutants", "updates.jsonl.gz")) {
		u.Name, u.Apply.Live, u.Input = u.Change, string(u.Live), string(u.Object)
		all = append(all, u.Apply)
	}
	return all
}
