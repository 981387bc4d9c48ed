package scheme_test

import (
	"io/fs"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
)

func meaningOf(text string) (values []any) {
	for document := range strings.SplitSeq(text, "\n---\n") {
		var value any
		if err := yaml.Unmarshal([]byte(document), &value); err != nil {
			return nil
		}
		values = append(values, value)
	}
	return values
}

func replaceFirst(pattern, with string) func(string) string {
	return func(line string) string { return regexp.MustCompile(pattern).ReplaceAllString(line, with) }
}

func TestATabOnAnyLineOfTheSamplesHasTheRightFix(t *testing.T) {
	slips := map[string]func(string) string{
		"for the indentation": replaceFirst(`^ +`, "\t"), "for two spaces": replaceFirst(`^  `, "\t"), "for four spaces": replaceFirst(`^    `, "\t"),
		"before the indentation": replaceFirst(`^`, "\t"), "after the indentation": replaceFirst(`^( +)`, "$1\t"), "after a dash": replaceFirst(`^( *-) `, "$1\t"),
	}
	e := scheme.New(scheme.Options{Samples: samples.FS})
	names, _ := fs.Glob(samples.Teaching, "manifests/*.yaml")
	tried, safe := 0, 0
	for _, name := range names {
		sample, _ := fs.ReadFile(samples.Teaching, name)
		lines, want := strings.Split(string(sample), "\n"), meaningOf(string(sample))
		for i, line := range lines {
			// This line is misplaced on purpose, and its tab goes to the only parent that can have it.
			if path.Base(name) == "2-mistakes.yaml" && strings.Contains(line, "volumes:") {
				continue
			}
			for slip, apply := range slips {
				broken := slices.Clone(lines)
				if broken[i] = apply(line); broken[i] == line || line != "---" && meaningOf(strings.Join(broken, "\n")) != nil {
					continue
				}
				var fixes []diag.Fix
				if _, err := protocol.Ask(e, protocol.Check{
					Attached: protocol.Attached{Files: []protocol.File{protocol.FileOf(name, []byte(strings.Join(broken, "\n")))}}, Depth: protocol.Validate,
					Emit: func(result protocol.Result) {
						for _, problem := range result.AllProblems() {
							if problem.Line == i+1 && strings.Contains(problem.Message, "allow a tab") {
								fixes = problem.Fixes
							}
						}
					},
				}); err != nil {
					t.Fatal(err)
				}
				restored := slices.ContainsFunc(fixes, func(fix diag.Fix) bool {
					fixed := slices.Clone(broken)
					fixed[i] = fix.Edits[0].Text + broken[i][fix.Edits[0].EndColumn-1:]
					return reflect.DeepEqual(meaningOf(strings.Join(fixed, "\n")), want)
				})
				if tried++; len(fixes) > 0 && fixes[0].Safe {
					safe++
				}
				if !restored || len(fixes) > 1 && fixes[0].Safe {
					t.Errorf("%s:%d: a tab %s of %q has the fixes %+v", path.Base(name), i+1, slip, line, fixes)
				}
			}
		}
	}
	if t.Logf("%d of %d are safe", safe, tried); tried < 500 || safe < tried*3/4 {
		t.Errorf("%d of %d slips have a safe fix", safe, tried)
	}
}
