package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/internal/recordings"
)

func addCases(f *testing.F) {
	for _, recorded := range recordings.Cases(f) {
		f.Add(recordings.Read(f, recorded.Input))
	}
}

func agreesWithKubectlsParser(t *testing.T, text []byte) (read bool) {
	value, raw, ok := readPlain(text)
	if !ok {
		return false
	}
	var want, fromRaw any
	theirs, err := yaml.YAMLToJSONStrict(text)
	err = errors.Join(err, kjson.UnmarshalCaseSensitivePreserveInts(theirs, &want), kjson.UnmarshalCaseSensitivePreserveInts(raw, &fromRaw))
	if err != nil || !reflect.DeepEqual(value, want) || !reflect.DeepEqual(fromRaw, want) {
		t.Fatalf("%q:\n got %s\nwant %s, %v", text, raw, theirs, err)
	}
	return true
}

func FuzzPlainAgreesWithKubectlsParser(f *testing.F) {
	addCases(f)
	f.Fuzz(func(t *testing.T, text []byte) { agreesWithKubectlsParser(t, text) })
}

func TestPlainAgreesOnRandomYAML(t *testing.T) {
	scalars := strings.Split(`a|b c|a:b|a#b|a #b|"q"|'s'|"a\n"|'it''s'|0|-1|010|1.5|1e3|0x1F|1_0|64Mi|1.2.3|-x|--a=b|.x|.inf|-.INF|.NaN|yes|No|true|True|null|~|<<|=|`+
		`2001-01-01|2001-01-01 1:2:3|1:30|9223372036854775808|[]|{}|[a, 1]|[a,]|{a: b}|{a:b}|{"a":1}|[a: b]|[a?]|[-]|{a: [b, {c: d}]}|[a]#b|"a"#b|a:|- a|*a|&a b|a, b|a]|0b1|+1|`, "|")
	random, read := rand.New(rand.NewPCG(1, 1)), 0
	for range 40_000 {
		text := "root:\n"
		for range 1 + random.IntN(4) {
			scalar := scalars[random.IntN(len(scalars))]
			key := string(rune('a'+random.IntN(5))) + ":"
			text += strings.Repeat(" ", []int{0, 1, 2, 2, 2, 4}[random.IntN(6)]) +
				[]string{key, key + " " + scalar, key + " " + scalar, "- " + scalar, "- " + key + " " + scalar, "- " + key, scalar + ": x", scalar, "# c"}[random.IntN(9)] + "\n"
		}
		if agreesWithKubectlsParser(t, []byte(text)) {
			read++
		}
	}
	if read < 2000 {
		t.Errorf("only %d texts were plain enough to compare", read)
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
				if problem.By == protocol.ByKindscope && (problem.Severity == protocol.Error || strings.Contains(problem.Message, "key")) {
					return
				}
			}
			refused = refused || protocol.HasError(parsed.Problems)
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
