package placeholder

import (
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// numbers has a typical value and both extremes, so that a comparison with a known number is tried with both outcomes.
var numbers = []int64{1, 1 << 30, 0}

// rounds is how many sets of made-up values it takes to try every choice of each value.
func (u *Unknowns) rounds(schema *openapi.Schema) int {
	const most = 12
	rounds := len(numbers)
	for _, path := range u.paths {
		if node := schema.At(path); node != nil {
			rounds = max(rounds, len(node.Enum))
		}
	}
	return min(rounds, most)
}

// Trial is an object with made-up values. Older is its older manifest with the same made-up values, or nil if that has no unknown values.
type Trial struct {
	Object *manifest.Object
	Older  map[string]any
}

func (u *Unknowns) trial(schema *openapi.Schema, round int) Trial {
	trial := Trial{Object: u.madeUp(schema, round)}
	if u.older != nil {
		trial.Older = u.older.madeUp(schema, round).Value
	}
	return trial
}

// replaced returns a copy of the object with each unknown value replaced.
func (u *Unknowns) replaced(with func(path fieldpath.Path, text string) any) *manifest.Object {
	value := manifest.Decode(manifest.Encode(u.value))
	for _, path := range u.paths {
		written, _ := path.Get(value)
		if text, _ := written.(string); IsUnknown(text) {
			path.Set(value, with(path, text))
		}
	}
	return u.object.With(value)
}

func (u *Unknowns) madeUp(schema *openapi.Schema, round int) *manifest.Object {
	return u.replaced(func(path fieldpath.Path, text string) any {
		value := makeUp(schema.At(path), text, round)
		if number, isNumber := value.(int64); isNumber && round < 0 && strings.HasSuffix(strings.ToLower(path.Key()), "port") {
			return portFor(text) + number
		}
		return value
	})
}

// portFor gives each unknown text its own port, since an apply merges items that have the same port. The result is also a valid node port.
func portFor(text string) int64 { return 30000 + int64(crc32.ChecksumIEEE([]byte(text))%2700) }

// equalTo returns the object with each unknown value set to value, where that value is possible.
func (u *Unknowns) equalTo(schema *openapi.Schema, value any) *manifest.Object {
	return u.replaced(func(path fieldpath.Path, text string) any {
		other := makeUp(schema.At(path), text, 0)
		if fieldpath.TypeName(other) == fieldpath.TypeName(value) && Matches(text, fmt.Sprint(value)) {
			return value
		}
		return other
	})
}

// Matches reports whether two strings, which may contain unknown values, could be equal.
func Matches(text, other string) bool {
	switch {
	case IsEncrypted(text) || IsUnknown(other):
		return true
	case !hasToken(text):
		return text == other
	}
	known := token().Split(text, -1)
	return strings.HasPrefix(other, known[0]) && strings.HasSuffix(other, known[len(known)-1])
}

// makeUp gives a value of the schema's type. In one round a variable has the same value everywhere.
func makeUp(schema *openapi.Schema, text string, round int) any {
	word := text
	if IsEncrypted(text) {
		word = tokenFor(text)
	}
	var number int64
	if round >= 0 {
		word, number = token().ReplaceAllString(word, fmt.Sprint("${0}", round)), numbers[round%len(numbers)]
	} else {
		number, round = int64(-round), shownRound-round
	}
	switch {
	case schema == nil:
	case len(schema.Enum) > 0:
		return schema.Enum[round%len(schema.Enum)]
	case schema.Type == "integer", schema.Type == "number", schema.IntOrString, schema.Format == openapi.FormatQuantity:
		return number
	case schema.Type == "boolean":
		return round%2 == 0
	case schema.Type == "object":
		return map[string]any{}
	case schema.Type == "array":
		return []any{}
	case schema.Format == "byte":
		return base64.StdEncoding.EncodeToString([]byte(word))
	case schema.Format == "date-time":
		return fmt.Sprintf("%d-01-01T00:00:00Z", 2001+round)
	}
	return word
}
