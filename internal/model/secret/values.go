package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// Values knows the words of some documents that may be a Secret's values, and finds them in messages.
// It goes by words because a message may quote a value in part, escaped or respelled.
type Values struct {
	// suspect has every word of the texts, and certain those of the values themselves. Harmless ones clear only the former.
	suspect, certain, harmless map[string]bool
	// keys are never hidden, even where a value is the same word.
	keys map[string]bool
	// whole has the values themselves, and swallowed the keys that may be values.
	whole, swallowed []string
	// written is all the text, in which a word that was cut short can still be found.
	written strings.Builder
}

// NewValues knows none yet.
func NewValues() *Values {
	return &Values{suspect: map[string]bool{}, certain: map[string]bool{}, harmless: map[string]bool{}, keys: map[string]bool{}}
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func addWords(set map[string]bool, text string) {
	for _, word := range words(text) {
		set[word] = true
	}
}

// Add takes in a document. Without its value, as when it doesn't parse, every word of it is suspect.
func (v *Values) Add(text []byte, value any) {
	for _, word := range words(string(text)) {
		// The advice on an octal number gives both of its readings.
		if octal, err := strconv.ParseInt(word, 8, 64); err == nil && word[0] == '0' {
			v.suspect[strconv.FormatInt(octal, 10)], v.suspect[strings.TrimLeft(word, "0")] = true, true
		}
		v.suspect[word] = true
	}
	v.written.Write(append(text[:len(text):len(text)], '\n'))
	alone.visit(nil, value, func(at place, keys []string, scalar any) {
		if last := len(keys) - 1; last >= 0 && at == hidden && mayBeValue(keys[last], scalar) {
			v.addValue(keys[last])
			v.swallowed, keys = append(v.swallowed, keys[last]), keys[:last]
		}
		for _, key := range keys {
			addWords(v.keys, key)
		}
		switch spelled, earlier := fmt.Sprint(scalar), earlierManifest(keys, scalar); {
		case scalar == nil:
		case !at.hides(scalar):
			addWords(v.harmless, spelled)
		case earlier != nil:
			v.Add([]byte(spelled), earlier)
		case slices.Contains(keys, "literals") && strings.Contains(strings.TrimRight(spelled, "="), "="):
			key, value, _ := strings.Cut(spelled, "=")
			addWords(v.keys, key)
			v.addValue(value)
		default:
			v.addValue(scalar)
		}
	})
}

// AddLines takes in a file that a Secret is generated from, all of which is values.
func (v *Values) AddLines(lines []string) {
	for _, line := range lines {
		v.addValue(line)
	}
}

func (v *Values) addValue(scalar any) {
	plain := fmt.Sprint(scalar)
	// A value that came from JSON can be encoded, and one that isn't base64 decodes as far as it is.
	encoded, _ := json.Marshal(scalar)
	decoded, _ := base64.StdEncoding.DecodeString(plain)
	for _, spelling := range []string{plain, string(encoded), fmt.Sprintf("%+q", plain), string(decoded), base64.StdEncoding.EncodeToString([]byte(plain))} {
		addWords(v.certain, spelling)
		v.written.WriteString(spelling + "\n")
	}
	if plain = strings.TrimSpace(plain); plain != "" {
		v.whole = append(v.whole, plain)
	}
}

// isValue reports whether a word may be part of a value.
func (v *Values) isValue(word string) bool {
	const unmistakable = 12
	switch {
	case v.keys[word]:
		return false
	case v.certain[word]:
		return true
	}
	return !v.harmless[word] && (v.suspect[word] || len(word) >= unmistakable && strings.Contains(v.written.String(), word))
}

var quotation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`[^`]*`" + `|"(?:[^"\\]|\\.)*(?:"|…)|\B'[^']*'`)
})

// quotes reports whether a quotation has any part of a value.
func (v *Values) quotes(quoted string) bool {
	// A parser names the character that it stopped at.
	isCharacter := quoted[0] == '\'' && len([]rune(quoted)) == 3 && len(words(quoted)) == 1
	return isCharacter || slices.ContainsFunc(words(quoted), v.isValue) ||
		slices.ContainsFunc(v.whole, func(value string) bool {
			return len(words(value)) == 0 && strings.Contains(quoted[1:len(quoted)-1], value)
		})
}

// Hide returns a message without the values. Outside quotation marks, a word in lower case is taken
// for the message's own, unless the message gives some value away by other signs.
func (v *Values) Hide(message string) string {
	message = quotation().ReplaceAllStringFunc(message, func(quoted string) string {
		if v.quotes(quoted) {
			return Hidden
		}
		return quoted
	})
	if !v.appearsIn(strings.ReplaceAll(message, Hidden, " ")) {
		return message
	}
	for _, value := range slices.SortedFunc(slices.Values(v.whole), func(a, b string) int { return len(b) - len(a) }) {
		if v.isDistinct(value) {
			message = strings.ReplaceAll(message, value, Hidden)
		}
	}
	var kept []string
	for token := range strings.SplitSeq(message, " ") {
		if slices.ContainsFunc(words(strings.ReplaceAll(token, Hidden, " ")), v.isValue) {
			token = Hidden
		}
		if token != Hidden || len(kept) == 0 || kept[len(kept)-1] != Hidden {
			kept = append(kept, token)
		}
	}
	return strings.Join(kept, " ")
}

// isDistinct reports whether a whole value can be told from the words of a message.
func (v *Values) isDistinct(value string) bool { return len(value) > 2 && !v.keys[value] }

// appearsIn reports whether any value appears in a text without quotation marks.
func (v *Values) appearsIn(text string) bool {
	return slices.ContainsFunc(words(text), func(word string) bool {
		isProse := !unicode.IsDigit(rune(word[0])) && !strings.ContainsFunc(word[1:], func(r rune) bool { return !unicode.IsLower(r) })
		return (!isProse || strings.Contains(text, "="+word) || strings.Contains(text, ":"+word)) && v.isValue(word)
	}) || slices.ContainsFunc(v.whole, func(value string) bool { return v.isDistinct(value) && strings.Contains(text, value) })
}

// HideIn takes the values out of a problem, and its quoted line with them.
func (v *Values) HideIn(problem *diag.Problem) {
	problem.Excerpt, problem.Secret = "", true
	problem.Message, problem.Original = strings.TrimSuffix(v.Hide(problem.Message), ": "+Hidden), v.Hide(problem.Original)
	for _, key := range v.swallowed {
		for _, text := range []*string{&problem.Path, &problem.Field} {
			if spelled := words(key); len(spelled) > 0 && strings.Contains(*text, spelled[len(spelled)-1]) {
				*text = strings.TrimRight((*text)[:max(strings.Index(*text, spelled[0]), 0)], `.["`)
			}
		}
	}
	problem.Related = slices.Clone(problem.Related)
	for i, related := range problem.Related {
		problem.Related[i].Message = v.Hide(related.Message)
	}
	problem.Fixes = slices.Clone(problem.Fixes)
	for i, fix := range problem.Fixes {
		problem.Fixes[i].Edits = withoutQuotedText(fix)
	}
	problem.Fixes = slices.DeleteFunc(problem.Fixes, func(fix diag.Fix) bool {
		return slices.ContainsFunc(fix.Edits, func(edit diag.Edit) bool { return slices.ContainsFunc(words(edit.Text), v.isValue) })
	})
}

// withoutQuotedText turns a fix that only quotes a value into two that add the quotes, so that it can still be printed.
func withoutQuotedText(fix diag.Fix) []diag.Edit {
	edit := fix.Edits[0]
	if fix.Title != diag.QuoteTitle || len(fix.Edits) > 1 {
		return fix.Edits
	}
	return []diag.Edit{{Span: diag.At(edit.Line, edit.Column, 0), Text: `"`}, {Span: diag.At(edit.Line, edit.EndColumn, 0), Text: `"`}}
}
