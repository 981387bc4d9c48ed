package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kindscope/kindscope/internal/protocol"
)

var severityStyles = map[protocol.Severity]style{protocol.Error: red, protocol.Warning: yellow, protocol.Note: cyan}

// headline is a problem's message, with its release when several were asked for.
func headline(problem protocol.Problem) string {
	if problem.Release == "" {
		return problem.Text()
	}
	return "[" + problem.Release + "] " + problem.Text()
}

// addsOriginal reports whether the words of kubectl or the server say more than the message.
func addsOriginal(p protocol.Problem) bool {
	return p.Original != "" && p.Original != p.Text() && p.Original != p.Message
}

// problem prints file:line:column: message, the line itself, and the words of whoever refuses.
func (t *terminal) problem(p protocol.Problem) {
	t.line("%s %s %s", t.paint(bold, fmt.Sprintf("%s:%d:%d:", p.File, p.Line, p.Column)), t.paint(severityStyles[p.Severity], string(p.Severity)+":"), headline(p))
	if excerpt := []rune(strings.ReplaceAll(p.Excerpt, "\t", " ")); len(excerpt) > 0 {
		start := min(max(p.Column-p.ExcerptColumn, 0), len(excerpt))
		end := min(start+max(p.EndColumn-p.Column, 0), len(excerpt))
		shown := func(runes []rune) int { return utf8.RuneCountInString(safe(string(runes))) }
		t.line("%s %s", t.paint(dim, fmt.Sprintf("%5d |", p.Line)), string(excerpt))
		t.line("%s %s%s", t.paint(dim, "      |"), strings.Repeat(" ", shown(excerpt[:start])), t.paint(severityStyles[p.Severity], strings.Repeat("^", max(shown(excerpt[start:end]), 1))))
	}
	if !addsOriginal(p) {
		return
	}
	for original := range strings.SplitSeq(p.Original, "\n") {
		t.line("%s", t.paint(dim, fmt.Sprintf("      = %s: %.400s", p.By, original)))
	}
}

func (t *terminal) problems(problems []protocol.Problem) {
	for _, problem := range problems {
		t.problem(problem)
	}
}

func (t *terminal) summary(total tally) {
	for _, release := range total.releases {
		t.line("%s", release)
	}
	s := green
	if total.errors > 0 {
		s = red
	}
	t.line("%s", t.paint(s, fmt.Sprintf("%s in %s: %d accepted, %d rejected, %d unchecked; %s, %s.", count(total.objects, "object"), count(total.files, "file"),
		total.accepted, total.rejected, total.unchecked, count(total.errors, "error"), count(total.warnings, "warning"))))
	if total.schemaOnly > 0 {
		t.line("Only the schema was checked for %s; a server checks more.", count(total.schemaOnly, "accepted object"))
	}
	if total.unknowable != "" {
		t.line("%s", t.paint(dim, total.unknowable))
	}
}

type validateText struct{ *terminal }

func (r validateText) add(findings protocol.Findings) { r.problems(findings.AllProblems()) }
func (r validateText) finish(total tally)             { r.summary(total) }

type dryRunText struct {
	out, errs *terminal
	printed   int
}

func (r *dryRunText) add(findings protocol.Findings) {
	r.errs.problems(findings.AllProblems())
	for _, object := range findings.Objects {
		if object.Stored == nil {
			if object.Verdict != protocol.Rejected {
				r.errs.notes([]string{fmt.Sprintf("%s:%d: what is stored can't be shown. %s", object.File, object.Line, object.Basis)})
			}
			continue
		}
		if r.printed++; r.printed > 1 {
			r.out.line("---")
		}
		r.out.annotated(object.Difference)
	}
}

func (r *dryRunText) finish(total tally) { r.errs.summary(total) }

// annotated prints a difference as valid YAML, with what changed in comments.
func (t *terminal) annotated(lines []protocol.DiffLine) {
	for _, line := range lines {
		switch line.Change {
		case protocol.Added:
			t.line("%s %s", t.paint(green, line.Text), t.paint(dim, "# added"))
		case protocol.Changed:
			t.line("%s %s", t.paint(yellow, line.Text), t.paint(dim, "# was "+line.Was))
		case protocol.Removed:
			text := strings.TrimLeft(line.Text, " ")
			t.line("%s%s", line.Text[:len(line.Text)-len(text)], t.paint(red, "# dropped: "+text))
		default:
			t.line("%s", line.Text)
		}
	}
}

type inspectText struct {
	*terminal
	printed int
}

func (r *inspectText) add(findings protocol.Findings) {
	r.problems(findings.Problems)
	r.steps(findings.Trace)
	for _, object := range findings.Objects {
		if r.printed++; r.printed > 1 {
			r.line("")
		}
		r.line("%s %s %s", r.paint(bold, fmt.Sprintf("%s:%d:", object.File, object.Line)), r.paint(magenta, object.Kind), object.Name)
		rows := [][]string{{"group", protocol.GroupLabel(object.Group)}, {"version", object.Version}, {"resource", cmp.Or(object.Resource, "unknown")}}
		if object.Resource != "" {
			rows = append(rows, []string{"scope", protocol.Resource{Namespaced: object.Namespaced}.Scope()}, []string{"URL", object.URL})
		}
		r.table("  ", nil, []style{dim, plain}, append(rows, metadataRows(object.Metadata)...))
		r.problems(object.Problems)
		r.steps(object.Trace)
	}
}

func (r *inspectText) finish(tally) {}

func metadataRows(encoded json.RawMessage) (rows [][]string) {
	var fields map[string]json.RawMessage
	// An object may have no metadata.
	_ = json.Unmarshal(encoded, &fields)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		var text string
		var pairs map[string]string
		var items []json.RawMessage
		switch {
		case json.Unmarshal(fields[name], &text) == nil:
		case json.Unmarshal(fields[name], &pairs) == nil:
			for _, key := range slices.Sorted(maps.Keys(pairs)) {
				text = strings.TrimPrefix(fmt.Sprintf("%s, %s=%.60s", text, key, pairs[key]), ", ")
			}
		case name == "managedFields" && json.Unmarshal(fields[name], &items) == nil:
			text = count(len(items), "manager")
		default:
			text = string(fields[name])
		}
		if text != "" {
			rows = append(rows, []string{name, text})
		}
	}
	return rows
}

func (t *terminal) steps(steps []protocol.Step) {
	for i, step := range steps {
		t.line("")
		t.line("%s  %s", t.paint(bold, fmt.Sprintf("%2d. %s", i+1, step.Title)), t.paint(blue, step.Func))
		t.prose("    ", step.Text)
		var rows [][]string
		for _, fact := range step.Facts {
			rows = append(rows, []string{fact.Name, fact.Value, fact.Note})
		}
		t.table("    ", nil, []style{dim, plain, dim}, rows)
		if t.block("    | ", plain, step.Data); step.Failure != "" {
			t.block("    ", red, "fails: "+step.Failure)
		}
	}
}
