package render

import (
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/secret"
)

// secretDocument is a document of a source that may hold a Secret's values.
type secretDocument struct {
	first, last int
	text        []byte
	value       any
}

func findSecrets(text string) (found []secretDocument) {
	var all []secretDocument
	var asked []secret.Document
	line := 1
	for piece := range strings.SplitSeq(text, "\n---") {
		one := secretDocument{first: line, last: line + strings.Count(piece, "\n"), text: []byte(piece)}
		all, line = append(all, one), one.last+1
		asked = append(asked, secret.Document{Text: one.text, Read: func() (value any, whole bool) {
			whole = yaml.UnmarshalStrict(one.text, &value) == nil
			return value, whole
		}})
	}
	for i, holds := range secret.Holders(asked) {
		if holds {
			all[i].value, _ = asked[i].Read()
			found = append(found, all[i])
		}
	}
	return found
}

// protect is for a problem that was given its place here, and so has a line that the engine hasn't seen.
func (in *Input) protect(problem *diag.Problem) {
	source := in.sources.at(problem.File)
	for _, document := range source.secrets() {
		if document.first <= problem.Line && problem.Line <= document.last {
			values := secret.NewValues()
			values.Add(document.text, document.value)
			values.HideIn(problem)
		}
	}
	if problem.Secret {
		problem.Excerpt = ""
	}
	if len(problem.Fixes) > 0 && source.isSOPS() {
		secret.WithdrawFixes(problem)
	}
}

// hide takes the values of every file of a build out of Kustomize's words, which may quote any of them.
func (k *kustomization) hide(said string) string {
	values, files := secret.NewValues(), sources{}
	k.walk(func(inner *kustomization) {
		for _, file := range slices.Concat(inner.resources, inner.parts, []string{inner.file}) {
			for _, document := range files.at(file).secrets() {
				values.Add(document.text, document.value)
			}
		}
		for _, file := range inner.secretInputs {
			values.AddLines(files.at(file).lines)
		}
	})
	return values.Hide(said)
}
