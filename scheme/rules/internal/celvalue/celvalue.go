// Package celvalue formats CEL's values and types for people to read.
package celvalue

import (
	"fmt"
	"math"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// SelfType is the name for the type of `self`. The names of its fields' types start with it.
const SelfType = "selfType"

var ownTypes = spelling.Pattern(SelfType + `[\w.@]*`)

// TypeName formats a type as CEL does, except that the schema's own types are shown as "object".
func TypeName(of *types.Type) string { return ownTypes().ReplaceAllString(of.String(), "object") }

// Result formats the result of an expression that isn't a check: its value as JSON, or its error.
func Result(value ref.Val, err error) (result, text string) {
	const longest = 2000
	if err != nil {
		return protocol.Errs, err.Error()
	}
	return protocol.Gives, fieldpath.Shorten(fieldpath.JSON(plain(value)), longest)
}

func plain(value ref.Val) any {
	switch native := value.Value().(type) {
	case map[string]any, []any:
		// Iterating over a part of the object would escape its field names.
		return native
	}
	switch value := value.(type) {
	case types.Null:
		return nil
	case types.Bool, types.Int, types.Uint, types.String:
		return value.Value()
	case types.Double:
		// JSON has no infinity.
		if number := float64(value); !math.IsInf(number, 0) && !math.IsNaN(number) {
			return number
		}
	case *types.Optional:
		if value.HasValue() {
			return plain(value.GetValue())
		}
		return "optional.none()"
	case traits.Mapper:
		fields := map[string]any{}
		for keys := value.Iterator(); keys.HasNext() == types.True; {
			key := keys.Next()
			fields[fmt.Sprint(plain(key))] = plain(value.Get(key))
		}
		return fields
	case traits.Lister:
		items := []any{}
		for each := value.Iterator(); each.HasNext() == types.True; {
			items = append(items, plain(each.Next()))
		}
		return items
	}
	if text, isText := value.ConvertToType(types.StringType).(types.String); isText {
		return string(text)
	}
	return fmt.Sprint(value.Value())
}
