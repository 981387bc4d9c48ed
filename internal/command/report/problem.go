package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
)

func severityStyle(severity diag.Severity) terminal.Style {
	switch severity {
	case diag.Error:
		return terminal.Red
	case diag.Warning:
		return terminal.Yellow
	}
	return terminal.Cyan
}

const unknownKindHint = "`--from PATH` loads CRDs or a cluster's dump, and `--ignore-missing-schemas` leaves unknown kinds unchecked"

// hint is what the command can do about a problem. The engine names no flags, since the page has none.
func hint(p diag.Problem) string {
	if p.Pack != "" {
		return fmt.Sprintf("run `kindscope packs add %s`, then add `--pack %[1]s`", p.Pack)
	}
	if p.IsConvertible {
		return "`kindscope convert --write` moves an object to a current version"
	}
	switch p.Code {
	case diag.OtherVersion:
		return "`--pack NAME@VERSION` checks against the version that your cluster has"
	case diag.UnknownKind:
		return unknownKindHint
	case diag.OtherNamespace:
		return "`--default-namespace` sets the namespace only for objects that don't have one"
	case diag.NoCRD:
		return "`--from PATH` loads the CRD from anywhere, and `--pack NAME` from a downloaded pack"
	case diag.NeedsValues:
		return "`--values FILE` supplies the missing values"
	case diag.BuildTimeout:
		return "`--build-timeout` gives a build more time"
	case diag.UnservedAPI:
		return "`--release` chooses another release, and `--from` loads the cluster's own dump"
	case diag.NotAManifest:
		return "`--render` builds a kustomization or a chart, and `--from` loads a dump"
	case diag.Template:
		return "to build a chart, give its folder with `--render`"
	}
	return ""
}

func place(file string, span diag.Span) string {
	return fmt.Sprintf("%s:%d:%d", file, span.Line, span.Column)
}

// headline is a problem's message, with its release when several were asked for.
func headline(problem diag.Problem) string {
	if problem.Release == "" {
		return problem.Text()
	}
	return "[" + problem.Release + "] " + problem.Text()
}

// details are the lines under a message: related places, the words of whoever refuses, and a hint.
func details(p diag.Problem, withHint bool) (lines []string) {
	for _, other := range p.Related {
		lines = append(lines, place(other.File, other.Span)+": "+other.Message)
	}
	if p.Original != "" && p.Original != p.Text() && p.Original != p.Message {
		for original := range strings.SplitSeq(p.Original, "\n") {
			lines = append(lines, p.By+": "+original)
		}
	}
	if hint := hint(p); hint != "" && withHint {
		lines = append(lines, "hint: "+hint)
	}
	return lines
}

func coded(p diag.Problem) string {
	if p.Code == "" {
		return ""
	}
	return "[" + string(p.Code) + "]"
}

// inFull is a problem as one text, for formats that have no place for its parts.
func inFull(p diag.Problem) string {
	return strings.Join(append([]string{headline(p) + " " + coded(p)}, details(p, true)...), "\n")
}

// Problem prints file:line:column: message [code], the line itself, and the details.
func Problem(t *terminal.Terminal, p diag.Problem) {
	style := severityStyle(p.Severity)
	t.Line("%s %s %s %s", t.Paint(terminal.Bold, place(p.File, p.Span)+":"), t.Paint(style, string(p.Severity)+":"), headline(p), t.Paint(terminal.Dim, coded(p)))
	if excerpt := []rune(strings.ReplaceAll(p.Excerpt, "\t", " ")); len(excerpt) > 0 {
		start := min(max(p.Column-p.ExcerptColumn, 0), len(excerpt))
		end := min(start+max(p.EndColumn-p.Column, 0), len(excerpt))
		shown := func(runes []rune) int { return utf8.RuneCountInString(terminal.Safe(string(runes))) }
		t.Line("%s %s", t.Paint(terminal.Dim, fmt.Sprintf("%5d |", p.Line)), string(excerpt))
		t.Line("%s %s%s", t.Paint(terminal.Dim, "      |"), strings.Repeat(" ", shown(excerpt[:start])), t.Paint(style, strings.Repeat("^", max(shown(excerpt[start:end]), 1))))
	}
	// The summary has one hint for all unknown kinds.
	for _, line := range details(p, p.Code != diag.UnknownKind && p.Pack == "") {
		t.Line("%s", t.Paint(terminal.Dim, fmt.Sprintf("      = %.400s", line)))
	}
}

// Problems prints each. Words of the server that several in a row share are printed once.
func Problems(t *terminal.Terminal, problems []diag.Problem) {
	for i := range problems {
		Problem(t, withoutSharedWords(problems, i))
	}
}

func withoutSharedWords(problems []diag.Problem, i int) diag.Problem {
	problem := problems[i]
	if i > 0 && problem.Original == problems[i-1].Original {
		problem.Original = ""
	}
	return problem
}
