package live_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/recordings"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

func TestAppliesGetTheServersAnswer(t *testing.T) {
	engine := scheme.New(scheme.Options{Samples: samples.FS, Rules: rules.New()})
	for _, recorded := range recordings.Applies(t) {
		var object protocol.Object
		question := protocol.Check{Depth: protocol.DryRun, Emit: func(found protocol.Result) { object = append(found.Objects, object)[0] }}
		question.Files = []protocol.File{protocol.FileOf("input.yaml", []byte(recorded.Input))}
		question.Live = &protocol.Live{Applies: true, Files: []protocol.File{protocol.FileOf("live.yaml", []byte(recorded.Live))}, ApplyOptions: recorded.Flags.Options()}
		if _, err := engine.Ask(question); err != nil {
			t.Fatal(err)
		}
		said := ""
		for _, problem := range object.Problems {
			said += problem.Message + problem.Original + problem.Field
		}
		difference := recordings.StoredDifference(object.Stored, recorded.Stored)
		switch {
		case object.Kind == "":
			t.Errorf("%s gave no object, so nothing was replayed", recorded.Name)
		case recorded.Accepted != (object.Verdict == protocol.Accepted):
			t.Errorf("%s, %s: %s, %s; kubectl: %s", object.Kind, recorded.Name, object.Verdict, said, recorded.Stderr)
		case recorded.Accepted && len(difference) > 0:
			t.Errorf("%s, %s is stored otherwise: %q", object.Kind, recorded.Name, difference)
		case slices.ContainsFunc(recorded.Says, func(words string) bool { return !strings.Contains(said, words) }):
			t.Errorf("%s doesn't say %q: %s", recorded.Name, recorded.Says, said)
		case recorded.Line > 0 && !slices.ContainsFunc(object.Problems, func(p diag.Problem) bool { return max(p.Line-recorded.Line, recorded.Line-p.Line) <= 1 }):
			t.Errorf("%s: nothing is marked near line %d", recorded.Name, recorded.Line)
		}
	}
}

func TestUpdatesOfStatusAndScaleGetTheServersAnswer(t *testing.T) {
	engine := scheme.New(scheme.Options{Samples: samples.FS, Rules: rules.New()})
	for _, recorded := range recordings.SubresourceUpdates(t) {
		var object protocol.Object
		question := protocol.Check{Depth: protocol.DryRun, Emit: func(found protocol.Result) { object = append(found.Objects, object)[0] }}
		question.Files = []protocol.File{protocol.FileOf("input.json", recorded.Input)}
		question.Live = &protocol.Live{Applies: true, Files: []protocol.File{protocol.FileOf("live.json", []byte(recorded.Live))}, ApplyOptions: recorded.Flags.Options()}
		if _, err := engine.Ask(question); err != nil || object.Kind == "" {
			t.Fatalf("%s gave no object: %v", recorded.Name, err)
		}
		if why := recorded.Disagreement(object); why != "" {
			t.Errorf("%s %v: %s", recorded.Name, recorded.Flags, why)
		}
	}
}
