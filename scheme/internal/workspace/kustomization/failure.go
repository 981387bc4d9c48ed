package kustomization

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// Explain finds the position of a failed build's cause. For a syntax error, Kustomize
// names no line and often no file, so the files are parsed again to find it.
func (k *Kustomization) Explain(failure *build.Failure) []diag.Problem {
	if failure.Code == diag.Limit || failure.Code == diag.BuildTimeout {
		return []diag.Problem{k.Start().Problem(failure.Code, "this kustomization isn't checked: "+failure.Message)}
	}
	if problems := k.syntaxErrors(failure.Message); len(problems) > 0 && failure.Code == diag.RenderFailed {
		return problems
	}
	culprit := k
	for inner := range k.Walk() {
		if inner.Folder == failure.Kustomization {
			culprit = inner
		}
	}
	return []diag.Problem{culprit.placeOfFailure(failure.Message).Problem(failure.Code, "Kustomize can't build this: "+k.Printable(failure.Message))}
}

func (k *Kustomization) syntaxErrors(cause string) (found []diag.Problem) {
	for inner := range k.Walk() {
		problems := inner.File.ParseProblems()
		for _, input := range inner.Inputs {
			if input.File != nil && input.Role != Data && input.Role != SecretData {
				problems = append(problems, input.File.ParseProblems()...)
			}
		}
		for _, text := range slices.Concat(inner.Root.All("patches", "patch"), inner.Root.All("patchesJson6902", "patch"), inner.Root.All("patchesStrategicMerge")) {
			problems = append(problems, text.InlineProblems()...)
		}
		for _, problem := range problems {
			if problem.Code == diag.DuplicateKey && strings.Contains(cause, "already") {
				problem.Severity, problem.Message = diag.Error, "Kustomize refuses duplicate keys in a map; remove one of them"
			}
			if problem.IsError() {
				found = append(found, problem)
			}
		}
	}
	return found
}

// Printable turns Kustomize's message into one short line, with the user's names for folders.
// The message may quote any file of the build, so the values of all its Secrets are hidden.
func (k *Kustomization) Printable(said string) string {
	generated := secret.NewValues()
	var folders []string
	for inner := range k.Walk() {
		said, folders = inner.File.Hide(said), append(folders, inner.Folder)
		for _, input := range inner.Inputs {
			if input.File != nil && input.Role == SecretData {
				generated.AddLines(input.File.Lines())
			} else if input.File != nil {
				said = input.File.Hide(said)
			}
		}
	}
	slices.SortFunc(folders, func(a, b string) int { return len(b) - len(a) })
	var names []string
	for _, folder := range folders {
		names = append(names, "/"+folder, k.files.Name(folder))
	}
	said = strings.NewReplacer(names...).Replace(generated.Hide(said))
	return fmt.Sprintf("%.600s", strings.Join(strings.Fields(said), " "))
}

func (k *Kustomization) placeOfFailure(cause string) sourcefile.Place {
	if _, field, isUnknown := strings.Cut(cause, "unknown field "); isUnknown {
		if node := k.Root.Find(func(path fieldpath.Path, _ any) bool { return path.Key() == strings.Trim(field, `"`) }); node.Exists() {
			return node.KeyPlace()
		}
	}
	words := regexp.MustCompile(`[\w./~-]+`).FindAllString(cause, -1)
	isNamed := func(text string) bool { return strings.ContainsAny(text, "./") && slices.Contains(words, text) }
	if node := k.Root.FindText(isNamed); node.Exists() {
		return node.Place()
	}
	// A patch that fails is named by its target, or by the path of its operation.
	for _, patch := range k.Patches() {
		name := patch.Get("metadata", "name")
		if name.Exists() && strings.Contains(cause, patch.Text("kind")) && strings.Contains(cause, "/"+name.Text()+".") {
			return name.Place()
		}
		if patch.IsOperation && isNamed(patch.Text("path")) {
			return patch.Get("path").Place()
		}
	}
	return k.Start()
}

// Start is the kustomization's first key.
func (k *Kustomization) Start() sourcefile.Place {
	if k.Root.Exists() {
		return k.Root.KeyPlace()
	}
	return k.File.Line(1)
}
