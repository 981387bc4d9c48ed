package document

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

func agreesWithKubectlsParser(t *testing.T, text []byte) (read bool) {
	ended := text
	if !bytes.HasSuffix(text, []byte("\n")) {
		ended = append(slices.Clip(text), '\n')
	}
	if _, outline := (Document{Text: text}).Outline("root"); outline != nil {
		if _, err := yaml.YAMLToJSON(ended); err != nil {
			t.Fatalf("%q has the outline %s, but doesn't parse: %v", text, outline, err)
		}
	}
	value, raw, ok := readPlain(text)
	if !ok {
		return false
	}
	var want, fromRaw any
	theirs, err := yaml.YAMLToJSONStrict(ended)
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

const (
	oneLineScalars = `a¦b c¦a:b¦a#b¦a #b¦"q"¦'s'¦"a\n"¦'it''s'¦0¦-1¦010¦1.5¦1.0¦1.50¦-0.25¦1e3¦0x1F¦1_0¦64Mi¦1.2.3¦-x¦--a=b¦.x¦.inf¦-.INF¦.NaN¦yes¦No¦true¦True¦null¦~¦<<¦=¦` +
		`2001-01-01¦2001-01-01 1:2:3¦1:30¦9223372036854775808¦[]¦{}¦[a, 1]¦[a,]¦{a: b}¦{a:b}¦{"a":1}¦[a: b]¦[a?]¦[-]¦{a: [b, {c: d}]}¦[a]#b¦"a"#b¦a:¦- a¦*a¦&a b¦a, b¦a]¦0b1¦+1¦é¦“a”¦😀`
	piecesOfLongScalars = "|¦|-¦|+¦>¦>-¦>+¦| # c¦|2¦>3-¦|+1¦|#¦¦¦ ¦a¦b c ¦\td¦e\t¦# f¦g # h¦i: j¦- k¦'l¦m'¦''¦\"n¦o\"¦\"p\\¦q\\ ¦\\ r¦\\u00e9\"¦\"\\ud800\"¦\"\\\"\\\\\\t\"¦1¦2001-01-01¦1:2:3¦---¦..."
)

func TestPlainAgreesOnRandomYAML(t *testing.T) {
	for _, pieces := range []string{oneLineScalars, piecesOfLongScalars} {
		scalars := strings.Split(pieces, "¦")
		random, read := rand.New(rand.NewPCG(1, 1)), 0
		for range 50_000 {
			text := "root:\n"
			for line := range 1 + random.IntN(5) {
				scalar := scalars[random.IntN(len(scalars))]
				key := string(rune('a'+random.IntN(5))) + ":"
				form := []string{key, key + " " + scalar, key + " " + scalar, "- " + scalar, "- " + key + " " + scalar, "- " + key, scalar + ": x", scalar, "# c"}[random.IntN(9)]
				indent := []int{0, 1, 2, 2, 2, 4}[random.IntN(6)]
				if pieces == piecesOfLongScalars && line > 0 && random.IntN(4) > 0 {
					form, indent = scalar, []int{0, 2, 4, 5, 5, 5, 6}[random.IntN(7)]
				}
				text += strings.Repeat(" ", indent) + form + []string{"\n", "\n", "\n", "\r\n", "\n\n"}[random.IntN(5)]
			}
			if agreesWithKubectlsParser(t, []byte(text[:len(text)-random.IntN(2)])) {
				read++
			}
		}
		if read < 2500 {
			t.Errorf("only %d texts were plain enough to compare", read)
		}
	}
}

func TestOutlineLeavesOutOneKeysMaps(t *testing.T) {
	text := "a:\n  big:\n    b: |\n      text\n    y: [1.0]\n  c: 1\nbig: small\n"
	if _, got := (Document{Text: []byte(text)}).Outline("big"); string(got) != `{"a":{"big":null,"c":1},"big":"small"}` {
		t.Errorf("got %s", got)
	}
}
