package units

import (
	"math"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

// printed is a document as its builder prints it. Kustomize hands over JSON, and prints YAML.
func printed(doc workspace.Placed) (text []byte, isConverted bool) {
	if doc.Build != nil && (!doc.Build.IsChart || doc.Build.Unit != "" && doc.Format == document.JSON) {
		if converted, err := yaml.JSONToYAML(doc.Text); err == nil {
			return converted, true
		}
	}
	return doc.Text, false
}

func textOf(objects []workspace.Found) string {
	var texts []string
	for _, object := range objects {
		if text, _ := printed(object.Doc); object.Index == 0 {
			texts = append(texts, object.Doc.AsWritten(strings.TrimSpace(strings.TrimPrefix(string(text), "---")))+"\n")
		}
	}
	return strings.Join(texts, "---\n")
}

// linesOf gives an object's document as its builder prints it, and the origin of each of its first lines.
func linesOf(object workspace.Found, maxBytes, most int) (lines []protocol.BuiltLine, total int) {
	doc := object.Doc
	built := doc.Parse(maxBytes)
	shown := built
	if text, isConverted := printed(doc); isConverted {
		shown = document.Document{Text: text, Line: 1, Column: 1}.Parse(maxBytes)
	}
	// spanOf marks in the built document what a shown line ends with.
	spanOf := func(line int) diag.Span {
		if shown == built {
			return built.LineSpan(line)
		}
		path, onKey := shown.PathOf(diag.Span{Line: line, Column: math.MaxInt32})
		if onKey {
			return built.KeySpan(path)
		}
		return built.ValueSpan(path)
	}
	severities := map[int]diag.Severity{}
	for _, problem := range object.InDoc {
		line := problem.Line
		if path, _ := built.PathOf(problem.Span); shown != built {
			line = shown.KeySpan(path).Line
		}
		if severities[line] != diag.Error && (severities[line] == "" || problem.Severity != diag.Note) {
			severities[line] = problem.Severity
		}
	}
	for i, text := range shown.Lines() {
		if strings.TrimSpace(text) == "" && (total == 0 || i == len(shown.Lines())-1) || total == 0 && strings.TrimSpace(text) == "---" {
			continue
		}
		if total++; total <= most {
			at := doc.RelatedInFile(doc.File, diag.Related{Span: spanOf(i + 1)})
			lines = append(lines, protocol.BuiltLine{Text: doc.AsWritten(text), Origin: protocol.Place{File: at.File, Line: at.Line, Column: 1}, Severity: severities[i+1]})
		}
	}
	return lines, total
}
