// Package secret decides what may hold a Secret's values, for the command and the page. Where it
// can't tell, the answer is yes. It also takes such values out of problems and objects.
package secret

import (
	"bytes"
	"maps"
	"slices"
	"strings"
)

// Document is one document of a file, or one item of a List.
type Document struct {
	Text []byte
	// ListKind is the kind of the List that the document is an item of.
	ListKind string
	// Read returns the document's value, or nil if it doesn't parse. Whole is false when the value
	// lacks some of the text, as it does with duplicate keys. Read is called only when it is needed.
	Read func() (value any, whole bool)
}

// Holders reports, for each document of a file, whether it may hold a Secret's values. A document that isn't an object is
// included if it is next to one that may hold them, since a stray `---` may have cut it off.
func Holders(documents []Document) []bool {
	holds := make([]bool, len(documents))
	for i, document := range documents {
		holds[i] = document.holds()
	}
	spread := func(from, to int) {
		holds[to] = holds[to] || holds[from] && documents[to].isFragment()
	}
	for i := 1; i < len(holds); i++ {
		spread(i-1, i)
	}
	for i := len(holds) - 1; i > 0; i-- {
		spread(i, i-1)
	}
	return holds
}

func (d Document) holds() bool {
	if IsSecretList(d.ListKind) {
		return true
	}
	found := signsIn(d.Text)
	if !found.any() {
		return false
	}
	value, whole := d.Read()
	if !whole {
		return found.inBrokenText()
	}
	return holdsIn(value) || InComments(d.Text)
}

func (d Document) isFragment() bool {
	found := signsIn(d.Text)
	return (found.kinds == 0 || found.apiVersions+found.metadata == 0) && len(bytes.Trim(d.Text, " \t\r\n-")) > 0
}

// IsSecretList reports whether the items of a List are Secrets, whatever they say themselves.
func IsSecretList(kind string) bool { return resembles(kind, "SecretList") }

// InEnvelope reports whether the text around a List's items may hold a Secret's values. Beside a Secret, that is
// true of any comment, and of any key that a List doesn't have, which may have lost its indentation.
func InEnvelope(text []byte, value any, besideSecret bool) bool {
	list, _ := value.(map[string]any)
	hasOthers := func(fields map[string]any, known ...string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(fields)), func(key string) bool { return !slices.Contains(known, key) })
	}
	return MayBeIn(text) || besideSecret && (bytes.IndexByte(text, '#') >= 0 || hasOthers(list, "apiVersion", "kind", "metadata", "items") ||
		hasOthers(child(list, "metadata"), "resourceVersion", "selfLink", "continue", "remainingItemCount"))
}

// MayBeIn is a quick test that needs no parser. It is true for whatever shows a Secret's values, and for some more.
func MayBeIn(text []byte) bool { return signsIn(text).inProse() }

// InComments is MayBeIn for what follows a `#` on each line. Some of that may be part of a string, which does no harm.
func InComments(text []byte) bool {
	var comments []byte
	for _, rest, found := bytes.Cut(text, []byte("#")); found; _, rest, found = bytes.Cut(rest, []byte("#")) {
		var comment []byte
		comment, rest, _ = bytes.Cut(rest, []byte("\n"))
		comments = append(append(comments, comment...), '\n')
	}
	return MayBeIn(comments)
}

// Name is what to call a document that may hold a Secret's values. It is empty unless the value is a Secret with a valid name.
func Name(value any) string {
	if items, isItem := value.([]any); isItem && len(items) == 1 {
		value = items[0]
	}
	object, _ := value.(map[string]any)
	name := text(child(object, "metadata"), "name")
	if !isSecret(object, true) || len(name) > 253 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789.-") != "" {
		return ""
	}
	return name
}
