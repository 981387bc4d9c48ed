package report

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// maxSARIFResults is the most that GitHub takes in one run. It refuses a file with more.
const maxSARIFResults = 25_000

// sarifReport writes SARIF 2.1.0, with a rule for each code that occurs.
type sarifReport struct {
	*terminal.Terminal
	version string
	results []*sarifResult
}

type sarifResult struct {
	diag.Problem
	identity
	fingerprint string
}

type object = map[string]any

func (r *sarifReport) Add(found protocol.Result) {
	r.add(found.Problems, protocol.Object{})
	for _, o := range found.Objects {
		r.add(o.Problems, o)
	}
}

func (r *sarifReport) add(problems []diag.Problem, of protocol.Object) {
	for _, p := range problems {
		p = inRepository(p)
		r.results = append(r.results, &sarifResult{Problem: p, identity: identityOf(p, of)})
	}
}

func (r *sarifReport) Finish(total Tally) {
	numberFingerprints(r.results)
	invocation := object{"executionSuccessful": true}
	var notifications []object
	if total.Base != nil {
		notifications = append(notifications, object{"level": "note", "message": sarifText(total.comparedWith()), "properties": object{"oldProblems": total.Input.OldProblems}})
	}
	if left := len(r.results) - maxSARIFResults; left > 0 {
		slices.SortStableFunc(r.results, func(a, b *sarifResult) int {
			return slices.Index(severityOrder, a.Severity) - slices.Index(severityOrder, b.Severity)
		})
		r.results = r.results[:maxSARIFResults]
		notifications = append(notifications, object{"level": "warning", "message": sarifText(
			fmt.Sprintf("GitHub accepts at most %d results. Left out: %s of the lowest severity.", maxSARIFResults, terminal.Count(left, "problem")))})
	}
	if notifications != nil {
		invocation["toolExecutionNotifications"] = notifications
	}
	results, rules, codes := []object{}, []object{}, map[diag.Code]bool{}
	for _, result := range r.results {
		results, codes[result.Code] = append(results, result.encoded()), true
	}
	for _, code := range slices.Sorted(maps.Keys(codes)) {
		rules = append(rules, sarifRule(code))
	}
	r.JSON(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "kindscope", "version": cmp.Or(r.version, "devel"), "rules": rules}},
			"columnKind": "unicodeCodePoints", "invocations": []object{invocation}, "results": results,
		}},
	})
}

func sarifRule(code diag.Code) object {
	entry := code.Entry()
	help := sarifText(entry.Help)
	help["markdown"] = help["text"]
	return object{
		"id": code, "shortDescription": sarifText(entry.Title), "fullDescription": sarifText(entry.Title + " " + entry.Help),
		"help": help, "defaultConfiguration": object{"level": entry.Severity},
	}
}

func (r sarifResult) encoded() object {
	// In a result's text, square brackets can also start a link.
	result := object{
		"ruleId": r.Code, "level": r.Severity, "message": sarifText(strings.ReplaceAll(inFull(r.Problem), "](", `\](`)),
		"locations": []object{{"physicalLocation": sarifLocation(r.File, r.Span)}},
		// GitHub's code scanning reads no other fingerprint than this one.
		"partialFingerprints": object{"primaryLocationLineHash": r.fingerprint},
	}
	var related, fixes []object
	for i, other := range r.Related {
		related = append(related, object{"id": i + 1, "physicalLocation": sarifLocation(other.File, other.Span), "message": sarifText(other.Message)})
	}
	for _, fix := range r.Fixes {
		if !fix.Safe {
			fix.Title = "Suggestion: " + fix.Title
		}
		var replacements []object
		for _, edit := range fix.Edits {
			replacements = append(replacements, object{"deletedRegion": sarifRegion(edit.Span), "insertedContent": object{"text": edit.Text}})
		}
		fixes = append(fixes, object{"description": sarifText(fix.Title), "artifactChanges": []object{{"artifactLocation": object{"uri": fileURI(r.File)}, "replacements": replacements}}})
	}
	if related != nil {
		result["relatedLocations"] = related
	}
	if fixes != nil {
		result["fixes"] = fixes
	}
	return result
}

// sarifText doubles braces, which would mark placeholders.
func sarifText(text string) object {
	return object{"text": strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")}
}

func sarifLocation(file string, span diag.Span) object {
	span.Line, span.Column = max(span.Line, 1), max(span.Column, 1)
	if span.EndLine <= span.Line {
		span.EndLine, span.EndColumn = span.Line, max(span.EndColumn, span.Column+1)
	}
	return object{"artifactLocation": object{"uri": fileURI(file)}, "region": sarifRegion(span)}
}

func sarifRegion(span diag.Span) object {
	return object{"startLine": span.Line, "startColumn": span.Column, "endLine": span.EndLine, "endColumn": max(span.EndColumn, 1)}
}

func fileURI(file string) string { return slashedURI(filepath.ToSlash(file)) }

func slashedURI(file string) string {
	address := url.URL{Scheme: "file", Path: path.Clean(file)}
	switch {
	case strings.HasPrefix(file, "//"):
		address.Host, address.Path, _ = strings.Cut(file[2:], "/")
	case len(file) > 2 && file[1:3] == ":/":
		address.Path = "/" + address.Path
	case !path.IsAbs(file):
		address.Scheme = ""
	}
	return address.String()
}
