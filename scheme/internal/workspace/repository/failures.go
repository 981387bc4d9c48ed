package repository

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/workspace/origin"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// problemsOf says what went wrong in a build, and whether there are objects to check nevertheless.
func (r *Repository) problemsOf(t *target, built *result) (problems []diag.Problem, hasObjects bool) {
	switch {
	case !server.IsLight && t.declared != nil:
		return r.problemsOfDeclared(t, built)
	case t.isChart():
		problems, hasObjects = r.problemsOfChart(t, built)
	default:
		problems, hasObjects = r.problemsOfKustomization(t, built)
	}
	return withoutController(t, problems), hasObjects
}

func (r *Repository) problemsOfKustomization(t *target, built *result) (problems []diag.Problem, hasObjects bool) {
	for k := range t.kustomization.Walk() {
		problems = slices.Concat(problems, k.Obstacles, k.Cautions)
	}
	switch {
	case built == nil:
		return problems, false
	case built.Failure != nil && built.Failure.Chart != "":
		problem := r.chartFailure(built.Failure, nil)
		problem.Related = append(problem.Related, t.kustomization.Start().Related("as built by this kustomization"))
		return append(problems, problem), false
	case built.Failure != nil:
		return append(problems, t.kustomization.Explain(built.Failure)...), false
	case built.Log != "":
		problems = append(problems, t.kustomization.Start().Problem(diag.RenderLog, "Kustomize says: "+t.kustomization.Printable(built.Log)))
	}
	return problems, true
}

func (r *Repository) problemsOfChart(t *target, built *result) (problems []diag.Problem, hasObjects bool) {
	failure, values := built.Failure, r.valuesOf(t)
	isTestOfSameChart := func(other *target) bool { return other.folder == t.folder && other.testValues != nil }
	switch {
	case failure == nil:
		return nil, true
	// Helm's line number refers to rendered text that it doesn't show. Checking that text finds the real position.
	case slices.ContainsFunc(built.Rendered, r.hasSyntaxError):
		return nil, true
	// chart-testing doesn't install such a chart with its defaults either.
	case failure.Code == diag.NeedsValues && len(values) == 0 && slices.ContainsFunc(r.targets, isTestOfSameChart):
		return nil, false
	}
	for _, file := range append([]*sourcefile.File{t.root, r.sources.File(path.Join(t.folder, "values.yaml"))}, values...) {
		if failure.Code == diag.RenderFailed && failure.File == "" {
			problems = append(problems, slices.DeleteFunc(file.ParseProblems(), func(p diag.Problem) bool { return p.Code != diag.Syntax })...)
		}
	}
	if len(problems) > 0 {
		return problems, false
	}
	placed := *failure
	placed.Chart = t.folder
	problem := r.chartFailure(&placed, values)
	if t.testValues != nil && problem.File != t.testValues.Name {
		problem.Related = append(problem.Related, t.testValues.Line(1).Related("as built with these values"))
	}
	return []diag.Problem{problem}, false
}

func (r *Repository) hasSyntaxError(rendered build.Rendered) bool {
	return diag.HasError(r.sources.FileOf(rendered.Name, func() []byte { return rendered.Text }).ParseProblems())
}

// chartFailure marks the template that Helm names, or the value that a schema refuses. Values are those that the chart was given.
func (r *Repository) chartFailure(failure *build.Failure, values []*sourcefile.File) diag.Problem {
	cause := oneLine(failure.Message)
	at := r.sources.File(path.Join(failure.Chart, chartName)).Line(1)
	if failure.File != "" {
		at = r.sources.File(failure.File).Line(max(failure.Line, 1))
	} else if value := refusedValue(cause, append([]*sourcefile.File{r.sources.File(path.Join(failure.Chart, "values.yaml"))}, values...)); value.Exists() {
		at = value.Place()
	}
	switch {
	case failure.Code == diag.NotFetched:
		return origin.Dependencies(r.sources, failure.Chart).Problem(failure.Code, "this chart isn't checked until `kindscope fetch` has downloaded its dependencies: "+cause)
	case failure.Code == diag.NotRendered:
		return origin.Dependencies(r.sources, failure.Chart).Problem(failure.Code, "this chart isn't checked until `helm dependency build` has fetched its dependencies: "+cause)
	case failure.Code == diag.NeedsValues && len(values) == 0 && failure.Kustomization == "":
		return at.Problem(failure.Code, "this chart isn't checked, since it needs values: "+cause)
	case failure.Code == diag.NeedsValues || failure.Code == diag.RenderFailed:
		return at.Problem(diag.RenderFailed, "Helm can't build this chart: "+cause)
	}
	return at.Problem(failure.Code, "this chart isn't checked: "+cause)
}

// refusedValue finds the first value that a schema's error names, in the last file that has it.
func refusedValue(cause string, files []*sourcefile.File) sourcefile.Node {
	match := regexp.MustCompile(`- at '/([^']+)'`).FindStringSubmatch(cause)
	if match == nil {
		return sourcefile.Node{}
	}
	for _, file := range slices.Backward(files) {
		node := atPointer(file.Root(), match[1])
		if node.Exists() {
			return node
		}
	}
	return sourcefile.Node{}
}

// atPointer follows a JSON pointer without its first slash.
func atPointer(node sourcefile.Node, pointer string) sourcefile.Node {
	for part := range strings.SplitSeq(pointer, "/") {
		if index, err := strconv.Atoi(part); err == nil && node.Get(index).Exists() {
			node = node.Get(index)
		} else if pointer != "" {
			node = node.Get(strings.NewReplacer("~1", "/", "~0", "~").Replace(part))
		}
	}
	return node
}
