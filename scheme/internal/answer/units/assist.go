package units

import (
	"io/fs"
	"path"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/explain"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
)

// Complete suggests what may be typed at a place: by a chart's schema in its values, and elsewhere by the object's kind.
func (f Folder) Complete(cursor protocol.Place) []protocol.Completion {
	checker := f.Checker()
	doc, line := f.documentAt(cursor)
	if chart := f.chartOf(cursor.File); chart != "" {
		return explain.CompleteValues(explain.SchemaOfChart(f.Files, chart), string(doc.Text), line, cursor.Column, checker.MaxDocumentBytes)
	}
	return explain.Complete(checker.Catalog, string(doc.Text), line, cursor.Column, checker.MaxDocumentBytes)
}

// Hover describes the value or field at a place.
func (f Folder) Hover(cursor protocol.Place) protocol.Field {
	checker := f.Checker()
	doc, line := f.documentAt(cursor)
	parsed := doc.Parse(checker.MaxDocumentBytes)
	if chart := f.chartOf(cursor.File); chart != "" {
		return explain.HoverValue(explain.SchemaOfChart(f.Files, chart), parsed, line, cursor.Column)
	}
	return explain.Hover(checker.Catalog, checker.Rules, parsed, line, cursor.Column)
}

// documentAt returns the cursor's document, and its line there.
func (f Folder) documentAt(cursor protocol.Place) (found document.Document, line int) {
	// A file that can't be read has nothing to explain.
	raw, _ := fs.ReadFile(f.Files, cursor.File)
	text, _ := document.Decode(raw)
	for doc := range document.NewEditorFile(text).WholeDocuments() {
		if doc.Line > cursor.Line {
			break
		}
		found = doc
	}
	return found, cursor.Line - max(found.Line, 1) + 1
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
