package recordings

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"testing"
)

// Probe is an object, and what the servers of several releases answered to a dry-run create of it.
type Probe struct {
	Object json.RawMessage `json:"object"`
	// Examples are those of the table of differences that come to this object, as JSON.
	Examples []string `json:"examples,omitempty"`
	Answers  []Answer `json:"answers"`
}

// Answer is what some releases said alike.
type Answer struct {
	Releases []string `json:"releases"`
	Accepted bool     `json:"accepted,omitempty"`
	// Fields are those of a refusal's causes. Unknown says that strict decoding refused.
	Fields   []string        `json:"fields,omitempty"`
	Unknown  bool            `json:"unknown,omitempty"`
	Warnings []string        `json:"warnings,omitempty"`
	Stored   json.RawMessage `json:"stored,omitempty"`
}

// Probes reads a fixture that internal/dev/differences wrote.
func Probes(t testing.TB, path string) []Probe { return gzippedLines[Probe](t, path) }

func gzippedLines[T any](t testing.TB, path string) (rows []T) {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	lines, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var row T
		if err := decoder.Decode(&row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		t.Fatalf("%s has no recording", path)
	}
	return rows
}
