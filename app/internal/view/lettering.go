package view

import (
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// typeStyle repeats what web/style/pictures.css says of a part. SVG doesn't wrap or measure text,
// so boxes are sized by counting characters, at the width of the widest common fonts.
type typeStyle struct {
	part       string
	size, line int
	// advance is a character's width, in hundredths of the size.
	advance int
}

var (
	captionType = typeStyle{"caption", 11, 14, 58}
	labelType   = typeStyle{"label", 12, 16, 61}
	noteType    = typeStyle{"note", 11, 14, 58}
)

const (
	paddingX, paddingY = 9, 5
	longestLabel       = 48
	shortestNote       = 28
	mostNoteLines      = 5
)

type textLine struct {
	text  string
	style typeStyle
}

type lettering []textLine

func letter(n protocol.Node) (lines lettering) {
	if n.Caption != "" {
		lines = append(lines, textLine{shorten(n.Caption, longestLabel), captionType})
	}
	lines = append(lines, textLine{shorten(n.Label, longestLabel), labelType})
	columns := min(max(shortestNote, len(n.Label), len(n.Caption)), longestLabel)
	for _, text := range wrap(unquoted(n.Note), columns, mostNoteLines) {
		lines = append(lines, textLine{text, noteType})
	}
	return lines
}

func (lines lettering) size() host.Box {
	box := host.Box{Height: 2 * paddingY}
	for _, line := range lines {
		box.Width, box.Height = max(box.Width, widthOf(line.text, line.style)+2*paddingX), box.Height+line.style.line
	}
	return box
}

func widthOf(text string, style typeStyle) int {
	const firstWide = '\u2e80'
	columns := 0
	for _, char := range text {
		if columns++; char >= firstWide {
			columns++
		}
	}
	return columns * style.size * style.advance / 100
}

func unquoted(text string) string { return strings.ReplaceAll(text, "`", "") }

// shorten cuts out the middle, since generated names differ at their ends.
func shorten(text string, most int) string {
	chars := []rune(text)
	if len(chars) <= most {
		return text
	}
	return string(chars[:most/2]) + "…" + string(chars[len(chars)-(most-1)/2:])
}

func wrap(text string, columns, mostLines int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		switch last := len(lines) - 1; {
		case last >= 0 && len(lines[last])+1+len(word) <= columns:
			lines[last] += " " + word
		case len(lines) == mostLines:
			lines[last] += "…"
			return lines
		default:
			lines = append(lines, shorten(word, longestLabel))
		}
	}
	return lines
}
