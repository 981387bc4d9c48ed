package cli

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/protocol"
)

// githubReport writes workflow commands, which GitHub shows on the lines of a pull request.
type githubReport struct{ *terminal }

var (
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// withOriginal adds the server's own words, for formats that have no place for them.
func withOriginal(p protocol.Problem) string {
	if !addsOriginal(p) {
		return headline(p)
	}
	return headline(p) + "\n" + p.By + ": " + p.Original
}

func (r githubReport) add(findings protocol.Findings) {
	for _, p := range findings.AllProblems() {
		level := strings.Replace(string(p.Severity), "note", "notice", 1)
		r.line("::%s file=%s,line=%d,col=%d,title=kindscope::%s", level, githubProperty.Replace(p.File), p.Line, p.Column, githubMessage.Replace(withOriginal(p)))
	}
}

func (r githubReport) finish(total tally) { r.summary(total) }

// sarifReport writes SARIF 2.1.0. Its rules are who finds a problem.
type sarifReport struct {
	*terminal
	results []any
}

type object = map[string]any

func (r *sarifReport) add(findings protocol.Findings) {
	for _, p := range findings.AllProblems() {
		address := url.URL{Path: filepath.ToSlash(p.File)}
		if filepath.IsAbs(p.File) {
			address.Scheme = "file"
		}
		r.results = append(r.results, object{
			"ruleId": p.By, "level": p.Severity, "message": object{"text": withOriginal(p)},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": address.String()},
				"region":           object{"startLine": p.Line, "startColumn": p.Column, "endColumn": max(p.EndColumn, p.Column+1)},
			}}},
		})
	}
}

func (r *sarifReport) finish(tally) {
	var rules []object
	for _, rule := range [][2]string{
		{protocol.ByKubectl, "kubectl refuses to send it"}, {protocol.ByServer, "The API server refuses it or warns"},
		{protocol.BySchema, "It doesn't fit the kind's schema"}, {protocol.ByKindscope, "Something is silently lost, or wasn't checked"},
	} {
		rules = append(rules, object{"id": rule[0], "shortDescription": object{"text": rule[1]}})
	}
	r.json(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool": object{"driver": object{"name": "kindscope", "rules": rules}}, "columnKind": "unicodeCodePoints", "results": append([]any{}, r.results...),
		}},
	})
}

// junitReport has a suite for each file and a case for each object.
type junitReport struct {
	*terminal
	failOnWarning bool
	suites        []junitSuite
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
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (r *junitReport) add(findings protocol.Findings) {
	for _, p := range findings.Problems {
		r.addCase(junitCase{Name: fmt.Sprintf("line %d", p.Line), Class: "document", File: p.File, Line: p.Line}, []protocol.Problem{p})
	}
	for _, o := range findings.Objects {
		one := junitCase{Name: safe(fmt.Sprintf("%s %s on %s", o.Kind, cmp.Or(o.Name, "(unnamed)"), o.Release)), Class: safe(o.APIVersion + "/" + o.Kind), File: o.File, Line: o.Line}
		if o.Verdict == protocol.Unchecked {
			one.Skipped = &junitMessage{Message: safe(o.Basis)}
		}
		r.addCase(one, o.Problems)
	}
}

func (r *junitReport) addCase(one junitCase, problems []protocol.Problem) {
	one.File = safe(one.File)
	for _, p := range problems {
		for line := range strings.SplitSeq(fmt.Sprintf("%s:%d:%d: %s: %s", p.File, p.Line, p.Column, p.Severity, withOriginal(p)), "\n") {
			one.Output += safe(line) + "\n"
		}
	}
	if len(r.suites) == 0 || r.suites[len(r.suites)-1].Name != one.File {
		r.suites = append(r.suites, junitSuite{Name: one.File})
	}
	suite := &r.suites[len(r.suites)-1]
	if at := slices.IndexFunc(problems, func(p protocol.Problem) bool {
		return p.Severity == protocol.Error || r.failOnWarning && p.Severity == protocol.Warning
	}); at >= 0 {
		one.Failure, one.Skipped, one.Output = &junitMessage{Message: safe(headline(problems[at])), Text: one.Output}, nil, ""
		suite.Failures++
	} else if one.Skipped != nil {
		suite.Skipped++
	}
	suite.Tests, suite.Cases = suite.Tests+1, append(suite.Cases, one)
}

func (r *junitReport) finish(tally) {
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
	_, _ = r.WriteString(xml.Header + string(encoded) + "\n")
}
