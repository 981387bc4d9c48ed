package engine

// These run without the rules, which would take minutes to instrument.

import (
	"errors"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/recordings"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

func attached(data []byte) protocol.Attached {
	return protocol.Attached{Files: []protocol.File{protocol.FileOf("fuzzed", data)}}
}

func askAll(t *testing.T, e *Engine, questions ...any) {
	for _, question := range questions {
		if _, err := e.Ask(question); err != nil && !errors.Is(err, workspace.ErrNoObject) {
			t.Errorf("%s: %v", protocol.Name(question), err)
		}
	}
}

func FuzzAnyTextGetsAnAnswer(f *testing.F) {
	for _, recorded := range recordings.Cases(f) {
		f.Add(recordings.Read(f, recorded.Input), uint8(3), uint8(5))
	}
	e := New(Options{Samples: samples.FS})
	f.Fuzz(func(t *testing.T, text []byte, line, column uint8) {
		cursor := protocol.Place{File: "fuzzed", Line: int(line), Column: int(column)}
		askAll(t, e, protocol.Write{Names: []string{"fuzzed"}, Attached: attached(text)},
			protocol.Complete{Cursor: cursor}, protocol.Hover{Cursor: cursor}, protocol.Owners{},
			protocol.Inspect{Cursor: cursor, Lookup: "spec.a"}, protocol.Trace{Cursor: cursor}, protocol.Clean{Cursor: cursor})
		report, err := protocol.Ask(e, protocol.Review{Cursor: cursor})
		for _, problem := range report.Problems {
			if problem.Line < 1 || problem.Column < 1 || problem.Message == "" {
				t.Errorf("a problem lacks its place or cause: %+v", problem)
			}
		}
		if err != nil {
			t.Error(err)
		}
	})
}

func FuzzAnySourceLoadsOrSaysWhy(f *testing.F) {
	for _, name := range []string{"aggregated/api.json", "api-resources.txt", "legacy/apis.json", "legacy/apis__apps__v1.json", "kubectl-cache.tar.gz"} {
		f.Add(recordings.Read(f, recordings.Path("crowded", "dumps", name)))
	}
	for _, recorded := range recordings.Cases(f) {
		if recorded.CRD != "" {
			f.Add(recordings.Read(f, recorded.CRD))
		}
	}
	f.Add(recordings.Read(f, "../../testdata/dump-format-1.json"))
	e := New(Options{Samples: samples.FS})
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := e.Ask(protocol.Load{ID: "a", Name: "fuzzed", Attached: attached(data)}); err != nil {
			if !strings.Contains(err.Error(), "fuzzed") {
				t.Errorf("the file isn't named: %v", err)
			}
			return
		}
		askAll(t, e, protocol.Use{Sources: []string{"a"}}, protocol.Priority{}, protocol.Resolve{Query: "vouchers"})
		listing, _ := protocol.Ask(e, protocol.Browse{Filter: "example"})
		for _, resource := range listing.Resources[:min(len(listing.Resources), 2)] {
			// A kind may have no schema, or a broken one, but never a crash.
			_, _ = e.Ask(protocol.Explain{GVK: resource.GVK, Recursive: true})
			starter, _ := protocol.Ask(e, protocol.Starter{GVK: resource.GVK})
			askAll(t, e, protocol.Check{Depth: protocol.Validate, Attached: attached([]byte(starter)), Emit: func(protocol.Result) {}})
		}
	})
}
