package secret

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// HideTexts takes out of a text the values that a build took from Secrets, also where they are quoted or in base64.
// A short value counts only as a whole word, since it may be part of any other.
func HideTexts(text string, values []string) string {
	const unmistakable = 6
	for _, value := range slices.SortedFunc(slices.Values(withLines(values)), func(a, b string) int { return len(b) - len(a) }) {
		quoted := strconv.Quote(value)
		for _, spelling := range []string{value, strings.TrimSpace(value), strings.ToLower(value), strings.ToUpper(value), quoted[1 : len(quoted)-1], base64.StdEncoding.EncodeToString([]byte(value))} {
			switch {
			case spelling == "" || !strings.Contains(text, spelling):
			case len(spelling) >= unmistakable:
				text = strings.ReplaceAll(text, spelling, Hidden)
			default:
				text = regexp.MustCompile(`(^|[^\pL\pN])`+regexp.QuoteMeta(strings.ToValidUTF8(spelling, ""))+`($|[^\pL\pN])`).ReplaceAllString(text, "${1}"+Hidden+"${2}")
			}
		}
	}
	return text
}

// withLines adds the lines of each value that has several, since a template may indent them.
func withLines(values []string) []string {
	all := slices.Clip(values)
	for _, value := range values {
		if lines := strings.Split(strings.TrimSpace(value), "\n"); len(lines) > 1 {
			all = append(all, lines...)
		}
	}
	return all
}
