package enginetest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (p *player) printf(format string, args ...any) { fmt.Fprintf(&p.out, format+"\n", args...) }

func (p *player) printResult(result protocol.Result) {
	for _, object := range result.Objects {
		p.printf("%s:%d %s %s: %s", object.File, object.Line, object.Kind, object.Name, object.Verdict)
	}
	for _, problem := range result.AllProblems() {
		if len(result.Objects) == 0 {
			p.printf("%s:", problem.File)
		}
		p.printf("  %s %s %s: %s", spell(problem.Span), problem.Severity, problem.Code, problem.Text())
		for _, related := range problem.Related {
			p.printf("    see %s:%s %s", related.File, spell(related.Span), related.Message)
		}
		for _, fix := range problem.Fixes {
			p.printFix(string(p.File(problem.File)), fix)
		}
	}
	if result.Silenced > 0 {
		p.printf("  %d silenced", result.Silenced)
	}
}

func spell(span diag.Span) string {
	if span.EndLine == span.Line {
		return fmt.Sprintf("%d:%d-%d", span.Line, span.Column, span.EndColumn)
	}
	return fmt.Sprintf("%d:%d", span.Line, span.Column)
}

// printFix shows the lines that a fix changes.
func (p *player) printFix(text string, fix diag.Fix) {
	before := strings.SplitAfter(text, "\n")
	offset := func(line, column int) int {
		return len(strings.Join(before[:line-1], "")) + len(string([]rune(before[line-1])[:column-1]))
	}
	for _, edit := range slices.Backward(fix.Edits) {
		text = text[:offset(edit.Line, edit.Column)] + edit.Text + text[offset(edit.EndLine, edit.EndColumn):]
	}
	after := strings.SplitAfter(text, "\n")
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	p.printf("    %s: %s", map[bool]string{true: "fix", false: "suggestion"}[fix.Safe], fix.Title)
	for i, line := range slices.Concat(before, after) {
		p.printf("      %s%s", map[bool]string{true: "-", false: "+"}[i < len(before)], strings.TrimSuffix(line, "\n"))
	}
}

func (p *player) printOverview(overview protocol.Overview) {
	p.printf("release %s, %d groups, %d kinds", overview.Release, overview.Groups, overview.Kinds)
	for _, source := range overview.Sources {
		p.printf("%s holds %s%s", source.Name, strings.Join(source.Holds, ", "), map[bool]string{true: " (unused)"}[source.Unused])
		for _, note := range source.Notes {
			p.printf("  %s", note)
		}
	}
	for _, gap := range overview.Gaps {
		p.printf("gap: %s", gap)
	}
}

func (p *player) printResolution(name string, resolution protocol.Resolution) {
	var matches []string
	for _, match := range resolution.Matches {
		matches = append(matches, match.Qualified()+" "+match.Version)
	}
	p.printf("%s: %v", name, matches)
}
