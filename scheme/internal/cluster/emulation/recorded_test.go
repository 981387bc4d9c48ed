package emulation_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/recordings"
	"github.com/kindscope/kindscope/internal/dev/scenario"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/rules"
)

const fixture = "testdata/answers.jsonl.gz"

var (
	answers = flag.String("answers", fixture, "the recorded answers")
	gates   = flag.String("gates", "", "the feature gates of the servers that gave them")
)

func newExplorer(t *testing.T, gates string) *scheme.Explorer {
	explorer := scheme.New(scheme.Options{Samples: samples.FS, Rules: rules.New()})
	if err := explorer.Load("crd.yaml", recordings.Read(t, "testdata/crd.yaml")); err != nil {
		t.Fatal(err)
	}
	if _, err := protocol.Ask(explorer, protocol.Use{Gates: gates, Sources: []string{"source-0"}}); err != nil {
		t.Fatal(err)
	}
	return explorer
}

func filesOf(probes []recordings.Probe) (all protocol.Attached) {
	for i, probe := range probes {
		all.Files = append(all.Files, protocol.FileOf(strconv.Itoa(i), probe.Object))
	}
	return all
}

// dryRun has each probe's object on a release.
func dryRun(t *testing.T, explorer *scheme.Explorer, name string, probes []recordings.Probe) []protocol.Object {
	objects := make([]protocol.Object, len(probes))
	_, err := protocol.Ask(explorer, protocol.Check{Attached: filesOf(probes), Depth: protocol.DryRun, Release: name, Emit: func(result protocol.Result) {
		for _, object := range result.Objects {
			i, _ := strconv.Atoi(object.File)
			objects[i] = object
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func answerOf(probe recordings.Probe, name string) (recordings.Answer, bool) {
	at := slices.IndexFunc(probe.Answers, func(a recordings.Answer) bool { return slices.Contains(a.Releases, name) })
	if at < 0 {
		return recordings.Answer{}, false
	}
	return probe.Answers[at], true
}

// disagreement compares the verdict, the stored object and the number of warnings, whose words change between releases.
func disagreement(ours protocol.Object, theirs recordings.Answer) string {
	var errors, warnings []string
	for _, problem := range ours.Problems {
		if problem.IsError() {
			errors = append(errors, problem.Text())
		} else if problem.Original != "" && !strings.Contains(problem.Original, "which a dry run") && !strings.Contains(problem.Original, "IPv6 Service addresses") {
			warnings = append(warnings, strings.Split(problem.Original, "\n")...)
		}
	}
	switch difference := recordings.StoredDifference(ours.Stored, theirs.Stored); {
	case theirs.Accepted && ours.Verdict != protocol.Accepted:
		return fmt.Sprintf("the server accepts, and we say %q", errors)
	case !theirs.Accepted && ours.Verdict != protocol.Rejected:
		return fmt.Sprintf("we accept, and the server refuses %q", theirs.Fields)
	case theirs.Accepted && len(difference) > 0:
		return fmt.Sprintf("stored differently: %q", difference)
	case theirs.Accepted && len(slices.Compact(slices.Sorted(slices.Values(warnings)))) != len(theirs.Warnings):
		return fmt.Sprintf("we warn %q, and the server %q", warnings, theirs.Warnings)
	}
	return ""
}

func TestEachReleaseAnswersAsItsServerDid(t *testing.T) {
	all, explorer := recordings.Probes(t, *answers), newExplorer(t, *gates)
	var known strings.Builder
	replayed := 0
	for minor := gate.Oldest; minor <= gate.Newest; minor++ {
		name := fmt.Sprintf("1.%d", minor)
		probes := slices.DeleteFunc(slices.Clone(all), func(p recordings.Probe) bool { _, asked := answerOf(p, name); return !asked })
		if len(probes) == 0 && *answers == fixture {
			t.Errorf("no server of %s was recorded", name)
		}
		agreed, missed, withoutRules, byKubectl := 0, 0, 0, 0
		for i, ours := range dryRun(t, explorer, name, probes) {
			theirs, _ := answerOf(probes[i], name)
			switch why := disagreement(ours, theirs); {
			case ours.CheckedBy != protocol.CheckedByRules:
				withoutRules++
			// The objects were posted without kubectl, which refuses more than these servers do.
			case theirs.Accepted && slices.ContainsFunc(ours.Problems, func(p diag.Problem) bool { return p.IsError() && p.By == diag.ByKubectl }):
				byKubectl++
			case why != "":
				if missed++; minor >= emulation.FirstExact {
					t.Errorf("%s: %s\n%s", name, why, probes[i].Object)
				}
				fmt.Fprintf(&known, "%s %s: %.160s\n", name, ours.Kind, why)
			default:
				agreed++
			}
		}
		// A replay that leaves most answers out shows nothing, however well the rest agree.
		if replayed += agreed + missed; 3*(agreed+missed) < len(probes) {
			t.Errorf("%s: only %d of %d answers were compared", name, agreed+missed, len(probes))
		}
		t.Logf("%s: %d of %d agree; left out are %d without rules and %d that kubectl refuses", name, agreed, agreed+missed, withoutRules, byKubectl)
	}
	if replayed == 0 {
		t.Errorf("%s has no answer of a built-in release", *answers)
	}
	if *answers == fixture {
		scenario.Golden(t, "testdata/disagreements.txt", known.String())
	} else {
		t.Log("\n" + known.String())
	}
}

func TestServersDifferOnEachExampleAsItsRowSays(t *testing.T) {
	probes := recordings.Probes(t, *answers)
	for _, row := range emulation.All() {
		example, _ := json.Marshal(row.Example)
		at := slices.IndexFunc(probes, func(p recordings.Probe) bool { return slices.Contains(p.Examples, string(example)) })
		if at < 0 {
			t.Errorf("%v: no server was asked about the example %s", row.Fields, example)
			continue
		}
		// Some answer must be only of releases on one side of the row.
		sides := map[bool]bool{}
		for _, answer := range probes[at].Answers {
			holding := slices.DeleteFunc(slices.Clone(answer.Releases), func(name string) bool { return !slices.Contains(row.Releases(), name) })
			if len(holding) == 0 || len(holding) == len(answer.Releases) {
				sides[len(holding) > 0] = true
			}
		}
		if len(sides) == 0 && len(row.Releases()) > 0 {
			t.Errorf("%v: every server treats the example %s alike in and out of %s", row.Fields, example, release.Ranges(row.Releases()))
		}
	}
}

func TestADroppedFieldNamesItsGateAndSurveysMissNothing(t *testing.T) {
	probes, explorer := recordings.Probes(t, *answers), newExplorer(t, "")
	across, err := protocol.Ask(explorer, protocol.Survey{Attached: filesOf(probes)})
	if err != nil {
		t.Fatal(err)
	}
	if all := len(probes) * len(across.Releases); across.Checks > all/2 {
		t.Errorf("the survey made %d of %d checks", across.Checks, all)
	}
	verdicts := make([][]bool, len(probes))
	for _, totals := range across.Releases {
		for i, object := range dryRun(t, explorer, totals.Release, probes) {
			verdicts[i] = append(verdicts[i], object.Verdict != protocol.Rejected)
			for _, problem := range object.Problems {
				if problem.Code == diag.DroppedField && !strings.Contains(problem.Message, "feature gate") && isKeptFrom(totals.Release, probes[i], problem.Path) {
					t.Errorf("%s: no gate is named for %s\n%s", totals.Release, problem.Path, probes[i].Object)
				}
			}
		}
	}
	surveyed := map[string][]string{}
	for _, differing := range across.Differing {
		for _, stretch := range differing.Stretches[1:] {
			surveyed[differing.File] = append(surveyed[differing.File], stretch.First)
		}
	}
	for i, accepts := range verdicts {
		var turns []string
		for r := 1; r < len(accepts); r++ {
			if accepts[r] != accepts[r-1] {
				turns = append(turns, across.Releases[r].Release)
			}
		}
		if got := surveyed[strconv.Itoa(i)]; !slices.Equal(got, turns) {
			t.Errorf("the verdict turns in %v, and the survey says %v\n%s", turns, got, probes[i].Object)
		}
	}
}

// isKeptFrom reports whether the server of a release, or a later one, stored a field of this name.
func isKeptFrom(first string, probe recordings.Probe, path string) bool {
	name := strconv.Quote(path[strings.LastIndexByte(path, '.')+1:])
	return slices.ContainsFunc(probe.Answers, func(a recordings.Answer) bool {
		return slices.Max(a.Releases) >= first && strings.Contains(string(a.Stored), name)
	})
}
