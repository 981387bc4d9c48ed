package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	kjson "sigs.k8s.io/json"

	"github.com/kindscope/kindscope/internal/dev/recordings"
	"github.com/kindscope/kindscope/internal/model/diag"
)

func addCases(f *testing.F) {
	for _, recorded := range recordings.Cases(f) {
		f.Add(recordings.Read(f, recorded.Input))
	}
}

// asKubectl returns the values that kubectl's stream visitor reads, up to its first error.
func asKubectl(raw []byte) (values []string, err error) {
	decoder := utilyaml.NewYAMLOrJSONDecoder(transform.NewReader(bytes.NewReader(raw), unicode.BOMOverride(unicode.UTF8.NewDecoder())), 4096)
	for {
		var extension runtime.RawExtension
		var value any
		if err := decoder.Decode(&extension); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return values, err
		}
		if len(extension.Raw) == 0 {
			continue
		}
		if err := kjson.UnmarshalCaseSensitivePreserveInts(extension.Raw, &value); err != nil {
			return values, err
		}
		if encoded, _ := json.Marshal(value); value != nil {
			values = append(values, string(encoded))
		}
	}
}

func FuzzReadsAsKubectlDoes(f *testing.F) {
	addCases(f)
	for _, seed := range []string{"{\"a\":1}\n---\nb: 2", "{a: 1}\n{b: 2}", "a: |\n  b", "---\n---\n--- # c\na: 1", "{}{}x", "{}!", "a: &x [*x]", "  a: 1\nb: 2"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		text, _ := Decode(raw)
		var got []string
		refused := false
		for doc := range Split(text) {
			parsed := doc.Parse(DefaultMaxBytes)
			for _, problem := range doc.ProblemsInFile("", parsed.Problems) {
				if problem.Line < 1 || problem.Column < 1 {
					t.Fatalf("a problem has no place: %+v", problem)
				}
				// Limits are Kindscope's own, and keys that collide as JSON are kept at random.
				if problem.Code == diag.Limit || problem.Code == diag.RenamedKey || problem.Code == diag.DuplicateKey {
					return
				}
			}
			refused = refused || diag.HasError(parsed.Problems)
			if encoded, _ := json.Marshal(parsed.Value); parsed.Value != nil {
				got = append(got, string(encoded))
			}
		}
		want, err := asKubectl(raw)
		if refused != (err != nil) || err == nil && !reflect.DeepEqual(got, want) {
			t.Fatalf("%q:\n got %q, refused %v\nwant %q, %v", raw, got, refused, want, err)
		}
	})
}
