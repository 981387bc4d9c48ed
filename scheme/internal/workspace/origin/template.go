// Package origin finds, for a field of a built object, the line of the base, patch or template that set it.
// It works only when a problem or an object asks for its place.
package origin

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// template locates the fields of one document of a chart. Helm only says
// which template produced it, so a line is found by aligning the two texts.
type template struct {
	files    *sourcefile.Set
	rendered build.Rendered
	values   Values
	builder  Builder
	built    func() *document.Parsed

	lines []string
	// aligned has the index of the template's line for each rendered line.
	aligned []int
}

// OfTemplate returns the locator of a chart's document.
func OfTemplate(files *sourcefile.Set, rendered build.Rendered, values Values, builder Builder) Locator {
	return Locator{files, newTemplate(files, rendered, values, builder)}
}

func newTemplate(files *sourcefile.Set, rendered build.Rendered, values Values, builder Builder) *template {
	parse := func() *document.Parsed {
		return document.Document{Text: rendered.Text, Line: 1, Column: 1}.Parse(files.MaxBytes)
	}
	return &template{files: files, rendered: rendered, values: values, builder: builder, built: sync.OnceValue(parse)}
}

// Dependencies returns the place in Chart.yaml at which problems with packaged and missing dependencies are reported.
func Dependencies(files *sourcefile.Set, folder string) sourcefile.Place {
	chart := files.File(folder + "/Chart.yaml")
	if list := chart.Root().Get("dependencies"); list.Exists() {
		return list.KeyPlace()
	}
	return chart.Line(1)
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
	} else if path.Ext(file.Path) == ".jsonnet" {
		return file.Name, 1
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

// lineOf finds the template's line for a rendered line. For a packaged dependency, it returns Dependencies instead.
func (t *template) lineOf(line int) (at sourcefile.Place, source, rendered string) {
	lines := t.renderedLines()
	line = min(max(line, 1), len(lines))
	if rendered = lines[line-1]; t.rendered.File == "" {
		return Dependencies(t.files, t.rendered.Chart), "", rendered
	}
	file := t.files.File(t.rendered.File)
	written := file.Lines()
	if path.Ext(file.Path) == ".jsonnet" {
		line = lineWithKey(written, rendered)
	} else if !t.rendered.IsVerbatim {
		if t.aligned == nil {
			t.aligned = align(lines, written)
		}
		line = t.aligned[line-1] + 1
	}
	return file.Line(line), written[min(line, len(written))-1], rendered
}

// lineWithKey finds a rendered line's key in a Jsonnet program, whose layout
// is unrelated to its output. It prefers a line that also has the value.
func lineWithKey(program []string, rendered string) int {
	key, value, _ := strings.Cut(strings.TrimLeft(rendered, " -"), ":")
	hasKey := func(line string) bool {
		return strings.Contains(strings.NewReplacer(`"`, "", "'", "").Replace(line), key+":")
	}
	hasBoth := func(line string) bool { return hasKey(line) && strings.Contains(line, strings.Trim(value, ` "'`)) }
	return cmp.Or(slices.IndexFunc(program, hasBoth)+1, slices.IndexFunc(program, hasKey)+1, 1)
}

func isLiteral(source, rendered string) bool {
	return strings.TrimSpace(source) == strings.TrimSpace(rendered)
}

// valueOf finds the chart value that a rendered line's mark comes from. Values may be nil.
func (t *template) valueOf(values func() sourcefile.Node, m func() mark, source, rendered string) (value sourcefile.Node, onKey bool) {
	if values == nil || t.rendered.IsVerbatim || isLiteral(source, rendered) || len(m().path) == 0 {
		return value, false
	}
	return inValues(values(), m(), t.built().Value, source)
}

func (t *template) locate(field fieldpath.Path, onKey bool) (sourcefile.Place, sourcefile.Node) {
	at, source, rendered := t.lineOf(t.built().KeySpan(field).Line)
	if value, onKey := t.valueOf(t.values.All, func() mark { return markAt(t.built(), field, onKey) }, source, rendered); value.Exists() {
		return value.Locate(nil, onKey)
	}
	return at, sourcefile.Node{}
}

func (t *template) isWritten(problem diag.Problem) bool {
	_, source, rendered := t.lineOf(problem.Line)
	value, _ := t.valueOf(func() sourcefile.Node { return t.values.Given }, func() mark { return markOf(t.built(), problem) }, source, rendered)
	return value.Exists() || isLiteral(source, rendered)
}

func (t *template) move(problem *diag.Problem) (isSilenced bool) {
	defer t.builder.relate(problem)
	built := *problem
	at, source, rendered := t.lineOf(built.Line)
	if value, onKey := t.valueOf(t.values.All, func() mark { return markOf(t.built(), built) }, source, rendered); value.Exists() {
		given, _ := value.Locate(nil, onKey)
		if t.values.Given.Exists() {
			problem.Related = append(problem.Related, at.Related("rendered by this template"))
			return given.Move(problem)
		}
		problem.ValueAt = new(given.InFile())
	}
	if t.rendered.File == "" {
		problem.Message += " (in " + t.rendered.Name + ")"
		quote(problem, rendered)
		return at.Move(problem)
	}
	if !isLiteral(source, rendered) {
		quote(problem, rendered)
	}
	// If the template has the marked text literally, the same columns and a fix of that text apply there too.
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
