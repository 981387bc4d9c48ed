package repository

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// problemsOfDeclared is problemsOf for a unit of Flux or Argo CD.
func (r *Repository) problemsOfDeclared(t *target, built *result) (problems []diag.Problem, hasObjects bool) {
	d := t.declared
	switch {
	case t.kustomization != nil:
		problems, hasObjects = r.problemsOfKustomization(t, built)
		problems = slices.DeleteFunc(problems, func(p diag.Problem) bool { return p.Code == diag.OutsideRoot && d.Kustomization.DropsUnknownFields })
	case built == nil:
	case built.Failure == nil || t.isChart() && slices.ContainsFunc(built.Rendered, r.hasSyntaxError):
		hasObjects = true
	default:
		problems = r.explainFailure(t, built.Failure)
	}
	for i := range problems {
		if builder := d.object.KeyPlace().Related("as built by this " + d.object.Kind); builder.File != problems[i].File && problems[i].IsError() {
			problems[i].Related = append(slices.Clip(problems[i].Related), builder)
		}
	}
	problems = slices.Concat(d.Problems, problems)
	for i := range problems {
		problems[i].Message = secret.HideTexts(r.following.standIns.Spell(problems[i].Message), d.Secrets)
	}
	return problems, hasObjects
}

func (r *Repository) explainFailure(t *target, failure *build.Failure) []diag.Problem {
	d, cause := t.declared, oneLine(failure.Message)
	at := d.Source.Place()
	if failure.File != "" {
		at = r.sources.File(failure.File).Line(max(failure.Line, 1))
	}
	isOwnFault := failure.Code == diag.RenderFailed || failure.Code == diag.NeedsValues
	switch refusals := schemaRefusals(failure, d.Values); {
	case failure.IsOfPostRenderer:
		return r.kustomizations.Patching(t.folder, d.Settings).Explain(failure)
	case !isOwnFault && t.isChart():
		placed := *failure
		placed.Chart = t.folder
		return []diag.Problem{r.chartFailure(&placed, nil)}
	case !isOwnFault:
		return []diag.Problem{at.Problem(failure.Code, "this isn't checked: "+cause)}
	case !t.isChart():
		if written := d.Settings.FindText(func(text string) bool { return text == failure.Template }); failure.Template != "" && written.Exists() {
			at = written.Place()
		}
		return []diag.Problem{at.Problem(diag.RenderFailed, d.Apply.Controller+" can't build this: "+cause)}
	case len(refusals) > 0:
		var problems []diag.Problem
		for _, refusal := range refusals {
			if !refusal.isInDoubt(d) {
				problems = append(problems, refusal.problem())
			}
		}
		return problems
	case d.Apply.UnknownValues != "":
		return []diag.Problem{d.Source.Place().Problem(diag.NotFollowed, "this chart isn't checked, since it doesn't build without the values of "+d.Apply.UnknownValues+": "+cause)}
	case holdsUnknown(d.Values.Value) && failure.Code == diag.NeedsValues || placeholder.IsUnknown(cause):
		return []diag.Problem{d.Source.Place().Problem(diag.NotFollowed, "this chart isn't checked, since it doesn't build with made-up values for the unknown ones: "+cause)}
	}
	problem := at.Problem(diag.RenderFailed, "Helm can't build this chart: "+cause)
	if value := valueInError(failure.Message, d.Values); value.Exists() {
		problem.Related = append(problem.Related, at.Related("this template fails"))
		value.Place().Move(&problem)
	}
	return []diag.Problem{problem}
}

var failedValue = spelling.Pattern(`at <\$?\.Values\.([\w.]+)>: (can't evaluate field|wrong type|range can't)`)

// valueInError finds the given value that a template couldn't use, or its ancestor that isn't a map.
func valueInError(message string, values sourcefile.Node) (found sourcefile.Node) {
	match := failedValue().FindStringSubmatch(message)
	if match == nil {
		return found
	}
	for key := range strings.SplitSeq(match[1], ".") {
		if _, isMap := values.Value.(map[string]any); isMap {
			values = values.Get(key)
		}
	}
	return values
}

func holdsUnknown(value any) bool {
	return fieldpath.AnyScalar(value, func(scalar any) bool {
		text, _ := scalar.(string)
		return placeholder.IsUnknown(text)
	})
}

// refusal is one thing that a chart's values.schema.json refuses.
type refusal struct {
	// value is the nearest ancestor that was given, or the refused value itself if isExact is set.
	value         sourcefile.Node
	isExact       bool
	pointer, text string
}

var (
	schemaLine  = spelling.Pattern(`(?m)^(?:(\S+):|( *)- at '/?([^']*)': (.*))$`)
	extraFields = spelling.Pattern(`^additional properties '([^']*)'`)
)

// schemaRefusals parses Helm's list of schema errors. If a value matches none of several schemas, it keeps only the deepest of their errors.
func schemaRefusals(failure *build.Failure, values sourcefile.Node) (refusals []refusal) {
	if failure == nil || !strings.HasPrefix(failure.Message, build.SchemaRefusal) {
		return nil
	}
	subchart := ""
	for _, match := range schemaLine().FindAllStringSubmatch(strings.TrimPrefix(failure.Message, build.SchemaRefusal), -1) {
		if match[1] != "" {
			subchart = match[1]
			continue
		}
		next := refusal{pointer: match[3], text: match[4]}
		if extra := extraFields().FindStringSubmatch(next.text); extra != nil {
			next.pointer = strings.TrimPrefix(next.pointer+"/"+extra[1], "/")
		}
		if !atPointer(values, next.pointer).Exists() && atPointer(values, subchart+"/"+next.pointer).Exists() {
			next.pointer = subchart + "/" + next.pointer
		}
		for pointer := next.pointer; !next.value.Exists(); pointer = pointer[:max(strings.LastIndex(pointer, "/"), 0)] {
			next.value, next.isExact = atPointer(values, pointer), pointer == next.pointer
		}
		switch last := len(refusals) - 1; {
		case match[2] == "" || last < 0:
			refusals = append(refusals, next)
		case len(next.pointer) > len(refusals[last].pointer) || strings.HasSuffix(refusals[last].text, " failed") || strings.Contains(refusals[last].text, "' failed"):
			refusals[last] = next
		}
	}
	return refusals
}

func (r refusal) problem() diag.Problem {
	at, name := r.value.Place(), "`"+strings.ReplaceAll(r.pointer, "/", ".")+"`"
	if extraFields().MatchString(r.text) {
		at = r.value.KeyPlace()
	} else if r.pointer == "" {
		name = "these values"
	}
	return at.Problem(diag.RenderFailed, fmt.Sprintf("the chart's values.schema.json refuses %s: %.300s", name, r.text))
}

// isInDoubt reports whether the refusal might not occur with the values that the real cluster has.
func (r refusal) isInDoubt(d *declared) bool {
	text, _ := r.value.Value.(string)
	isKnown := r.isExact && !strings.HasPrefix(r.text, "missing propert")
	return placeholder.IsUnknown(text) && !extraFields().MatchString(r.text) || !isKnown && d.Apply.UnknownValues != ""
}

// refusesOnlyUnknowns reports whether a chart's schema has stopped its build, and might not with the values that the cluster has.
func refusesOnlyUnknowns(failure *build.Failure, d *declared) bool {
	refusals := schemaRefusals(failure, d.Values)
	return len(refusals) > 0 && !slices.ContainsFunc(refusals, func(r refusal) bool { return !r.isInDoubt(d) })
}

func oneLine(message string) string {
	return fmt.Sprintf("%.600s", strings.Join(strings.Fields(message), " "))
}
