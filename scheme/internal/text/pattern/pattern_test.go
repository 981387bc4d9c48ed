package pattern

import (
	"errors"
	"regexp"
	"testing"
)

func TestMatching(t *testing.T) {
	for _, c := range []struct {
		pattern   string
		minLength int
		want      string
	}{
		{`^[a-z]+$`, 3, "aaa"},
		{`^\d+(ms|s)$`, 0, "1s"},
		{`^v\d+\.\d+\.\d+$`, 0, "v1.1.1"},
		{`^arn:aws:iam::\d{12}:role/.+`, 0, "arn:aws:iam::111111111111:role/a"},
		{`^(?i)YES$`, 0, "yes"},
		{`\.ü\b`, 0, ".üa"},
	} {
		if got, err := Matching(c.minLength, c.pattern); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", c.pattern, got, err, c.want)
		}
	}
	if got, err := Matching(0, `^a+$`, `b`); !errors.Is(err, ErrNone) {
		t.Errorf("contradicting patterns: got %q, %v", got, err)
	}
}

// Package regexp is the oracle: a text that is found tells two patterns apart, and otherwise no short text does.
func TestOnlyInAgreesWithRegexp(t *testing.T) {
	patterns := []string{``, `a`, `^a`, `a$`, `^a$`, `^[ab]+$`, `^[a-z]*$`, `^[a-z0-9]*$`, `(?i)^a+$`, `^.{2,}$`, `(?m)^b$`, `\ba\b`, `^(a|1)b?$`, `^[^a]*$`, `(?s)^.*$`, `^.*$`}
	texts := []string{""}
	for i := 0; len(texts[i]) < 4; i++ {
		for _, r := range "abA1 \n" {
			texts = append(texts, texts[i]+string(r))
		}
	}
	for _, one := range patterns {
		for _, other := range patterns {
			first, second := regexp.MustCompile(one), regexp.MustCompile(other)
			parts := func(text string) bool { return first.MatchString(text) && !second.MatchString(text) }
			found, err := OnlyIn(one, other, 0)
			if err == nil && !parts(found) || err != nil && !errors.Is(err, ErrNone) {
				t.Errorf("%q, %q: got %q, %v", one, other, found, err)
			}
			for _, text := range texts {
				if err != nil && parts(text) {
					t.Fatalf("%q, %q: %q was missed", one, other, text)
				}
			}
		}
	}
}

func TestAnExponentialSearchGivesUp(t *testing.T) {
	if got, err := OnlyIn(`a[ab]{30}$`, `a[abc]{30}$`, 0); !errors.Is(err, ErrUndecided) {
		t.Errorf("got %q, %v", got, err)
	}
}
