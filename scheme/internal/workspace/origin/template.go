// Package origin finds, for a field of a built object, the line of the base, patch or template that set it.
// It works only when a problem or an object asks for its place.
package origin

import (
	"fmt"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// template locates one document of a chart. Helm says only which template gave it, so a line is found by aligning the two texts.
type template struct {
	files    *sourcefile.Set
	rendered build.Rendered
	// values is the file that only this build has, or nil.
	values *sourcefile.File

	lines []string
	// aligned has the index of the template's line for each of those.
	aligned []int
}

// OfTemplate returns the locator of a chart's document. Values, which may be nil, is the file that only this build has.
func OfTemplate(files *sourcefile.Set, rendered build.Rendered, values *sourcefile.File) document.Locator {
	return &template{files: files, rendered: rendered, values: values}
}

// Dependencies is the place in a chart's folder that stands for its packed and missing dependencies.
func Dependencies(files *sourcefile.Set, folder string) sourcefile.Place {
	chart := files.File(folder + "/Chart.yaml")
	if list := chart.Root().Get("dependencies"); list.Exists() {
		return list.KeyPlace()
	}
	return chart.Line(1)
}

func (t *template) Start(line int) (string, int) {
	t.files.Lock()
	defer t.files.Unlock()
	return t.start(line)
}

// start aligns only the head of the document, since every object asks for it.
func (t *template) start(line int) (string, int) {
	const head = 24
	if t.rendered.File == "" {
		at := Dependencies(t.files, t.rendered.Chart).InFile()
		return at.File, at.Line
	}
	file := t.files.File(t.rendered.File)
	if t.rendered.IsVerbatim {
		return file.Name, line
	}
	lines := t.renderedLines()
	line = min(line, len(lines))
	return file.Name, align(lines[line-1:min(line+head, len(lines))], file.Lines())[0] + 1
}

func (t *template) renderedLines() []string {
	if t.lines == nil {
		t.lines = strings.Split(strings.ReplaceAll(string(t.rendered.Text), "\r\n", "\n"), "\n")
	}
	return t.lines
}

func (t *template) Move(problem *diag.Problem) bool {
	t.files.Lock()
	defer t.files.Unlock()
	return t.move(problem)
}

func (t *template) move(problem *diag.Problem) (isSilenced bool) {
	built, lines := *problem, t.renderedLines()
	rendered := lines[min(max(built.Line, 1), len(lines))-1]
	if t.values != nil {
		problem.Related = append(problem.Related, t.values.Line(1).Related("as built with these values"))
	}
	if t.rendered.File == "" {
		problem.Message += " (in " + t.rendered.Name + ")"
		quote(problem, rendered)
		return Dependencies(t.files, t.rendered.Chart).Move(problem)
	}
	file := t.files.File(t.rendered.File)
	written, line := file.Lines(), built.Line
	if !t.rendered.IsVerbatim {
		if t.aligned == nil {
			t.aligned = align(lines, written)
		}
		line = t.aligned[min(max(line, 1), len(lines))-1] + 1
	}
	at, source := file.Line(line), written[min(line, len(written))-1]
	if strings.TrimSpace(source) != strings.TrimSpace(rendered) {
		quote(problem, rendered)
	}
	// Where the template has the marked word as it is rendered, the mark and a fix of that word hold there too.
	upToMark := []rune(rendered)[:min(max(built.EndColumn-1, 0), len([]rune(rendered)))]
	if built.EndLine != built.Line || !strings.HasPrefix(source, string(upToMark)) {
		return at.Move(problem)
	}
	at = at.Columns(built.Column, built.EndColumn)
	var fixes []diag.Fix
	for _, fix := range built.Fixes {
		if text, isOfMark := replacesMark(fix, built.Span); isOfMark {
			fixes = append(fixes, at.Replace(fix, text))
		}
	}
	return at.Move(problem, fixes...)
}

// quote adds to a message the line that Helm rendered.
func quote(problem *diag.Problem, rendered string) {
	start := "; the"
	if strings.HasSuffix(problem.Message, "?") {
		start = " The"
	}
	if rendered = strings.TrimSpace(rendered); rendered != "" && !problem.Secret {
		problem.Message += fmt.Sprintf("%s rendered line is `%.200s`", start, rendered)
	}
}

// replacesMark returns the new text of a fix that changes just what its problem marks.
func replacesMark(fix diag.Fix, mark diag.Span) (string, bool) {
	if len(fix.Edits) != 1 || fix.Edits[0].Span != mark || strings.Contains(fix.Edits[0].Text, "\n") {
		return "", false
	}
	return fix.Edits[0].Text, true
}
