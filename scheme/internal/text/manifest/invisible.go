package manifest

import (
	"fmt"
	"strings"
	"unicode"
)

func isInvisible(r rune) bool {
	return r > unicode.MaxASCII && (unicode.Is(unicode.Cf, r) || unicode.IsSpace(r))
}

// Invisible names the first invisible character in a key, or returns "".
func Invisible(key string) string {
	for _, r := range key {
		switch {
		case r == '\uFEFF':
			return "U+FEFF (a byte order mark)"
		case r == '\u00A0':
			return "U+00A0 (a non-breaking space)"
		case isInvisible(r):
			return fmt.Sprintf("%U", r)
		}
	}
	return ""
}

// Visible is a key as it appears on screen.
func Visible(key string) string {
	return strings.Join(strings.FieldsFunc(key, isInvisible), "")
}
