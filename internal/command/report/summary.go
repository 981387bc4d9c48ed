package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/shell"
)

// Tally sums up a run.
type Tally struct {
	Objects, Accepted, Rejected, Unchecked int
	Errors, Warnings, Silenced             int
	// Releases has a line for each, when several were asked for.
	Releases []string
	// Across says at which of those releases a verdict changes.
	Across *protocol.Across
	// Input says what became of the files.
	Input protocol.Checked
	// Base is nil unless the run is compared with a revision.
	Base *Base
	// Verbose lists what was skipped, rather than only counting it.
	Verbose bool
	// KnowsPlaceholders is set when the user has said what to do with them.
	KnowsPlaceholders bool
	// Paths are those that were checked, and Downloaded lists the versions of a pack that are in the cache.
	Paths      []string
	Downloaded func(pack string) []string

	schemaOnly int
	unknowable string
	// packs are by their refs.
	packs map[string]protocol.Pack
	// hasKindWithoutPack is set by an unknown kind that no pack declares.
	hasKindWithoutPack bool
	// placeholders is set by an error about a ${NAME}.
	placeholders bool
}

// Add counts a result.
func (t *Tally) Add(found protocol.Result) {
	t.Silenced += found.Silenced
	for _, problem := range found.Problems {
		t.count(problem)
	}
	for _, object := range found.Objects {
		t.Objects++
		for _, problem := range object.Problems {
			t.count(problem)
			t.hasKindWithoutPack = t.hasKindWithoutPack || problem.Code == diag.UnknownKind && problem.Severity != diag.Note && object.Pack == nil && len(problem.Fixes) == 0
		}
		if object.Pack != nil {
			if t.packs == nil {
				t.packs = map[string]protocol.Pack{}
			}
			if known := t.packs[object.Pack.Ref()]; len(known.ChosenOver) == 0 {
				t.packs[object.Pack.Ref()] = *object.Pack
			}
		}
		switch object.Verdict {
		case protocol.Accepted:
			// The sentence is longer for a release whose rules aren't fully known, and the longest one is kept.
			t.Accepted, t.unknowable = t.Accepted+1, max(t.unknowable, object.Unknowable)
			if object.CheckedBy == protocol.CheckedBySchema {
				t.schemaOnly++
			}
		case protocol.Rejected:
			t.Rejected++
		case protocol.Unchecked:
			t.Unchecked++
		}
	}
}

func (t *Tally) count(problem diag.Problem) {
	switch problem.Severity {
	case diag.Error:
		t.Errors++
		t.placeholders = t.placeholders || problem.Code != diag.Template && strings.Contains(problem.Excerpt, "${")
	case diag.Warning:
		t.Warnings++
	}
}

// Summary prints the last lines of a run.
func Summary(t *terminal.Terminal, total Tally) {
	notChecked(t, total)
	if total.Across != nil {
		printVerdictChanges(t, *total.Across)
	}
	for _, release := range total.Releases {
		t.Line("%s", release)
	}
	var built []string
	if count := total.Input.Kustomizations; count > 0 {
		built = append(built, terminal.Count(count, "kustomization"))
	}
	if count := total.Input.Charts; count > 0 {
		built = append(built, terminal.Count(count, "chart"))
	}
	if count := total.Input.Followed; count > 0 {
		built = append(built, terminal.Count(count, "unit")+" of Flux or Argo CD")
	}
	if last := len(built) - 1; last > 1 {
		built = []string{strings.Join(built[:last], ", "), built[last]}
	}
	if len(built) > 0 {
		t.Line("Built %s.", strings.Join(built, " and "))
	}
	if line := total.Coverage(); line != "" {
		t.Line("%s", t.Paint(terminal.Yellow, line))
	}
	if total.Base != nil {
		t.Line("%s", total.comparedWith())
	}
	style, silenced := terminal.Green, ""
	if total.Errors > 0 {
		style = terminal.Red
	}
	if total.Silenced > 0 {
		silenced = fmt.Sprintf(", %d silenced", total.Silenced)
	}
	t.Line("%s", t.Paint(style, fmt.Sprintf("%s in %s: %d accepted, %d rejected, %d unchecked; %s, %s%s.", terminal.Count(total.Objects, "object"), terminal.Count(total.Input.Files, "file"),
		total.Accepted, total.Rejected, total.Unchecked, terminal.Count(total.Errors, "error"), terminal.Count(total.Warnings, "warning"), silenced)))
	usedPacks(t, total.sortedPacks(true))
	if total.schemaOnly > 0 {
		t.Line("Only the schema was checked for %s; a server checks more.", terminal.Count(total.schemaOnly, "accepted object"))
	}
	if total.unknowable != "" {
		t.Line("%s", t.Paint(terminal.Dim, total.unknowable))
	}
}

// Coverage says how much of the repository was checked, if some of it lies elsewhere.
func (t Tally) Coverage() string {
	input := t.Input
	if input.Unfollowed == 0 {
		return ""
	}
	verb, checked := "Checked", input.Built()
	if input.UnchangedUnits > 0 {
		verb = "Built"
	}
	line := fmt.Sprintf("%s %d of %s; the rest need something that isn't in the repository.", verb, checked, terminal.Count(checked+input.Unfollowed, "unit"))
	if len(input.Unfetched) > 0 {
		line += " `" + t.fetchCommand() + "` downloads " + terminal.Count(len(input.Unfetched), "source") + " for them."
	}
	return line
}

func (t Tally) fetchCommand() string {
	command := "kindscope fetch"
	if t.Base != nil {
		command += " --base " + shell.Quote(t.Base.Ref)
	}
	for _, path := range t.Paths {
		command += " " + shell.Quote(path)
	}
	return command
}

// notChecked says what was skipped or unknown, and the flags that would check it.
func notChecked(t *terminal.Terminal, total Tally) {
	for _, hint := range total.hints() {
		t.Line("%s %s", t.Paint(terminal.Cyan, "hint:"), hint)
	}
	Skipped(t, total.Input.Skipped, total.Verbose, "; --render builds kustomizations and charts")
}

// Skipped counts in one line what wasn't read. The advice is given if any of it is part of a build.
func Skipped(t *terminal.Terminal, all []protocol.Skipped, verbose bool, advice string) {
	counts := map[protocol.SkipReason]int{}
	for _, skipped := range all {
		if counts[skipped.Reason]++; verbose {
			t.Line("%s", t.Paint(terminal.Dim, fmt.Sprintf("skipped %s: %s", skipped.Reason, skipped.File)))
		}
	}
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, terminal.Count(counts[reason], string(reason)))
	}
	if !slices.ContainsFunc(all, func(s protocol.Skipped) bool { return s.Renderable }) {
		advice = ""
	}
	if !verbose {
		advice += "; --verbose lists them"
	}
	if len(parts) > 0 {
		t.Line("Skipped %s%s.", strings.Join(parts, ", "), advice)
	}
}

// hints name the flags that would check the unknown kinds, or excuse a placeholder.
func (t Tally) hints() (hints []string) {
	if hint := t.packHint(); hint != "" {
		hints = append(hints, hint)
	}
	if t.Base != nil && len(t.Input.Unfetched) == 0 && slices.ContainsFunc(t.Input.Unknown, func(part protocol.UnknownPart) bool { return part.WasUnfetched }) {
		hints = append(hints, "`"+t.fetchCommand()+"` downloads the remote sources that the revision uses")
	}
	if t.hasKindWithoutPack {
		hints = append(hints, unknownKindHint)
	}
	if t.placeholders && !t.KnowsPlaceholders {
		hints = append(hints, "`--placeholders` treats each `${NAME}` as an unknown value, and `--var NAME=VALUE` gives one a value")
	}
	return hints
}
