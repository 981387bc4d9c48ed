package mcp

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAnAnswerIsBoundedAndSaysWhatItLacks(t *testing.T) {
	random := rand.New(rand.NewPCG(2027, 1))
	lines := func(most int) string {
		return strings.Repeat(strings.Repeat("é", 1+random.IntN(1<<random.IntN(14)))+"\n", random.IntN(most))
	}
	for range 300 {
		answer := Answer{Unit: "part", Summary: lines(40) + "The totals.\n", Advice: "Ask for less."}
		for range random.IntN(60) {
			answer.Parts = append(answer.Parts, "A part.\n"+lines(14))
		}
		text := answer.text()
		if len(text) > MaxAnswerBytes || !utf8.ValidString(text) || !strings.Contains(text, "The totals.") {
			t.Fatalf("%d bytes:\n%s", len(text), text)
		}
		if shown := strings.Count(text, "A part."); shown < len(answer.Parts) && (shown == 0 || !strings.HasSuffix(text, "Ask for less.")) {
			t.Fatalf("%d of %d parts are shown:\n%s", shown, len(answer.Parts), text)
		}
	}
}
