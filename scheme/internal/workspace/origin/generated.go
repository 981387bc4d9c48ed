package origin

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// generated locates an Application of an ApplicationSet: in the parameter that gave a value, or else in the template.
type generated struct {
	spec sourcefile.Node
	// parameters has the generators, and the files that they read.
	parameters sourcefile.Node
	built      func() *document.Parsed
}

// OfGenerated returns the locator of an Application. Spec is that of its set, and read are the files of its Git generators.
func OfGenerated(files *sourcefile.Set, spec sourcefile.Node, read []string, doc document.Document) Locator {
	parameters := []any{spec.Get("generators")}
	for _, path := range read {
		parameters = append(parameters, files.File(path).Root())
	}
	return Locator{files, &generated{spec, sourcefile.Compose(parameters, spec), sync.OnceValue(func() *document.Parsed { return doc.Parse(files.MaxBytes) })}}
}

func (g *generated) start(int) (string, int) {
	at := g.spec.Get("template").KeyPlace().InFile()
	return at.File, at.Line
}

func (g *generated) move(problem *diag.Problem) bool {
	m := markOf(g.built(), *problem)
	at, _ := g.locate(m.path, m.onKey)
	return at.Move(problem)
}

func (g *generated) locate(path fieldpath.Path, onKey bool) (sourcefile.Place, sourcefile.Node) {
	m, template := markAt(g.built(), path, onKey), g.spec.Get("template")
	written := template.Get(m.path...)
	if text := written.Text(); m.isOnValue() && !strings.Contains(text, "\n") && (strings.Contains(text, "{{") || !written.Exists()) {
		if parameter := g.parameterOf(m, text); parameter.Exists() {
			return parameter.Place(), sourcefile.Node{}
		}
	}
	if patch := g.spec.Get("templatePatch"); !written.Exists() && patch.Exists() {
		return patch.KeyPlace(), sourcefile.Node{}
	}
	return template.Locate(m.path, m.onKey)
}

// parameterOf finds the longest parameter that the template's text names and
// the value contains. In a tie, it prefers this Application's parameter.
func (g *generated) parameterOf(m mark, template string) (found sourcefile.Node) {
	var best []int
	value, whole := fmt.Sprint(m.value), string(g.built().Text)
	fieldpath.Walk(g.parameters.Value, func(path fieldpath.Path, parameter any) bool {
		text := fmt.Sprint(parameter)
		isNamed := path.Key() != "" && strings.Contains(template, path.Key()) && strings.Contains(value, text)
		if !isScalar(parameter) || text == "" || !isNamed && (template != "" || text != value) {
			return true
		}
		score := []int{len(text), 0}
		for _, sibling := range path.Parent().Map(g.parameters.Value) {
			score[1] += count(strings.Contains(whole, fmt.Sprint(sibling)))
		}
		if slices.Compare(score, best) > 0 {
			best, found = score, g.parameters.Get(path...)
		}
		return true
	})
	return found
}

func (*generated) isWritten(diag.Problem) bool { return true }
