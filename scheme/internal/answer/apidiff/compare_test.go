package apidiff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/dev/scenario"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

func explorer() protocol.Asker {
	return scheme.New(scheme.Options{Samples: samples.FS, Rules: rules.New()})
}

func file(name, text string) protocol.Attached {
	return protocol.Attached{Files: []protocol.File{protocol.FileOf(name, []byte(text))}}
}

// widgets is a CRD whose spec has a schema.
func widgets(spec string) string {
	return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
  spec: ` + spec + "}}}}]}"
}

func between(t *testing.T, e protocol.Asker, old, current string) protocol.Comparison {
	t.Helper()
	enginetest.Ask(t, e, protocol.Load{ID: "old", Name: "old", Attached: file("old.yaml", old)})
	enginetest.Ask(t, e, protocol.Load{ID: "new", Name: "new", Attached: file("new.yaml", current)})
	return enginetest.Ask(t, e, protocol.Compare{Old: protocol.Side{Source: "old"}, New: protocol.Side{Source: "new"}})
}

func describe(c protocol.Comparison) (text string) {
	for _, distinct := range c.Distinct {
		change := c.Changes[distinct.Changes[0]]
		text += fmt.Sprintf("%-6s %s", map[bool]string{true: "BREAKS", false: "ok"}[change.Breaking], strings.TrimPrefix(distinct.Field+": "+change.Message, ": "))
		if len(distinct.Changes) > 1 {
			text += fmt.Sprintf(" (%d places)", len(distinct.Changes))
		}
		text += "\n"
	}
	return text
}

// TestScenarios compares old.yaml with new.yaml, or else the schemas on each two lines of pairs.
func TestScenarios(t *testing.T) {
	e := explorer()
	scenario.Run(t, "testdata/*.txtar", func(t *testing.T, s scenario.Scenario) (text string) {
		if s.File("pairs") == nil {
			return describe(between(t, e, string(s.File("old.yaml")), string(s.File("new.yaml"))))
		}
		for pair := range strings.SplitSeq(strings.TrimSpace(string(s.File("pairs"))), "\n\n") {
			old, current, _ := strings.Cut(pair, "\n")
			text += "# " + current + "\n" + describe(between(t, e, widgets(old), widgets(current)))
		}
		return text
	})
}

// Users keep these IDs in .kindscope.yaml, so a change of wording must not change them.
func TestAReleasedIDStaysTheSame(t *testing.T) {
	e := explorer()
	for _, c := range []struct{ old, current, id string }{
		{"{type: object, x-kubernetes-preserve-unknown-fields: true}", "{type: object}", "22a49869"},
		{"{type: array, items: {type: string}}", "{type: array, items: {type: string}, x-kubernetes-list-type: set}", "dc481017"},
		{"{type: string}", "{type: string, maxLength: 5}", "0d858dec"},
	} {
		if changes := between(t, e, widgets(c.old), widgets(c.current)).Changes; len(changes) != 1 || changes[0].ID != c.id {
			t.Errorf("%s: want %s, got %+v", c.current, c.id, changes)
		}
	}
}
