package recordings

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// SubresourceUpdate is an update of status or scale, with the answer of a server to a strict dry run.
type SubresourceUpdate struct {
	Name, Live string
	Flags      Flags
	Input      json.RawMessage
	Accepted   bool
	Stored     json.RawMessage `json:",omitempty"`
	// Message is that of a refusal, and Causes are those of an invalid object.
	Message string   `json:",omitempty"`
	Causes  []string `json:",omitempty"`
}

// SubresourceUpdates returns the recorded updates.
func SubresourceUpdates(t testing.TB) []SubresourceUpdate {
	return gzippedLines[SubresourceUpdate](t, Path("subresources.jsonl.gz"))
}

// WriteSubresourceUpdates replaces the recording.
func WriteSubresourceUpdates(t testing.TB, updates []SubresourceUpdate) {
	var packed bytes.Buffer
	lines, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	for _, update := range updates {
		err = errors.Join(err, json.NewEncoder(lines).Encode(update))
	}
	if err = errors.Join(err, lines.Close(), os.WriteFile(Path("subresources.jsonl.gz"), packed.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
}

// Disagreement compares the verdict, the causes, the stored object and the owners of its fields. It is empty if all agree.
func (u SubresourceUpdate) Disagreement(checked protocol.Object) string {
	said := ""
	for _, problem := range checked.Problems {
		said += problem.Text() + " (" + problem.Original + ") "
	}
	if u.Accepted != (checked.Verdict == protocol.Accepted) || checked.Verdict == protocol.Unchecked {
		return fmt.Sprintf("we say %s: %s; the server says: %s", checked.Verdict, said, u.Message)
	}
	for _, cause := range u.Causes {
		// The engine runs the rules that a server holds back.
		if !strings.Contains(said, cause) && !strings.Contains(cause, "some validation rules were not checked") {
			return fmt.Sprintf("we lack the cause %q: %s", cause, said)
		}
	}
	if u.Stored == nil {
		return ""
	}
	if ours, theirs := owners(checked.Stored), owners(u.Stored); !slices.Equal(ours, theirs) {
		return fmt.Sprintf("our owners are %s, and the server's %s", ours, theirs)
	}
	return strings.Join(StoredDifference(checked.Stored, u.Stored), "; ")
}

// owners lists who has written what through a subresource.
func owners(stored json.RawMessage) (entries []string) {
	var object struct {
		Metadata struct {
			ManagedFields []struct {
				Manager, Operation, Subresource string
				FieldsV1                        map[string]any
			}
		}
	}
	if err := json.Unmarshal(stored, &object); err != nil {
		return []string{err.Error()}
	}
	for _, entry := range object.Metadata.ManagedFields {
		if entry.Subresource != "" {
			entries = append(entries, fmt.Sprint(entry))
		}
	}
	slices.Sort(entries)
	return entries
}
