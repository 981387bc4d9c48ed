package live

import (
	"regexp"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
)

// addUnusable records why a document contained no object.
func (s *Set) addUnusable(file string, parsed *document.Parsed, problems []diag.Problem) {
	for _, problem := range problems {
		if !problem.IsError() {
			continue
		}
		// The YAML errors of such text would only mislead.
		what := printedForPeople(parsed.Text)
		if what != "" {
			problem = parsed.Problem(problem.Code, diag.At(parsed.StartLine(), 1, len("Name")), "this looks like "+what+", which contains no objects; use `kubectl get -o yaml --show-managed-fields`")
		}
		if problem.Code == diag.NotAManifest {
			s.ignore(file, parsed, problem)
		} else {
			s.Problems = append(s.Problems, parsed.ProblemsInFile(file, []diag.Problem{problem})...)
		}
		if what != "" {
			return
		}
	}
}

func (s *Set) ignore(file string, parsed *document.Parsed, problem diag.Problem) {
	problem.Severity, problem.By, problem.Original = diag.Warning, diag.ByKindscope, ""
	s.Ignored = append(s.Ignored, parsed.ProblemsInFile(file, []diag.Problem{problem})...)
}

// printedForPeople recognises kubectl's human-readable output formats, which don't contain objects.
func printedForPeople(text []byte) string {
	start := text[:min(len(text), 256)]
	switch {
	case regexp.MustCompile(`^(---)?\s*Name: {2,}\S`).Match(start):
		return "the output of `kubectl describe`"
	case regexp.MustCompile(`^(---)?\s*NAME(SPACE)? {2,}[A-Z]`).Match(start):
		return "a table from `kubectl get`"
	}
	return ""
}

// LeftOut returns both Problems and Ignored, sorted by line. The set may be nil.
func (s *Set) LeftOut() []diag.Problem {
	if s == nil {
		return nil
	}
	return slices.SortedStableFunc(slices.Values(slices.Concat(s.Problems, s.Ignored)), func(a, b diag.Problem) int { return a.Line - b.Line })
}
