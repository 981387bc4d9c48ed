package crdtest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

const (
	expectedError       = "expectedError"
	expectedStatusError = "expectedStatusError"
	patchesKey          = "initialCRDPatches"
)

// testCase is one item of onCreate or onUpdate.
type testCase struct {
	suite *suite
	on    string
	node  sourcefile.Node
	// Each of the objects may be missing.
	initial, updated, expected sourcefile.Node
	faults
	whySkipped string
	wordedAs   string
	ranOn      []string
	failures   []protocol.CaseProblem
}

func readCase(s *suite, on string, node sourcefile.Node) *testCase {
	c := &testCase{suite: s, on: on, node: node}
	keys := []string{"name", "initial", "expected", expectedError}
	if on == onUpdate {
		keys = append(keys, "updated", expectedStatusError, patchesKey)
	}
	if !c.checkKeys(node, "a case of `"+on+"`", keys...) {
		return c
	}
	c.checkTexts(node, "name", expectedError, expectedStatusError)
	for _, patch := range c.itemsOf(node, patchesKey) {
		c.checkKeys(patch, "a patch", "op", "path", "value", "from")
	}
	c.initial, c.updated, c.expected = c.readObject("initial"), c.readObject("updated"), c.readObject("expected")
	if len(c.problems) == 0 {
		c.checkExpectations()
	}
	return c
}

// readObject takes the YAML in a string, or an object that is written in place.
func (c *testCase) readObject(key string) sourcefile.Node {
	written := c.node.Get(key)
	objects := []sourcefile.Node{written}
	if text, isText := written.Value.(string); written.Value == nil || isText && strings.TrimSpace(text) == "" {
		return sourcefile.Node{}
	} else if isText {
		objects = written.InlineObjects()
	}
	switch unparsed := diag.Errors(written.InlineProblems()); {
	case len(unparsed) > 0:
		c.problems = append(c.problems, losses(unparsed)...)
	case len(objects) != 1:
		c.fault(written.KeyPlace(), "`%s` must hold one object, and this has %d", key, len(objects))
	case objects[0].Text("apiVersion") == "" || objects[0].Text("kind") == "":
		c.fault(written.KeyPlace(), "`%s` must be an object with `apiVersion` and `kind`", key)
	default:
		return objects[0]
	}
	return sourcefile.Node{}
}

// wants is a part of the error that the case expects. A block's last line break isn't part of it.
func (c *testCase) wants(key string) string {
	if strings.TrimSpace(c.node.Text(key)) == "" {
		return ""
	}
	return strings.TrimSuffix(c.node.Text(key), "\n")
}

func (c *testCase) checkExpectations() {
	wantsError, wantsStatusError := c.wants(expectedError) != "", c.wants(expectedStatusError) != ""
	switch {
	case !c.initial.Exists():
		c.fault(c.node.KeyPlace(), "this case needs `initial`, the object to create")
	case c.on == onUpdate && !c.updated.Exists():
		c.fault(c.node.KeyPlace(), "this case needs `updated`, the object to send as the update")
	case !wantsError && !wantsStatusError && !c.expected.Exists():
		c.fault(c.node.KeyPlace(), "this case expects nothing; give it `expected`, the object that is stored, or `expectedError`")
	case wantsError && wantsStatusError:
		c.fault(c.node.Get(expectedStatusError).KeyPlace(), "this is never reached, since the case ends with its `expectedError`")
	case wantsStatusError && c.updated.Get("status").Value == nil:
		c.fault(c.node.Get(expectedStatusError).KeyPlace(), "this is never reached, since `updated` has no `status` to send")
	case (wantsError || wantsStatusError) && c.expected.Exists():
		c.warn(c.node.Get("expected").KeyPlace(), "this is never compared, since the case ends with the error that it expects")
	}
}

func (c *testCase) plan(installed *installer) (runs []*run) {
	for _, d := range c.suite.crds {
		for _, object := range []sourcefile.Node{c.initial, c.updated} {
			if object.Exists() && !diag.HasError(c.problems) {
				c.checkServed(object, d)
			}
		}
		if diag.HasError(c.problems) {
			return nil
		}
		r := &run{testCase: c, crd: d, installed: installed, creator: installed.endpoint(d, kindOf(c.initial).Version)}
		if c.updated.Exists() {
			r.updater = installed.endpoint(d, kindOf(c.updated).Version)
		}
		runs = append(runs, r)
	}
	return runs
}

// checkServed refuses an object that wouldn't reach the CRD. The suite's version, or the CRD's only one, is served whatever the CRD says.
func (c *testCase) checkServed(object sourcefile.Node, d *definition) {
	kind, version := kindOf(object), c.suite.root.Text("version")
	switch declared := d.declared(kind.Version); {
	case kind.Kind != d.Kind:
		c.fault(object.Get("kind").Place(), "the CRD's kind is `%s`", d.Kind)
	case kind.Group != d.Group:
		c.fault(object.Get("apiVersion").Place(), "the CRD's group is `%s`", d.Group)
	case version != "" && kind.Version != version:
		c.fault(object.Get("apiVersion").Place(), "this file tests the version `%s`", version)
	case declared == nil || !declared.Served && version == "" && len(d.Versions) > 1:
		c.fault(object.Get("apiVersion").Place(), "the CRD in %s doesn't serve `%s`", d.File, kind.Version)
	}
}

func (c *testCase) result() protocol.TestCase {
	result := protocol.TestCase{
		File: c.suite.file.Name, Line: c.node.Line(), On: c.on, Result: protocol.CasePassed, CRDFiles: append([]string{}, c.ranOn...),
		Suite: cmp.Or(c.suite.root.Text("name"), c.suite.root.Text("crdName")), WordedAs: c.wordedAs,
	}
	result.Name = cmp.Or(c.node.Text("name"), fmt.Sprintf("the case at line %d", result.Line))
	for _, problem := range c.problems {
		result.Problems = append(result.Problems, protocol.CaseProblem{Problem: problem})
	}
	switch result.Problems = append(result.Problems, c.failures...); {
	case diag.HasError(c.problems) || len(c.failures) > 0:
		result.Result = protocol.CaseFailed
	case len(c.ranOn) == 0:
		result.Result, result.Reason = protocol.CaseSkipped, c.whySkipped
	}
	return result
}
