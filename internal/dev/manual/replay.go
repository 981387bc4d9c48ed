package manual

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

const (
	prompt  = "$ "
	elision = "…\n"
)

// fileName matches the end of a paragraph such as "Save this as `web.yaml`:".
var fileName = regexp.MustCompile("\\b[Ss]ave [^.]* as `([^`]+)`:\\s*$")

// Terminal does what a reader who follows a page does.
type Terminal interface {
	Save(name string, content []byte) error
	// Run returns all that a command prints.
	Run(command string) (string, error)
}

// Replay saves a page's files and runs its commands, in order. It returns the page with the output that the commands gave.
func Replay(page []byte, terminal Terminal) (string, error) {
	var replayed strings.Builder
	copied := 0
	for _, block := range descendants[*ast.FencedCodeBlock](parse(page)) {
		lines := block.Lines()
		if lines.Len() == 0 {
			continue
		}
		content, start, stop := lines.Value(page), lines.At(0).Start, lines.At(lines.Len()-1).Stop
		isConsole, hasPrompt := string(block.Language(page)) == "console", bytes.HasPrefix(content, []byte(prompt))
		var err error
		switch name := savedAs(block, page); {
		case name != "":
			err = terminal.Save(name, content)
		case isConsole != hasPrompt:
			err = errors.New("a console block must start with `$ `, and no other block may")
		case isConsole && block.Parent().Kind() != ast.KindDocument:
			err = errors.New("a console block can't be inside a list or a quotation")
		case isConsole:
			var transcript string
			transcript, err = runBlock(string(content), terminal)
			replayed.WriteString(string(page[copied:start]) + transcript)
			copied = stop
		}
		if err != nil {
			return "", fmt.Errorf("line %d: %w", bytes.Count(page[:start], []byte("\n")), err)
		}
	}
	return replayed.String() + string(page[copied:]), nil
}

// savedAs returns the name that the paragraph before a block gives it, if any.
func savedAs(block ast.Node, page []byte) string {
	if paragraph, isParagraph := block.PreviousSibling().(*ast.Paragraph); isParagraph {
		if match := fileName.FindSubmatch(paragraph.Lines().Value(page)); match != nil {
			return string(match[1])
		}
	}
	return ""
}

func runBlock(content string, terminal Terminal) (string, error) {
	var transcript strings.Builder
	for lines := slices.Collect(strings.Lines(content)); len(lines) > 0; {
		next := 1
		for next < len(lines) && !strings.HasPrefix(lines[next], prompt) {
			next++
		}
		output, err := terminal.Run(strings.TrimSpace(strings.TrimPrefix(lines[0], prompt)))
		if err != nil {
			return "", err
		}
		if output != "" && !strings.HasSuffix(output, "\n") {
			output += "\n"
		}
		transcript.WriteString(lines[0] + elideLike(lines[1:next], output))
		lines = lines[next:]
	}
	return transcript.String(), nil
}

// elideLike keeps as many first and last lines of an output as the page shows before and after its "…".
func elideLike(shown []string, output string) string {
	lines := slices.Collect(strings.Lines(output))
	first := slices.Index(shown, elision)
	if first < 0 || len(lines) < len(shown) {
		return output
	}
	last := len(shown) - first - 1
	return strings.Join(lines[:first], "") + elision + strings.Join(lines[len(lines)-last:], "")
}
