package document

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// Lines returns the document's lines, without line endings.
func (p *Parsed) Lines() []string {
	if p.lines == nil {
		text := strings.TrimSuffix(strings.ReplaceAll(string(p.Text), "\r\n", "\n"), "\n")
		p.lines = strings.Split(strings.ReplaceAll(text, "\r", "\n"), "\n")
	}
	return p.lines
}

// LineCount is the number of lines that the document touches.
func (d Document) LineCount() int {
	return bytes.Count(bytes.TrimSuffix(d.Text, []byte("\n")), []byte("\n")) + 1
}

func (p *Parsed) line(number int) string {
	if lines := p.Lines(); number >= 1 && number <= len(lines) {
		return lines[number-1]
	}
	return ""
}

// LineSpan covers a line without its indentation.
func (p *Parsed) LineSpan(number int) diag.Span {
	number = max(min(number, len(p.Lines())), 1)
	line := p.line(number)
	return diag.At(number, Indentation(line)+1, utf8.RuneCountInString(strings.TrimSpace(line)))
}

// startSpan covers the first line that has content.
func (p *Parsed) startSpan() diag.Span {
	return p.LineSpan(p.StartLine())
}

// StartLine is the first line that has content. It needs no parse.
func (d Document) StartLine() int {
	number := 0
	for line := range bytes.Lines(d.Text) {
		number++
		text := bytes.TrimSpace(line)
		if len(text) > 0 && text[0] != '#' && (!bytes.HasPrefix(line, []byte("---")) || separatorContent(line) != nil) {
			return number
		}
	}
	return 1
}

func (p *Parsed) spanAt(offset, width int) diag.Span {
	before := p.Text[:max(min(offset, len(p.Text)), 0)]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return diag.At(bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line)+1, width)
}

// Indentation counts the spaces at the start of a line.
func Indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isBlank[Text string | []byte](line Text) bool {
	for i := range len(line) {
		if c := line[i]; c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c == '#'
		}
	}
	return true
}

const markStride = 256

// from returns the rest of a line, starting at a column. A whole dump may be on one line, so long lines are indexed.
func (p *Parsed) from(number, column int) string {
	line := p.line(number)
	if column > markStride {
		if p.marks == nil {
			p.marks = map[int][]int{}
		}
		if p.marks[number] == nil {
			p.marks[number] = []int{0}
			for offset := 0; offset < len(line); p.marks[number] = append(p.marks[number], offset) {
				offset += byteOffset(line[offset:], markStride+1)
			}
		}
		mark := min((column-1)/markStride, len(p.marks[number])-1)
		line, column = line[p.marks[number][mark]:], column-mark*markStride
	}
	return line[byteOffset(line, column):]
}

// byteOffset finds a column in a line, or the line's end.
func byteOffset(line string, column int) int {
	for offset := range line {
		if column--; column <= 0 {
			return offset
		}
	}
	return len(line)
}
