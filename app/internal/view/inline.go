package view

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// inline draws a paragraph's emphasis, code and links. Only addresses on the web become links.
func inline(text string) []node {
	// A link's title may be code.
	if strings.Contains(text, "`](http") {
		text = strings.NewReplacer("[`", "[", "`](http", "](http").Replace(text)
	}
	return emphasised(text, func(text string) []node { return withCode(text, linked) })
}

// phrase is inline without links, for a text that is itself in one or stands on one line.
func phrase(text string) []node { return emphasised(text, prose) }

func withCode(text string, rest func(string) []node) (nodes []node) {
	pieces := strings.Split(text, "`")
	if len(pieces)%2 == 0 {
		pieces = []string{text}
	}
	for i, piece := range pieces {
		if i%2 == 0 {
			nodes = append(nodes, rest(piece)...)
		} else if piece != "" {
			nodes = append(nodes, el("code", piece))
		}
	}
	return nodes
}

// emphasised takes marks only around whole words and outside code, so that `*.example.com` and snake_case stay as they are.
func emphasised(text string, rest func(string) []node) (nodes []node) {
	for at := nextOutsideCode(text, 0); at < len(text); at = nextOutsideCode(text, at+1) {
		mark, end := emphasisAt(text, at)
		if end < 0 {
			continue
		}
		inner := el(pick(len(mark) == 1, "em", "strong"), emphasised(text[at+len(mark):end], rest))
		nodes, text, at = append(append(nodes, rest(text[:at])...), inner), text[end+len(mark):], -1
	}
	return append(nodes, rest(text)...)
}

// nextOutsideCode finds the next asterisk or underscore, or the text's end.
func nextOutsideCode(text string, from int) int {
	for at := from; at < len(text); at++ {
		switch text[at] {
		case '*', '_':
			return at
		case '`':
			at += 1 + strings.IndexByte(text[at+1:], '`')
		}
	}
	return len(text)
}

// emphasisAt returns the mark that opens at a place, and where it closes. That is -1 if none does.
func emphasisAt(text string, at int) (mark string, end int) {
	const longest = 400
	mark = text[at : len(text)-len(strings.TrimLeft(text[at:], text[at:at+1]))]
	first, _ := utf8.DecodeRuneInString(text[at+len(mark):])
	opens := (at == 0 || strings.IndexByte(" (", text[at-1]) >= 0) && (unicode.IsLetter(first) || len(mark) > 1 && mark[0] == '*' && first > ' ' && first != '/' && first != '.')
	// Double underscores are more often a name, such as __address__.
	if !opens || len(mark) > 3 || mark == "__" {
		return "", -1
	}
	for end = nextOutsideCode(text, at+len(mark)); end < min(len(text), at+longest); end = nextOutsideCode(text, end+1) {
		after := text[min(end+len(mark), len(text)):]
		if strings.HasPrefix(text[end:], mark) && strings.IndexByte(" */", text[end-1]) < 0 && (after == "" || strings.IndexByte(" .,:;)!?", after[0]) >= 0) {
			return mark, end
		}
	}
	return "", -1
}

func linked(text string) (nodes []node) {
	for {
		start := addressStart(text)
		if start < 0 {
			return append(nodes, textNode(text))
		}
		before, address := text[:start], addressAt(text[start:])
		text = text[start+len(address):]
		var title string
		if open := strings.LastIndexByte(before, '['); open >= 0 && strings.HasSuffix(before, "](") && strings.HasPrefix(text, ")") {
			before, title, text = before[:open], before[open+1:len(before)-2], text[1:]
		}
		_, bare, _ := strings.Cut(address, "://")
		nodes = append(nodes, textNode(before), el("a", attr("href", address), attr("rel", "noreferrer"), attr("target", "_blank"), cmp.Or(title, shorten(bare, 64))))
	}
}

func addressStart(text string) int {
	for from := 0; ; from += len("http") {
		found := strings.Index(text[from:], "http")
		if found < 0 {
			return -1
		}
		from += found
		if scheme, rest, _ := strings.Cut(addressAt(text[from:]), "://"); rest != "" && (scheme == "http" || scheme == "https") {
			return from
		}
	}
}

// addressAt is the address that a text begins with, without the punctuation of the sentence around it.
func addressAt(text string) string {
	depth := 0
	for i, char := range text {
		switch char {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth < 0 || char <= ' ' || strings.ContainsRune(`<>"]`, char) {
			text = text[:i]
			break
		}
	}
	return strings.TrimRight(text, ".,;:'")
}
