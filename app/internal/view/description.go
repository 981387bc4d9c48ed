package view

import (
	"cmp"
	"strings"
)

// description draws the text of a schema. That is a Go comment rather than Markdown: by habit it
// has paragraphs, lists, indented or fenced code, backquotes and addresses, and nothing else counts.
func description(text string) node {
	var blocks []node
	for _, b := range blocksOf(text) {
		switch b.tag {
		case "pre":
			blocks = append(blocks, el("pre", strings.Join(b.lines, "\n")))
		case "p":
			blocks = append(blocks, el("p", inline(strings.Join(b.lines, " "))))
		default:
			blocks = append(blocks, el(b.tag, each(b.lines, func(item string) node { return el("li", inline(item)) })))
		}
	}
	return when(len(blocks) > 0, el("div.description", blocks))
}

// opening is as many whole sentences of a description as make a line or two, and whether there is more.
func opening(text string) (start string, more bool) {
	const enough = 190
	blocks := blocksOf(text)
	if len(blocks) == 0 {
		return "", false
	}
	paragraph := strings.Join(blocks[0].lines, " ")
	for sentence := range strings.SplitAfterSeq(paragraph, ". ") {
		midSentence := strings.HasSuffix(start, "e.g. ") || strings.HasSuffix(start, "i.e. ") || strings.Count(start, "`")%2 == 1
		if start != "" && !midSentence && len(start)+len(sentence) > enough {
			break
		}
		start += sentence
	}
	return strings.TrimSpace(start), len(blocks) > 1 || len(start) < len(paragraph)
}

type block struct {
	tag   string
	lines []string
}

func blocksOf(text string) (blocks []block) {
	fenced, open := false, false
	add := func(tag, line string) {
		if last := len(blocks) - 1; last >= 0 && blocks[last].tag == tag && (open || tag != "p") {
			blocks[last].lines = append(blocks[last].lines, line)
		} else {
			blocks = append(blocks, block{tag, []string{line}})
		}
		open = true
	}
	for line := range strings.SplitSeq(text, "\n") {
		trimmed := strings.TrimSpace(line)
		list, item := listItem(trimmed)
		switch last := len(blocks) - 1; {
		case strings.HasPrefix(trimmed, "```") && strings.Count(trimmed, "```") == 1:
			fenced = !fenced
		case fenced:
			add("pre", line)
		case trimmed == "" || trimmed == "---":
			open = false
		case list != "":
			for _, own := range splitItems(item, trimmed[:len(trimmed)-len(item)]) {
				add(list, own)
			}
		case open && (blocks[last].tag == "ul" || blocks[last].tag == "ol"):
			blocks[last].lines[len(blocks[last].lines)-1] += " " + trimmed
		case (line[0] == '\t' || strings.HasPrefix(line, "    ")) && (!open || blocks[last].tag == "pre"):
			add("pre", strings.TrimPrefix(line, "\t"))
		default:
			lead, items := flattenedList(trimmed)
			add("p", lead)
			for _, own := range items {
				add("ul", own)
			}
		}
	}
	return blocks
}

func listItem(line string) (tag, item string) {
	marker, item, _ := strings.Cut(line, " ")
	switch digits := strings.TrimRight(marker, ".)"); {
	case marker == "-" || marker == "*":
		return "ul", item
	case len(marker) == len(digits)+1 && len(digits) > 0 && len(digits) < 3 && strings.Trim(digits, "0123456789") == "":
		return "ol", item
	}
	return "", ""
}

// flattenedList finds a list that Kubernetes' generator has joined into one line: "Values: - A does. - B does."
func flattenedList(line string) (lead string, items []string) {
	for _, marker := range []string{"- ", "* "} {
		if lead, rest, found := strings.Cut(line, ": "+marker); found {
			return lead + ":", splitItems(rest, marker)
		}
	}
	return line, nil
}

// splitItems cuts only where a marker follows the end of a sentence or precedes a quoted value, since a dash may be a dash.
func splitItems(text, marker string) (items []string) {
	for piece := range strings.SplitSeq(text, " "+marker) {
		last := len(items) - 1
		if last >= 0 && !strings.HasSuffix(items[last], ".") && !strings.HasSuffix(items[last], ";") && !startsItem(piece) {
			items[last] += " " + marker + piece
		} else {
			items = append(items, piece)
		}
	}
	return items
}

func startsItem(piece string) bool {
	word, _, _ := strings.Cut(piece, " ")
	return word != "" && (strings.ContainsAny(word[:1], "\"'`") || strings.HasSuffix(word, ":"))
}

// inline draws a paragraph's code and links. Only addresses on the web become links.
func inline(text string) (nodes []node) {
	pieces := strings.Split(text, "`")
	if len(pieces)%2 == 0 {
		pieces = []string{text}
	}
	for i, piece := range pieces {
		if i%2 == 0 {
			nodes = append(nodes, linked(piece)...)
		} else if piece != "" {
			nodes = append(nodes, el("code", piece))
		}
	}
	return nodes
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
