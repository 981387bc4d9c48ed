package scheme_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/recordings"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func urls(resolution protocol.Resolution) []string {
	all := []string{}
	for _, match := range resolution.Matches {
		all = append(all, match.URL("default"))
	}
	return all
}

func TestNamesResolveAsKubectlsDoFromEveryDump(t *testing.T) {
	dumps, err := os.ReadDir(recordings.Path("crowded", "dumps"))
	if err != nil || len(dumps) == 0 {
		t.Fatalf("no dumps were found: %v", err)
	}
	names := recordings.Names(t)
	for _, dump := range dumps {
		t.Run(dump.Name(), func(t *testing.T) {
			e := light(t).using("", crowded(t, "dumps/"+dump.Name()))
			legacy := dump.Name() == "legacy" || strings.HasPrefix(dump.Name(), "stream")
			for _, name := range names {
				if strings.HasPrefix(dump.Name(), "api-resources") && !slices.Contains([]string{"plural", "short", "qualified"}, name.Form) {
					continue
				}
				answer, want := ask(e, protocol.Resolve{Query: name.Query}), name.Paths
				got := urls(answer)
				if legacy && name.LegacyPaths != nil {
					// A category differs only in the order within a group.
					if want = name.LegacyPaths; name.Form != "category" {
						expectIn(t, answer.Notes, "legacy group order")
					}
				}
				if !slices.Equal(got, want) {
					t.Errorf("%s: got %q, kubectl %q", name.Query, got, want)
				}
			}
		})
	}
}

func TestCRDsAloneGiveTheServersOrder(t *testing.T) {
	e := light(t).using("", crowded(t, "crds.json"))
	for _, name := range recordings.Names(t) {
		got := urls(ask(e, protocol.Resolve{Query: name.Query}))
		// Within one group, a category follows the order in which the server happened to see the CRDs.
		if name.Form == "category" {
			slices.Sort(got)
			slices.Sort(name.Paths)
		}
		if !slices.Equal(got, name.Paths) {
			t.Errorf("%s: got %q, kubectl %q", name.Query, got, name.Paths)
		}
	}
}

func TestEveryLoserIsReachedByItsName(t *testing.T) {
	e := light(t).using("", crowded(t, "dumps/aggregated"))
	for _, name := range recordings.Names(t) {
		losers := ask(e, protocol.Resolve{Query: name.Query}).Losers
		for _, loser := range losers {
			if reached := ask(e, protocol.Resolve{Query: loser.Reach}).Matches; len(reached) != 1 || reached[0].GVK != loser.GVK {
				t.Errorf("%s: %q reaches %v, not %s", name.Query, loser.Reach, reached, loser.GVK)
			}
		}
		for _, warned := range name.AlsoMatches {
			if !slices.ContainsFunc(losers, func(l protocol.Loser) bool { return l.Qualified() == warned }) {
				t.Errorf("%s: kubectl warns of %s, which isn't among the losers", name.Query, warned)
			}
		}
	}
}

func withCRD(e explorer, recorded recordings.Case) explorer {
	if recorded.CRD == "" {
		return e.using("")
	}
	return e.using("", filesAt(e.t, recorded.CRD))
}

func TestCasesGetKubectlsVerdictOnTheRightLine(t *testing.T) {
	e := full(t)
	for _, recorded := range recordings.Cases(t) {
		found := withCRD(e, recorded).check(protocol.Validate, filesAt(t, recorded.Input))
		errors, warnings := problems(found, diag.Error), problems(found, diag.Warning)
		switch accepted := len(errors) == 0 && len(found.Objects) > 0; {
		case accepted != recorded.Accepted:
			t.Errorf("%s: got %q; kubectl: %s", recorded.Name, describe(errors), recorded.Stderr)
		case !accepted && recorded.Line > 0 && !slices.ContainsFunc(errors, func(p diag.Problem) bool { return max(p.Line-recorded.Line, recorded.Line-p.Line) <= 1 }):
			t.Errorf("%s: nothing near line %d: %q", recorded.Name, recorded.Line, describe(errors))
		case accepted && (recorded.Surprise != "" || strings.Contains(recorded.Stderr, "Warning:")) && len(warnings) == 0:
			t.Errorf("%s: no warning of %s%s", recorded.Name, recorded.Surprise, recorded.Stderr)
		case recorded.Clean && len(warnings) > 0:
			t.Errorf("%s: needless %q", recorded.Name, describe(warnings))
		}
		for _, line := range describe(errors) {
			if strings.Contains(line, "<nil>") || strings.Contains(line, "regex used") || strings.Contains(line, "spec.validation.") || strings.Contains(line, "Go struct") {
				t.Errorf("%s isn't in the user's words: %s", recorded.Name, line)
			}
		}
	}
}

func TestAcceptedCasesAreIdentifiedAndPassTheSchema(t *testing.T) {
	e := light(t)
	for _, recorded := range recordings.Cases(t) {
		if !recorded.Accepted {
			continue
		}
		for _, depth := range []protocol.Depth{protocol.Identify, protocol.Validate} {
			found := withCRD(e, recorded).check(depth, filesAt(t, recorded.Input))
			unnamed := slices.ContainsFunc(found.Objects, func(o protocol.Object) bool { return o.Resource == "" || o.Verdict == protocol.Unchecked })
			if errors := problems(found, diag.Error); len(errors) > 0 || unnamed || len(found.Objects) == 0 {
				t.Errorf("%s: %q %+v", recorded.Name, describe(errors), found.Objects)
			}
		}
	}
}

func TestMutantsGetTheServersVerdictAndFields(t *testing.T) {
	e, schemaOnly := full(t), light(t)
	for _, mutant := range recordings.Mutants(t) {
		input := text("mutant.json", string(mutant.Object))
		found := e.check(protocol.DryRun, input)
		object := found.Objects[0]
		var fields []string
		for _, problem := range problems(found, diag.Error) {
			fields = append(fields, problem.Field)
		}
		bySchema := schemaOnly.check(protocol.Validate, input).Objects[0]
		switch {
		case mutant.Accepted != (object.Verdict == protocol.Accepted) || object.CheckedBy != protocol.CheckedByRules:
			t.Errorf("%s, %s: %s by %s; server: %s", object.Kind, mutant.Change, object.Verdict, object.CheckedBy, mutant.Message)
		case slices.ContainsFunc(mutant.Fields, func(field string) bool { return !slices.Contains(fields, field) }), slices.Contains(fields, ""):
			t.Errorf("%s, %s: fields %q, server %q", object.Kind, mutant.Change, fields, mutant.Fields)
		case mutant.Accepted && len(mutant.Warnings) > len(problems(found, diag.Warning)):
			t.Errorf("%s, %s: no warning of %q", object.Kind, mutant.Change, mutant.Warnings)
		case mutant.Stored != nil && len(recordings.StoredDifference(object.Stored, mutant.Stored)) > 0:
			t.Errorf("%s is stored otherwise: %q", object.Kind, recordings.StoredDifference(object.Stored, mutant.Stored))
		case mutant.Accepted && bySchema.Verdict != protocol.Accepted:
			t.Errorf("%s, %s: the schema alone says %q", object.Kind, mutant.Change, describe(bySchema.Problems))
		case strings.Contains(mutant.Message, "cannot be handled") && bySchema.Verdict != protocol.Rejected:
			t.Errorf("%s, %s: the schema alone misses %s", object.Kind, mutant.Change, mutant.Message)
		}
	}
}
