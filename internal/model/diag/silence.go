package diag

import (
	"slices"
	"strings"
)

// SilencedBy reports whether a comment silences the code: `# kindscope: silence CODE, CODE`, on a problem's line or alone on the line above.
func (c Code) SilencedBy(line, above string) bool {
	return c.silencedIn(line) || strings.HasPrefix(strings.TrimSpace(above), "#") && c.silencedIn(above)
}

func (c Code) silencedIn(line string) bool {
	before, directive, found := strings.Cut(line, "kindscope:")
	if !found || !strings.HasSuffix(strings.TrimSpace(before), "#") {
		return false
	}
	words := strings.Fields(strings.ReplaceAll(directive, ",", " "))
	return len(words) > 1 && words[0] == "silence" && slices.Contains(words[1:], string(c))
}
