package plain

import (
	"bytes"
	"compress/gzip"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// mostBytes is a page's share, gzipped, of the 150 KB that it may weigh with its style sheet and icon.
const mostBytes = 138_000

func lightEnough(page []byte) bool {
	if len(page) <= mostBytes {
		return true
	}
	var packed bytes.Buffer
	// A buffer takes every write.
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(page)
	_ = writer.Close()
	return packed.Len() <= mostBytes
}

// level is one way to make a page smaller. Every field keeps its place and anchor until depth is limited.
type level struct {
	note string
	// once describes a field only where its description first occurs, and short only in one sentence.
	once, short, bare bool
	depth             int
}

const tooDeep = "This schema is too large for one page, so its descriptions and deepest fields are left out."

var levels = [...]level{
	{},
	{note: "To keep this page small, a repeated description is shown only at its first field.", once: true},
	{note: "To keep this page small, descriptions are cut to one sentence, and a repeated one is shown only at its first field.", once: true, short: true},
	{note: "To keep this page small, its fields have no descriptions.", bare: true},
	{note: tooDeep, bare: true, depth: 8},
	{note: tooDeep, bare: true, depth: 5},
	{note: tooDeep, bare: true, depth: 3},
	{note: tooDeep, bare: true, depth: 1},
}

// abridger shortens the engine's answers for one page's views. It asks the engine for the schema only once.
type abridger struct {
	protocol.Asker
	level level
	whole *protocol.Explanation
}

func (a *abridger) Ask(question any) (any, error) {
	explain, isSchema := question.(protocol.Explain)
	if !isSchema {
		return a.Asker.Ask(question)
	}
	if a.whole == nil {
		whole, err := protocol.Ask(a.Asker, explain)
		if err != nil {
			return nil, err
		}
		a.whole = &whole
	}
	abridged := *a.whole
	abridged.Field.Fields = a.level.abridge(abridged.Field.Fields, 1, map[string]bool{})
	return abridged, nil
}

func (l level) abridge(fields []protocol.Field, depth int, said map[string]bool) (kept []protocol.Field) {
	if l.note == "" {
		return fields
	} else if l.depth > 0 && depth > l.depth {
		return nil
	}
	for _, field := range fields {
		repeated := said[field.Description]
		said[field.Description] = true
		if l.bare || l.once && repeated {
			field.Description = ""
		} else if sentence, _, more := strings.Cut(field.Description, ". "); l.short && more {
			field.Description = sentence + "."
		}
		field.Fields = l.abridge(field.Fields, depth+1, said)
		kept = append(kept, field)
	}
	return kept
}
