package fieldpath

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Show writes a value as compact JSON, cut short when it is long.
func Show(value any) string {
	return Shorten(JSON(value), 80)
}

// JSON writes a value as compact JSON, without escaping HTML.
func JSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// Shorten cuts text to at most limit characters and an ellipsis.
func Shorten(text string, limit int) string {
	count := 0
	for offset := range text {
		if count++; count > limit {
			return text[:offset] + "…"
		}
	}
	return text
}

// TypeName names a value's type for people, with its article.
func TypeName(value any) string {
	switch value.(type) {
	case map[string]any:
		return "a map"
	case []any:
		return "a list"
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case nil:
		return "null"
	}
	return "a number"
}
