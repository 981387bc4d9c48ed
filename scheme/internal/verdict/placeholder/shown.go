package placeholder

import (
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/listitem"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// The rounds whose results a plan shows. A string keeps its token in both, and every other made-up value differs between them.
const (
	shownRound = -1 - iota
	contrastRound
)

// derived is the token for a value that the server has computed from a made-up one.
const derived = tokenPrefix + "00000000"

// Apply applies an object with made-up values, and returns its stored state before and after.
type Apply func(Trial) (before, after map[string]any)

// Shown gives the two states of a plan, with the unknown text in place of each made-up value. A value
// that changes with the made-up ones, such as a port's default targetPort, is unknown too.
func (u *Unknowns) Shown(schema *openapi.Schema, apply Apply) (before, after map[string]any) {
	otherBefore, otherAfter := apply(u.trial(schema, contrastRound))
	before, after = apply(u.trial(schema, shownRound))
	u.older.restore(before, otherBefore)
	u.restore(after, otherAfter)
	return before, after
}

func (u *Unknowns) restore(stored, contrast map[string]any) {
	if u == nil || stored == nil {
		return
	}
	fieldpath.Walk(stored, func(path fieldpath.Path, value any) bool {
		switch other, exists := path.Get(contrast); value.(type) {
		case string, int64, float64, bool:
			if exists && other != value && path[0] != "metadata" {
				path.Set(stored, derived)
			}
		}
		return true
	})
	for _, path := range u.paths {
		written, _ := path.Get(u.value)
		if text, _ := written.(string); IsUnknown(text) {
			if there, whole := listitem.Follow(path, u.value, stored); whole {
				there.Set(stored, text)
			}
		}
	}
}

// AsWritten returns a state from Shown with what the user wrote in place of each token.
func (u *Unknowns) AsWritten(state map[string]any) []byte {
	if state == nil {
		return nil
	}
	return manifest.Encode(u.respell(state))
}

func (u *Unknowns) respell(value any) any {
	switch value := value.(type) {
	case string:
		if value = u.object.Document.AsWritten(value); u.older != nil {
			value = u.older.object.Document.AsWritten(value)
		}
		return token().ReplaceAllLiteralString(value, "(unknown)")
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = u.respell(item)
		}
		return items
	case map[string]any:
		fields := map[string]any{}
		for key, field := range value {
			fields[u.respell(key).(string)] = u.respell(field)
		}
		return fields
	}
	return value
}
