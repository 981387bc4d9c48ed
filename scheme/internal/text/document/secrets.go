package document

import (
	"bytes"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/secret"
)

// part is a document, or an item of a List.
type part struct {
	Document
	holds bool
	// outer is the bounds of the whole List for an item, and otherwise those of the document itself.
	outer bounds
}

func (d Document) bounds() bounds { return bounds{d.offset, d.offset + len(d.Text)} }

// partsOf splits a text, and asks package secret which parts may contain a Secret's values.
func partsOf(text []byte, maxBytes int) (parts []part) {
	var asked []secret.Document
	for outer := range Split(text) {
		for doc := range outer.orItems() {
			parts = append(parts, part{Document: doc, outer: outer.bounds()})
			asked = append(asked, secret.Document{Text: doc.Text, ListKind: doc.List.Kind, Read: func() (any, bool) { return doc.whole(maxBytes) }})
		}
	}
	for i, holds := range secret.Holders(asked) {
		parts[i].holds = holds
	}
	for _, items := range byOuter(parts) {
		if envelope := items[0].Envelope; envelope != nil {
			value, _ := Document{Text: envelope, Format: items[0].Format}.whole(maxBytes)
			if secret.InEnvelope(envelope, value, slices.ContainsFunc(items, holds)) {
				for i := range items {
					items[i].holds = true
				}
			}
		}
	}
	return parts
}

func holds(p part) bool { return p.holds }

func byOuter(parts []part) (groups [][]part) {
	for start, end := 0, 0; start < len(parts); start = end {
		for end < len(parts) && parts[end].outer == parts[start].outer {
			end++
		}
		groups = append(groups, parts[start:end])
	}
	return groups
}

// WithoutSecrets removes each document or List item that may contain a Secret's values, and leaves the others unchanged.
func WithoutSecrets(text []byte, maxBytes int) (found protocol.SecretsFound) {
	var kept []byte
	done, previousEnd := 0, 0
	cut := func(span bounds, of part) {
		held := protocol.HeldDocument{Line: of.Line + of.StartLine() - 1, Lines: bytes.Count(text[span.start:span.end], []byte("\n"))}
		if value, _ := of.whole(maxBytes); !secret.IsSecretList(of.List.Kind) {
			held.Name = secret.Name(value)
		}
		found.Held, kept, done = append(found.Held, held), append(kept, text[done:span.start]...), span.end
	}
	for _, parts := range byOuter(partsOf(text, maxBytes)) {
		// A document is removed together with the separator above it.
		outer := bounds{previousEnd, parts[0].outer.end}
		previousEnd = outer.end
		lastKept := len(parts) - 1
		for lastKept >= 0 && parts[lastKept].holds {
			lastKept--
		}
		for i, one := range parts {
			switch {
			case !one.holds:
			case lastKept < 0:
				cut(outer, one)
				outer.start = outer.end
			default:
				cut(itemBounds(text, parts, i, lastKept), one)
			}
		}
	}
	if kept = append(kept, text[done:]...); found.Held != nil && len(bytes.Trim(kept, " \t\r\n-")) > 0 {
		if after, isSeparated := bytes.CutPrefix(kept, []byte("---\n")); isSeparated && !bytes.HasPrefix(text, []byte("---")) {
			kept = after
			found.Held[0].Lines++
		}
		found.Rest = string(kept)
	}
	return found
}

// itemBounds extends a JSON item to include one of the adjacent commas, and a YAML item to include the comments above it.
func itemBounds(text []byte, items []part, i, lastKept int) bounds {
	span := items[i].bounds()
	switch {
	case items[i].Format == JSON && i < lastKept:
		span.end = items[i+1].offset
	case items[i].Format == JSON:
		span.start = items[i-1].bounds().end
	case i > 0 && !items[i-1].holds:
		// A comment that is indented further may really be a line of the block scalar above.
		for margin := Indentation(string(items[i].Text[:min(len(items[i].Text), 80)])); ; {
			start := bytes.LastIndexByte(text[:span.start-1], '\n') + 1
			if line := text[start:span.start]; !isBlank(line) || Indentation(string(line)) > margin {
				break
			}
			span.start = start
		}
	}
	return span
}
