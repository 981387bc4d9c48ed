// Package terminal prints lines, tables and JSON so that users' text stays text.
package terminal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// Style is an SGR code.
type Style string

// The styles.
const (
	Plain   Style = ""
	Bold    Style = "1"
	Dim     Style = "2"
	Red     Style = "31"
	Green   Style = "32"
	Yellow  Style = "33"
	Blue    Style = "34"
	Magenta Style = "35"
	Cyan    Style = "36"
)

// Styled is text that is already safe to print.
type Styled string

// Terminal prints users' text as text. A failure to write shows when it is flushed.
type Terminal struct {
	*bufio.Writer
	to                 io.Writer
	isTerminal, colour bool
	// width is 0 unless this is a terminal.
	width int
}

// New uses colour only when w is a terminal.
func New(w io.Writer) *Terminal {
	t := &Terminal{Writer: bufio.NewWriterSize(w, 32<<10), to: w}
	if file, isFile := w.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		t.isTerminal, t.colour = true, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		// An unknown width is 0, and nothing is fitted to it.
		t.width, _, _ = term.GetSize(int(file.Fd()))
	}
	return t
}

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && (unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == '\uFEFF')
}

// Safe escapes the characters that a terminal would interpret.
func Safe(text string) string {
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

// Paint makes text safe, and colours it.
func (t *Terminal) Paint(s Style, text string) Styled {
	if !t.colour || s == Plain || text == "" {
		return Styled(Safe(text))
	}
	return Styled("\x1b[" + string(s) + "m" + Safe(text) + "\x1b[0m")
}

// logCommand matches what GitHub's and Azure's runners would take for a command, once any colours are passed over.
var logCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((?:[\s\pZ]|\x1b\[\d+m)*):(:.*::)`)
})

// WithoutLogCommands respells the marks that start a CI runner's commands anywhere in a line. JSON reads the result as it did the text.
func WithoutLogCommands(text string) string {
	if !strings.Contains(text, "##") {
		return text
	}
	return strings.NewReplacer("##[", `#\u0023[`, "##vso[", `#\u0023vso[`).Replace(text)
}

// Line prints one line. Arguments that aren't styled are made safe, and no CI runner takes the line for a command.
func (t *Terminal) Line(format string, arguments ...any) {
	line := WithoutLogCommands(sprint(format, arguments))
	if strings.Contains(line, "::") {
		line = logCommand().ReplaceAllString(line, `$1\u003a$2`)
	}
	_, _ = t.WriteString(line + "\n")
}

// Verbatim is Line for what a program reads: a command that is meant for a CI runner, or an object's YAML.
func (t *Terminal) Verbatim(format string, arguments ...any) {
	_, _ = t.WriteString(sprint(format, arguments) + "\n")
}

func sprint(format string, arguments []any) string {
	for i, argument := range arguments {
		switch argument.(type) {
		case Styled, int:
		default:
			arguments[i] = Safe(fmt.Sprint(argument))
		}
	}
	return strings.TrimRight(fmt.Sprintf(format, arguments...), " ")
}

// Block prints lines as they are, indented.
func (t *Terminal) Block(indent string, s Style, text string) {
	for line := range strings.Lines(text) {
		t.Line("%s%s", indent, t.Paint(s, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", " ")))
	}
}

// Prose prints text wrapped to the terminal, or to 100 columns.
func (t *Terminal) Prose(indent, text string) {
	width := 100
	if t.width > 0 {
		width = min(width, t.width)
	}
	for paragraph := range strings.Lines(text) {
		line := ""
		for _, word := range strings.Fields(paragraph) {
			if line != "" && len(indent)+utf8.RuneCountInString(line+word) >= width {
				t.Line("%s%s", indent, line)
				line = ""
			}
			line += word + " "
		}
		t.Line("%s%s", indent, line)
	}
}

// Notes prints each on a line.
func (t *Terminal) Notes(notes []string) {
	for _, note := range notes {
		t.Line("%s %s", t.Paint(Cyan, "note:"), note)
	}
}

// Table aligns rows under a header, which may be nil. On a terminal, the widest columns are cut to fit.
func (t *Terminal) Table(indent string, header []string, styles []Style, rows [][]string) {
	const gap, narrowest = 2, 12
	if header != nil {
		rows = append([][]string{header}, rows...)
	}
	widths, total := make([]int, len(styles)), len(indent)+gap*(len(styles)-1)
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(Safe(cell)))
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
		var line Styled
		for i, cell := range row {
			runes, s := []rune(Safe(cell)), styles[i]
			if len(runes) > widths[i] {
				runes = append(runes[:widths[i]-1], '…')
			}
			if number == 0 && header != nil {
				s = Bold
			}
			line += t.Paint(s, string(runes)) + Styled(strings.Repeat(" ", widths[i]-len(runes)+gap))
		}
		t.Line("%s%s", indent, line)
	}
}

// EncodeJSON indents by prefix, and escapes the controls that encoding/json leaves in.
func EncodeJSON(value any, prefix string) []byte {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, "  ")
	if err := encoder.Encode(value); err != nil {
		panic(err) // Answers are plain data.
	}
	text := bytes.TrimSuffix(encoded.Bytes(), []byte("\n"))
	if bytes.Contains(text, []byte("##")) {
		text = []byte(WithoutLogCommands(string(text)))
	}
	if !bytes.ContainsFunc(text, func(r rune) bool { return r > '~' && isUnsafe(r) }) {
		return text
	}
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		lines[i] = Safe(line)
	}
	return []byte(strings.Join(lines, "\n"))
}

// JSON prints one value.
func (t *Terminal) JSON(value any) {
	_, _ = t.Write(append(EncodeJSON(value, ""), '\n'))
}

// Count is a number and its noun.
func Count(number int, noun string) string {
	if number != 1 && strings.HasSuffix(noun, "ch") {
		noun += "es"
	} else if number != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", number, noun)
}
