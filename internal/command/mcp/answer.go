package mcp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/terminal"
)

// MaxAnswerBytes limits every answer. It is about 3,000 tokens.
const MaxAnswerBytes = 12_000

const (
	maxLineBytes    = 800
	maxSummaryBytes = 3000
	// maxClosingBytes is kept free for the line that says what was left out.
	maxClosingBytes = 400
)

// Answer is a tool's text, in parts that can be left out.
type Answer struct {
	// Parts are whole lines, the most important first. Unit says what one is, such as "problem".
	Parts []string
	Unit  string
	// LeftOut counts the parts that were dropped already.
	LeftOut int
	// Summary follows the parts, however many of them fit.
	Summary string
	// Advice says how to narrow the question.
	Advice string
}

// Lines is an answer of which each line is a part.
func Lines(text, advice string) Answer {
	return Answer{Parts: slices.Collect(strings.Lines(text)), Unit: "line", Advice: advice}
}

// Fits reports whether no part will be left out.
func (a Answer) Fits() bool {
	_, count := leading(a.Parts, MaxAnswerBytes-maxClosingBytes-min(len(a.Summary), maxSummaryBytes))
	return count == len(a.Parts)
}

// text has at most MaxAnswerBytes.
func (a Answer) text() string {
	// A summary ends with its totals, so it loses its first lines.
	lines := slices.Collect(strings.Lines(a.Summary))
	slices.Reverse(lines)
	_, summaryCount := leading(lines, maxSummaryBytes)
	slices.Reverse(lines)
	summary, _ := leading(lines[len(lines)-summaryCount:], maxSummaryBytes)
	body, count := leading(a.Parts, MaxAnswerBytes-maxClosingBytes-len(summary))

	var missing []string
	if total := len(a.Parts) + a.LeftOut; count < total {
		missing = append(missing, fmt.Sprintf("%d of %s", total-count, terminal.Count(total, a.Unit)))
	}
	if summaryCount < len(lines) {
		missing = append(missing, terminal.Count(len(lines)-summaryCount, "line")+" of the summary")
	}
	if missing == nil {
		return strings.TrimSpace(body + summary)
	}
	return strings.TrimSpace(fmt.Sprintf("%s%sLeft out: %s. %s", body, summary, strings.Join(missing, " and "), a.Advice))
}

// leading joins as many of some parts as fit, and counts them.
func leading(parts []string, room int) (text string, count int) {
	for _, part := range parts {
		if part = shortened(part); len(text)+len(part) > room {
			break
		}
		text, count = text+part, count+1
	}
	return text, count
}

// shortened takes the middle out of each long line, since a message ends with its cause or its code. It keeps only the first lines of a long part.
func shortened(part string) string {
	const mostLines = 10
	var text strings.Builder
	lines := slices.Collect(strings.Lines(part))
	for _, line := range lines[:min(len(lines), mostLines)] {
		const half = maxLineBytes/2 - 20
		if line = strings.TrimSuffix(line, "\n"); len(line) > maxLineBytes {
			line = fmt.Sprintf("%s… (%d bytes left out) …%s", line[:half], len(line)-2*half, line[len(line)-half:])
		}
		text.WriteString(strings.ToValidUTF8(line, "") + "\n")
	}
	if len(lines) > mostLines {
		fmt.Fprintf(&text, "      (%s left out)\n", terminal.Count(len(lines)-mostLines, "more line"))
	}
	return text.String()
}
