package placeholder

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
)

// Flux gives its library a whole document, and Substitute gives it one expression at a time.
func TestSubstituteAgreesWithFluxOnWholeTexts(t *testing.T) {
	values := map[string]string{"A": "Shop-a/b", "E": ""}
	pieces := strings.Fields(`${A} ${A ${E ${A:= ${E:- ${A/ ${A// ${#A} } } } $ $$ { ,, ^^ ^ :1 :1:2 / # ## % %% a b* \ \/ "`)
	random, compared := rand.New(rand.NewPCG(1, 2)), 0
	for range 20_000 {
		text := "key: "
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		text += "\n"
		want, err := evaluate(text, values)
		for doc := range document.NewFile([]byte(text), document.DefaultMaxBytes).WholeDocuments() {
			switch got := string(Substitute(doc, protocol.Placeholders{Values: values}).Text); {
			case strings.Contains(text, "${Aa") || strings.Contains(text, "${Ab") || strings.Contains(text, "${Ea") || strings.Contains(text, "${Eb"):
				// A variable without a value is left as it is written.
			case err != nil && !strings.Contains(got, malformed):
				t.Fatalf("%q gives %q, but Flux fails: %v", text, got, err)
			case err == nil && got != want:
				t.Fatalf("%q gives %q, and in Flux %q", text, got, want)
			case err == nil:
				compared++
			}
		}
	}
	if compared < 5000 {
		t.Errorf("only %d texts were valid", compared)
	}
}
