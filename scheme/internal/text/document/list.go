package document

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

// List is the TypeMeta of the list that a document is an item of. It is zero for any other document.
type List struct{ APIVersion, Kind string }

// IsItem reports whether the document is an item of a list. An item cut from YAML keeps its dash, so it parses as a list with one item.
func (d Document) IsItem() bool { return d.List != List{} }

// orItems yields each item of a List as a separate document, so that a List costs no more than separate documents do.
// Any other document is yielded unchanged. So is a List whose items share anchors, or whose other keys have problems.
func (d Document) orItems() iter.Seq[Document] {
	return func(yield func(Document) bool) {
		list, bounds := d.items()
		if len(bounds) == 0 {
			yield(d)
		}
		at := splitter{text: d.Text, line: d.Line, column: d.Column}
		for i, item := range bounds {
			at.skip(item.start - at.offset)
			next := Document{Text: d.Text[item.start:item.end:item.end], Line: at.line, Column: at.column, Format: d.Format, List: list, file: d.file, offset: d.offset + item.start}
			if i == 0 {
				next.Envelope = slices.Concat(d.Text[:item.start], d.Text[bounds[len(bounds)-1].end:])
			}
			if !yield(next) {
				return
			}
		}
	}
}

type bounds struct{ start, end int }

// items finds the bounds of a list's items, and parses the rest of the list.
func (d Document) items() (List, []bounds) {
	var items []bounds
	var envelope []byte
	switch {
	case d.Format == JSON && bytes.Contains(d.Text, []byte(`List"`)):
		items, envelope = jsonItems(d.Text)
	case d.Format == YAML && (bytes.HasPrefix(d.Text, []byte("items:")) || bytes.Contains(d.Text, []byte("\nitems:"))):
		items, envelope = yamlItems(d.Text)
	}
	if len(items) == 0 {
		return List{}, nil
	}
	const largestEnvelope = 64 << 10
	rest := Document{Text: envelope, Format: d.Format}.Parse(largestEnvelope)
	fields, _ := rest.Value.(map[string]any)
	apiVersion, _ := fields["apiVersion"].(string)
	kind, _ := fields["kind"].(string)
	if len(rest.Problems) > 0 || apiVersion == "" || strings.Count(apiVersion, "/") > 1 || !strings.HasSuffix(kind, "List") {
		return List{}, nil
	}
	return List{APIVersion: apiVersion, Kind: kind}, items
}

func jsonItems(text []byte) (items []bounds, envelope []byte) {
	const insideItems = 2
	depth, open, key := 0, -1, []byte(nil)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case open >= 0 && depth == insideItems && c == '{':
			end := i + bracketsEnd(text[i:])
			items, i = append(items, bounds{i, end}), end-1
		case open >= 0 && c == ']':
			return items, slices.Concat(text[:open+1], text[i:])
		case open >= 0 && strings.IndexByte(" \t\r\n,", c) < 0:
			return nil, nil
		case c == '"':
			end := i + stringEnd(text[i:])
			key, i = text[i:end], end-1
		case c == '[' || c == '{':
			if depth++; depth == insideItems && c == '[' && string(key) == `"items"` {
				open = i
			}
		case c == ']' || c == '}':
			depth--
		}
	}
	return nil, nil
}

func yamlItems(text []byte) (items []bounds, envelope []byte) {
	s := newScanner()
	head, dashColumn, offset := -1, -1, 0
	for whole := range bytes.Lines(text) {
		line := bytes.TrimRight(whole, "\r\n")
		content := bytes.TrimLeft(line, " ")
		column := len(line) - len(content)
		switch isDash := string(content) == "-" || bytes.HasPrefix(content, []byte("- ")); {
		case s.quote != 0 || s.flow > 0 || isBlank(content):
		case head < 0:
			if rest, isItems := bytes.CutPrefix(line, []byte("items:")); isItems && isBlank(rest) {
				head = offset
			}
		case isDash && (dashColumn < 0 || column == dashColumn):
			if dashColumn = column; len(items) > 0 {
				items[len(items)-1].end = offset
			}
			items = append(items, bounds{offset, len(text)})
		case dashColumn < 0:
			return nil, nil
		case column == 0 && line[0] != '\t' && (bytes.IndexByte(line, ':') >= 0 || bytes.HasPrefix(line, []byte("..."))):
			items[len(items)-1].end = offset
			return items, slices.Concat(text[:head], []byte("items: []\n"), text[offset:])
		}
		if s.scanLine(line, offset); s.aliases || s.tooDeep != 0 {
			return nil, nil
		}
		offset += len(whole)
	}
	return items, slices.Concat(text[:max(head, 0)], []byte("items: []\n"))
}
