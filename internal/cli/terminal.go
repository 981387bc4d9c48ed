package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// style is an SGR code.
type style string

const (
	plain   style = ""
	bold    style = "1"
	dim     style = "2"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	blue    style = "34"
	magenta style = "35"
	cyan    style = "36"
)

// styled is text that is already safe to print.
type styled string

// terminal prints users' text as text. A failure to write shows when it is flushed.
type terminal struct {
	*bufio.Writer
	colour bool
	// width is 0 unless this is a terminal.
	width int
}

func newTerminal(w io.Writer) *terminal {
	t := &terminal{Writer: bufio.NewWriterSize(w, 32<<10)}
	if file, isFile := w.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		t.colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		// An unknown width is 0, and nothing is fitted to it.
		t.width, _, _ = term.GetSize(int(file.Fd()))
	}
	return t
}

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && (unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == '\uFEFF')
}

// safe spells out what a terminal would act on.
func safe(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) && utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isUnsafe(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (t *terminal) paint(s style, text string) styled {
	if !t.colour || s == plain || text == "" {
		return styled(safe(text))
	}
	return styled("\x1b[" + string(s) + "m" + safe(text) + "\x1b[0m")
}

// line prints one line. Arguments that aren't styled are made safe.
func (t *terminal) line(format string, arguments ...any) {
	for i, argument := range arguments {
		switch argument.(type) {
		case styled, int:
		default:
			arguments[i] = safe(fmt.Sprint(argument))
		}
	}
	_, _ = t.WriteString(strings.TrimRight(fmt.Sprintf(format, arguments...), " ") + "\n")
}

// block prints lines as they are, indented.
func (t *terminal) block(indent string, s style, text string) {
	for line := range strings.Lines(text) {
		t.line("%s%s", indent, t.paint(s, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", " ")))
	}
}

// prose prints text wrapped to the terminal, or to 100 columns.
func (t *terminal) prose(indent, text string) {
	width := 100
	if t.width > 0 {
		width = min(width, t.width)
	}
	for paragraph := range strings.Lines(text) {
		line := ""
		for _, word := range strings.Fields(paragraph) {
			if line != "" && len(indent)+utf8.RuneCountInString(line+word) >= width {
				t.line("%s%s", indent, line)
				line = ""
			}
			line += word + " "
		}
		t.line("%s%s", indent, line)
	}
}

func (t *terminal) notes(notes []string) {
	for _, note := range notes {
		t.line("%s %s", t.paint(cyan, "note:"), note)
	}
}

// table aligns rows under a header, which may be nil. On a terminal, the widest columns are cut to fit.
func (t *terminal) table(indent string, header []string, styles []style, rows [][]string) {
	const gap, narrowest = 2, 12
	if header != nil {
		rows = append([][]string{header}, rows...)
	}
	widths, total := make([]int, len(styles)), len(indent)+gap*(len(styles)-1)
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(safe(cell)))
		}
	}
	for _, width := range widths {
		total += width
	}
	for ; t.width > 0 && total > t.width; total-- {
		widest := 0
		for i, width := range widths {
			if width >= widths[widest] {
				widest = i
			}
		}
		if widths[widest] > narrowest {
			widths[widest]--
		}
	}
	for number, row := range rows {
		var line styled
		for i, cell := range row {
			runes, s := []rune(safe(cell)), styles[i]
			if len(runes) > widths[i] {
				runes = append(runes[:widths[i]-1], '…')
			}
			if number == 0 && header != nil {
				s = bold
			}
			line += t.paint(s, string(runes)) + styled(strings.Repeat(" ", widths[i]-len(runes)+gap))
		}
		t.line("%s%s", indent, line)
	}
}

// encodeJSON indents by prefix, and escapes the controls that encoding/json leaves in.
func encodeJSON(value any, prefix string) []byte {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, "  ")
	if err := encoder.Encode(value); err != nil {
		panic(err) // Answers are plain data.
	}
	text := bytes.TrimSuffix(encoded.Bytes(), []byte("\n"))
	if !bytes.ContainsFunc(text, func(r rune) bool { return r > '~' && isUnsafe(r) }) {
		return text
	}
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		lines[i] = safe(line)
	}
	return []byte(strings.Join(lines, "\n"))
}

func (t *terminal) json(value any) {
	_, _ = t.Write(append(encodeJSON(value, ""), '\n'))
}

func count(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", number, noun)
}
