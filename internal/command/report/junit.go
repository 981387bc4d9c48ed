package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// junitReport has a suite for each file and a case for each object.
type junitReport struct {
	*terminal.Terminal
	failOnWarning bool
	suites        []junitSuite
	// seen counts the cases of each name. CI systems merge those that share one, and so lose failures.
	seen map[string]int
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string    `xml:"message,attr"`
	Code    diag.Code `xml:"type,attr,omitempty"`
	Text    string    `xml:",chardata"`
}

func (r *junitReport) Add(found protocol.Result) {
	for _, p := range found.Problems {
		r.addCase(junitCase{Name: fmt.Sprintf("%s:%d", p.File, p.Line), Class: "document", File: p.File, Line: p.Line}, []diag.Problem{p})
	}
	for _, o := range found.Objects {
		name := fmt.Sprintf("%s %s in %s on %s", o.Kind, path.Join(o.Namespace, cmp.Or(o.Name, "(unnamed)")), o.File, o.Release)
		one := junitCase{Name: name, Class: terminal.Safe(o.APIVersion + "/" + o.Kind), File: o.File, Line: o.Line}
		if o.Verdict == protocol.Unchecked {
			one.Skipped = &junitMessage{Message: terminal.Safe(o.Basis)}
		}
		r.addCase(one, o.Problems)
	}
}

func (r *junitReport) addCase(one junitCase, problems []diag.Problem) {
	one.File, one.Name = terminal.Safe(one.File), terminal.Safe(one.Name)
	r.seen[one.Name]++
	if nth := r.seen[one.Name]; nth > 1 {
		one.Name += fmt.Sprintf(" (%d)", nth)
	}
	for _, p := range problems {
		for line := range strings.SplitSeq(fmt.Sprintf("%s: %s: %s", place(p.File, p.Span), p.Severity, inFull(p)), "\n") {
			one.Output += terminal.Safe(line) + "\n"
		}
	}
	if len(r.suites) == 0 || r.suites[len(r.suites)-1].Name != one.File {
		r.suites = append(r.suites, junitSuite{Name: one.File})
	}
	suite := &r.suites[len(r.suites)-1]
	if at := slices.IndexFunc(problems, func(p diag.Problem) bool {
		return p.Severity == diag.Error || r.failOnWarning && p.Severity == diag.Warning
	}); at >= 0 {
		firstLine, _, _ := strings.Cut(headline(problems[at]), "\n")
		one.Failure, one.Skipped, one.Output = &junitMessage{Message: terminal.Safe(firstLine), Code: problems[at].Code, Text: one.Output}, nil, ""
		suite.Failures++
	} else if one.Skipped != nil {
		suite.Skipped++
	}
	suite.Tests, suite.Cases = suite.Tests+1, append(suite.Cases, one)
}

func (r *junitReport) Finish(total Tally) {
	// JUnit's only place for a count that every CI system shows is a case.
	if total.Base != nil && total.Input.OldProblems > 0 {
		r.addCase(junitCase{Name: "old problems", Class: "revision", File: total.Base.Ref, Skipped: &junitMessage{Message: terminal.Safe(total.comparedWith())}}, nil)
	}
	all := struct {
		XMLName xml.Name `xml:"testsuites"`
		Name    string   `xml:"name,attr"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}{Name: "kindscope", Suites: r.suites}
	for _, suite := range r.suites {
		all.junitCounts = junitCounts{all.Tests + suite.Tests, all.Failures + suite.Failures, all.Skipped + suite.Skipped}
	}
	// Strings and numbers always encode.
	encoded, _ := xml.MarshalIndent(all, "", "  ")
	_, _ = r.WriteString(xml.Header + terminal.WithoutLogCommands(string(encoded)) + "\n")
}
