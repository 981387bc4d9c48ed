// Package recordings gives tests what kubectl and a real 1.37 server answered. The inputs of the
// cases, and their `about`, `line` and `surprise`, are model-written and model-labelled; the verdicts are recorded.
package recordings

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path finds a file among the recordings.
func Path(parts ...string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(here), "testdata"}, parts...)...)
}

// Read returns a file's content.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode(t testing.TB, path string, into any) {
	t.Helper()
	if err := json.Unmarshal(Read(t, path), into); err != nil {
		t.Fatal(err)
	}
}

// Name is something given to `kubectl get` on the crowded cluster, and the URLs that kubectl then requested.
type Name struct {
	Query, Form string
	Paths       []string
	// LegacyPaths is set where legacy discovery's order gives another answer.
	LegacyPaths []string
	AlsoMatches []string
}

// Names returns the recorded names.
func Names(t testing.TB) (names []Name) {
	if decode(t, Path("crowded", "names.json"), &names); len(names) == 0 {
		t.Fatal("no names were found")
	}
	return names
}

// Case is a manifest with the answer of `kubectl create --dry-run=server --validate=strict`.
type Case struct {
	Name, Input string
	// CRD is the path of the CRD that was installed, if any.
	CRD              string
	Accepted, Clean  bool
	Line             int
	Surprise, Stderr string
}

// Cases returns the recorded cases.
func Cases(t testing.TB) (cases []Case) {
	inputs, err := filepath.Glob(Path("cases", "*", "input.*"))
	if err != nil || len(inputs) == 0 {
		t.Fatalf("no cases were found: %v", err)
	}
	for _, input := range inputs {
		folder := filepath.Dir(input)
		one := Case{Name: filepath.Base(folder), Input: input}
		decode(t, filepath.Join(folder, "case.json"), &one)
		if _, err := os.Stat(filepath.Join(folder, "crd.yaml")); err == nil {
			one.CRD = filepath.Join(folder, "crd.yaml")
		}
		cases = append(cases, one)
	}
	return cases
}

// Mutant is a valid object with one field changed, and the server's answer.
type Mutant struct {
	Change, Message  string
	Object, Stored   json.RawMessage
	Accepted         bool
	Fields, Warnings []string
}

// Mutants returns the recorded mutants.
func Mutants(t testing.TB) []Mutant {
	return gzippedLines[Mutant](t, Path("mutants", "verdicts.jsonl.gz"))
}
