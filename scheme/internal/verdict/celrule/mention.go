package celrule

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

var (
	identifier = regexp.MustCompile(`\w+`)
	escapes    = strings.NewReplacer("__underscores__", "__", "__dot__", ".", "__dash__", "-", "__slash__", "/")
)

// Mentions reports whether a rule's text has the name of a variable or a field, however it is escaped.
func Mentions(rule protocol.Rule, name string) bool {
	return slices.ContainsFunc(identifier.FindAllString(rule.Rule, -1), func(word string) bool { return Unescape(word) == name })
}

// Unescape returns the field name for an escaped identifier in a rule. A reserved word is escaped with two underscores on each side.
func Unescape(word string) string {
	if name := escapes.Replace(word); name != word {
		return name
	}
	if inner, isOpened := strings.CutPrefix(word, "__"); isOpened {
		return strings.TrimSuffix(inner, "__")
	}
	return word
}

// IsAboutUpdates reports whether a rule runs only where there is an old value.
func IsAboutUpdates(rule protocol.Rule) bool {
	return Mentions(rule, "oldSelf") && !rule.OptionalOldSelf
}
