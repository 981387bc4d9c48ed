package view

import (
	"strings"
	"unicode"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// typeStyle repeats what web/style/pictures.css says of a part. SVG doesn't wrap or measure text,
// so boxes are sized from their characters, at the width of the widest common fonts.
type typeStyle struct {
	part       string
	size, line int
	isMono     bool
}

var (
	captionType = typeStyle{"caption", 11, 14, false}
	labelType   = typeStyle{"label", 12, 16, true}
	noteType    = typeStyle{"note", 11, 14, false}
)

const (
	paddingX, paddingY = 9, 5
	longestLabel       = 48
	narrowLine         = 34
	narrowWindow       = 480
	shortestNote       = 28
	mostNoteLines      = 5
)

type textLine struct {
	text  string
	style typeStyle
}

type lettering []textLine

// lineLength is the most characters in a line of a box. A phone would have to shrink a picture with longer lines.
func (p *page) lineLength() int {
	if p.WindowWidth < narrowWindow {
		return narrowLine
	}
	return longestLabel
}

func letter(n protocol.Node, lineLength int) (lines lettering) {
	add := func(text string, style typeStyle) {
		for _, piece := range fold(text, lineLength) {
			lines = append(lines, textLine{piece, style})
		}
	}
	if n.Caption != "" {
		add(shorten(n.Caption, longestLabel), captionType)
	}
	add(shorten(n.Label, longestLabel), labelType)
	columns := min(max(shortestNote, len(n.Label), len(n.Caption)), lineLength)
	for _, text := range wrap(unquoted(n.Note), columns, mostNoteLines*longestLabel/lineLength) {
		add(text, noteType)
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
	total := 0
	for _, char := range text {
		total += style.advance(char)
	}
	return total * style.size / 100
}

// advance is a character's width, in hundredths of the size.
func (style typeStyle) advance(char rune) int {
	const firstWide = '\u2e80'
	switch {
	case char >= firstWide:
		return 122
	case style.isMono:
		return 61
	case strings.ContainsRune("fijlrt .,:;'/-()[]", char):
		return 37
	case strings.ContainsRune("mwMW%@…→", char):
		return 98
	case unicode.IsUpper(char):
		return 75
	}
	return 63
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

// fold breaks a name into lines, after a separator where it can.
func fold(text string, columns int) (lines []string) {
	chars := []rune(text)
	for len(chars) > columns {
		end := columns
		for i := columns / 4; i < columns; i++ {
			if strings.ContainsRune("/.- ", chars[i]) {
				end = i + 1
			}
		}
		lines, chars = append(lines, string(chars[:end])), chars[end:]
	}
	return append(lines, string(chars))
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
