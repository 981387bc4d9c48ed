package crdtest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

const (
	onCreate = "onCreate"
	onUpdate = "onUpdate"
)

// suite is one document of a test file.
type suite struct {
	file    *file
	root    sourcefile.Node
	cases   []*testCase
	crds    []*definition
	isGated bool
	faults
}

// faults are what is wrong with the way in which a suite or a case is written.
type faults struct{ problems []diag.Problem }

func (f *faults) fault(at sourcefile.Place, format string, arguments ...any) {
	f.problems = append(f.problems, at.Problem(diag.BadTest, fmt.Sprintf(format, arguments...)))
}

func (f *faults) warn(at sourcefile.Place, message string) {
	f.problems = append(f.problems, warning(at.Problem(diag.BadTest, message)))
}

// checkKeys reports whether a node is a map, and each of its keys that isn't known.
func (f *faults) checkKeys(node sourcefile.Node, what string, known ...string) bool {
	fields, isMap := node.Value.(map[string]any)
	if !isMap {
		f.fault(node.Place(), "%s must be a map, and this is %s", what, fieldpath.TypeName(node.Value))
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains(known, key) {
			continue
		}
		advice := "its keys are " + spelling.Names(known, "and")
		if meant := spelling.Nearest(key, known); meant != "" {
			advice = "did you mean `" + meant + "`?"
		}
		f.fault(node.Get(key).KeyPlace(), "%s has no key `%s`; %s", what, key, advice)
	}
	return isMap
}

// checkTexts reports each of some keys that has another value than a string.
func (f *faults) checkTexts(node sourcefile.Node, keys ...string) {
	for _, key := range keys {
		value := node.Get(key)
		if _, isText := value.Value.(string); !isText && value.Value != nil {
			f.fault(value.Place(), "`%s` must be a string, and this is %s; put it in quotes", key, fieldpath.TypeName(value.Value))
		}
	}
}

// itemsOf reports a value that isn't a list.
func (f *faults) itemsOf(node sourcefile.Node, key string) []sourcefile.Node {
	list := node.Get(key)
	if _, isList := list.Value.([]any); !isList && list.Value != nil {
		f.fault(list.Place(), "`%s` must be a list, and this is %s", key, fieldpath.TypeName(list.Value))
	}
	return list.Items()
}

// suiteKey finds a key that only a test file has, also in text that doesn't parse.
var suiteKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^crdName:|^\s+on(Create|Update):\s+(#.*\s+)*- (name|initial):`)
})

func mayHoldSuite(f *file) bool {
	return f.isNamed || slices.ContainsFunc([]string{"crdName", onCreate, onUpdate, "initial"}, f.mentions)
}

// isSuite goes by the content, and still knows a suite in which any one key is mistyped.
func isSuite(root sourcefile.Node) bool {
	if root.Get("tests").Exists() && root.Get("crdName").Exists() {
		return true
	}
	return !root.Get("kind").Exists() && root.Find(func(path fieldpath.Path, value any) bool {
		const deepest = 4
		text, _ := value.(string)
		return len(path) <= deepest && slices.Contains([]string{"initial", "expected"}, path.Key()) &&
			(strings.Contains(text, "apiVersion") || fieldpath.Text(value, "apiVersion") != "")
	}).Exists()
}

// readSuites returns nothing for a file that isn't a test file.
func readSuites(f *file) (suites []*suite, problems []diag.Problem) {
	if !mayHoldSuite(f) {
		return nil, nil
	}
	for _, root := range f.Objects() {
		if isSuite(root) {
			suites = append(suites, readSuite(f, root))
		}
	}
	if len(suites) > 0 || suiteKey().Match(f.Text()) || f.isNamed && diag.HasError(f.ParseProblems()) {
		problems = losses(f.ParseProblems())
	}
	return suites, problems
}

// losses are the problems of parsing after which a part of the text is missing. Each could hide a case or an expectation.
func losses(problems []diag.Problem) (lost []diag.Problem) {
	for _, problem := range problems {
		switch problem.Fixes = nil; {
		case problem.Code == diag.DuplicateKey:
			problem.Message = "this key is given twice and only this one is used, so the contents of the earlier one aren't tested"
		case problem.Code == diag.MissingSeparator || problem.Code == diag.UnreadText:
			problem.Severity = diag.Error
		case !problem.IsError():
			continue
		}
		lost = append(lost, problem)
	}
	return lost
}

func readSuite(f *file, root sourcefile.Node) *suite {
	s := &suite{file: f, root: root}
	s.checkKeys(root, "a test file", "apiVersion", "name", "crdName", "crd", "version", "featureGates", "featureGate", "tests")
	s.checkTexts(root, "name", "crdName", "crd", "version", "featureGate")
	if tests := root.Get("tests"); tests.Value != nil && s.checkKeys(tests, "`tests`", onCreate, onUpdate) {
		for _, on := range []string{onCreate, onUpdate} {
			for _, node := range s.itemsOf(tests, on) {
				s.cases = append(s.cases, readCase(s, on, node))
			}
		}
	}
	if len(s.cases)+len(s.problems) == 0 {
		s.fault(root.KeyPlace(), "this test file has no case under `tests.onCreate` or `tests.onUpdate`")
	}
	return s
}

func (s *suite) skip(reason string) {
	s.crds = nil
	for _, c := range s.cases {
		c.whySkipped = reason
	}
}

// chooseCRDs keeps those of the suite's CRDs that have its feature gates.
func (s *suite) chooseCRDs(p *project) {
	switch name, file := s.root.Get("crdName"), s.root.Get("crd"); {
	case len(s.crds) > 0:
		s.keepGated(p)
		return
	case file.Text() != "":
		s.problems = append(s.problems, file.Place().Problem(diag.NoCRD, "no file of this name has the CRD"))
	case name.Text() != "":
		s.problems = append(s.problems, p.explainAbsence(name))
	case !diag.HasError(s.problems):
		s.fault(s.root.KeyPlace(), "`crdName` is missing; it is the CRD's `metadata.name`, such as `widgets.example.com`")
	}
	s.skip("its CRD wasn't found")
}

// plan makes a run for each case and each of the suite's CRDs.
func (s *suite) plan(installed *installer) (runs []*run) {
	if slices.ContainsFunc(s.crds, func(d *definition) bool { return installed.isUnusable[d] }) {
		s.skip("a server would refuse its CRD")
	}
	if version := s.root.Get("version"); version.Text() != "" {
		lacks := func(d *definition) bool { return d.declared(version.Text()) == nil }
		if at := slices.IndexFunc(s.crds, lacks); at >= 0 {
			s.fault(version.Place(), "the CRD in %s has no such version", s.crds[at].File)
			s.skip("its CRD lacks the version")
		}
	}
	for _, c := range s.cases {
		runs = append(runs, c.plan(installed)...)
	}
	return runs
}
