package units

import (
	"bytes"
	"io/fs"
	"path"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/explain"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

// Complete suggests what may be typed at a place: by a chart's schema in its values, and elsewhere by the object's kind.
func (f Folder) Complete(cursor protocol.Place) []protocol.Completion {
	at := f.cursorAt(cursor)
	checker := at.part.Checker()
	if chart := f.chartOf(cursor.File); chart != "" {
		return explain.CompleteValues(explain.SchemaOfChart(f.Files, chart), string(at.doc.Text), at.line, at.column, checker.MaxDocumentBytes)
	}
	return explain.CompleteInFile(checker.Catalog, at.target, string(at.doc.Text), at.line, at.column, checker.MaxDocumentBytes)
}

// Hover describes the value or field at a place.
func (f Folder) Hover(cursor protocol.Place) protocol.Field {
	at := f.cursorAt(cursor)
	checker := at.part.Checker()
	if chart := f.chartOf(cursor.File); chart != "" {
		return explain.HoverValue(explain.SchemaOfChart(f.Files, chart), at.doc, at.line, at.column)
	}
	return explain.HoverInFile(checker.Catalog, checker.Rules, at.target, at.doc, at.line, at.column)
}

// cursor is a place in one document, which may be a patch that is written in a string.
type cursor struct {
	doc          *document.Parsed
	line, column int
	// part has the CRDs that count there.
	part *workspace.Part
	// target is the `target` that a kustomization gives the document as a patch, or nil.
	target any
}

func (f Folder) read(path string) *document.File {
	// A file that can't be read has nothing to explain.
	raw, _ := fs.ReadFile(f.Files, path)
	text, _ := document.Decode(raw)
	return document.NewEditorFile(text)
}

func (f Folder) cursorAt(place protocol.Place) cursor {
	at, file := cursor{part: f.Parts[0]}, f.read(place.File)
	if users := f.PartsUsing(place.File); len(users) > 0 && users[0].Unit != nil {
		if at.part, at.target = users[0], users[0].Unit.TargetOf(place.File); at.part.Unit.IsChart() && strings.Contains("/"+place.File, "/templates/") {
			file = document.NewEditorFile(withoutActions(file.Text()))
		}
	}
	maxBytes := f.Checker().MaxDocumentBytes
	at.moveInto(file, place, 0, maxBytes)
	field, start, isInValue := at.doc.ValueAround(at.line, at.column)
	if isInValue && start.Line < at.line && (field.Key() == "patch" || field.Parent().Key() == "patchesStrategicMerge") {
		at.target, _ = field.Parent().Child("target").Get(at.doc.Value)
		at.moveInto(document.NewEditorFile(blockAfter(at.doc.Lines(), start.Line)), place, at.doc.InFile(start).Line, maxBytes)
	}
	return at
}

// moveInto parses the document at a place, in a text that starts after some lines of the file.
func (c *cursor) moveInto(text *document.File, place protocol.Place, linesBefore, maxBytes int) {
	found := document.Document{Line: linesBefore + 1, Column: 1}
	for doc := range text.WholeDocuments() {
		if doc.Line += linesBefore; doc.Line > place.Line {
			break
		}
		found = doc
	}
	c.doc = found.Parse(maxBytes)
	if c.line, c.column = place.Line-c.doc.Line+1, place.Column; c.line == 1 {
		c.column -= c.doc.Column - 1
	}
}

// blockAfter is the block scalar that starts below a line. It keeps its indentation, so that its columns are those of the file.
func blockAfter(lines []string, line int) []byte {
	var block strings.Builder
	indent := ""
	for _, next := range lines[line:] {
		text := strings.TrimLeft(next, " ")
		if indent == "" && text != "" {
			indent = strings.TrimSuffix(next, text)
		}
		if text != "" && (indent == "" || !strings.HasPrefix(next, indent)) {
			break
		}
		block.WriteString(next + "\n")
	}
	return []byte(block.String())
}

var (
	action     = spelling.Pattern(`(?s)\{\{.*?\}\}`)
	actionLine = spelling.Pattern(`(?m)^[ \t]*\x00[\x00 \t]*\r?$`)
)

// withoutActions makes YAML of most templates, with the same lines and columns. An action becomes a word, or a comment if it is alone on its line.
func withoutActions(template []byte) []byte {
	marked := action().ReplaceAllFunc(template, func(found []byte) []byte {
		return bytes.Map(func(r rune) rune {
			if r == '\n' {
				return r
			}
			return 0
		}, found)
	})
	marked = actionLine().ReplaceAllFunc(marked, func(line []byte) []byte { return bytes.ReplaceAll(line, []byte{0}, []byte("#")) })
	return bytes.ReplaceAll(marked, []byte{0}, []byte("x"))
}

// chartOf is the folder of the chart that a file has values for, or "". Those beside a chart count, also if no unit uses them.
func (f Folder) chartOf(file string) string {
	for _, part := range f.Parts[1:] {
		if chart := part.Unit.ChartOf(file); chart != "" {
			return chart
		}
	}
	isValues, _ := path.Match("*values*.y*ml", path.Base(file))
	if _, err := fs.Stat(f.Files, path.Join(path.Dir(file), "Chart.yaml")); err == nil && isValues {
		return path.Dir(file)
	}
	return ""
}
