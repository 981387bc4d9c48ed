package inspect

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// HideSecretValues takes the values of a document, and of the live objects that it is applied over, out of all
// that was found in it. Only the stored object, which is what a dry run is asked for, keeps them.
func HideSecretValues(found *protocol.Result, doc document.Document, applied []verdict.Applied) {
	hideWhatBuildsTook(found, doc, applied)
	values := doc.SecretValues()
	for _, one := range applied {
		if one.View.Old == nil {
			continue
		}
		if old := manifest.Decode(one.View.Old.Body); secret.At(old, nil, old) {
			if values == nil {
				values = secret.NewValues()
			}
			values.Add(nil, old)
		}
	}
	if values == nil {
		return
	}
	hideInSteps(found.Trace, values)
	for i := range found.Objects {
		object := &found.Objects[i]
		for j := range object.Problems {
			values.HideIn(&object.Problems[j])
		}
		hideInSteps(object.Trace, values)
		if object.Metadata != nil {
			shown := secret.Replace(map[string]any{"kind": "Secret", "metadata": manifest.Decode(object.Metadata)}, secret.Hidden)
			object.Metadata = manifest.Encode(shown["metadata"])
		}
		if object.CheckedBy != protocol.CheckedByRules {
			// It may say why the rules couldn't read the live object.
			object.Basis = values.Hide(object.Basis)
		}
	}
}

// hideWhatBuildsTook is for the values that a variable or a chart has copied from a Secret, into an applied object or its older build.
func hideWhatBuildsTook(found *protocol.Result, doc document.Document, applied []verdict.Applied) {
	for i, one := range applied {
		secrets, object := doc.Secrets(), &found.Objects[i]
		if one.View.Old != nil {
			secrets = slices.Concat(secrets, one.View.Old.Secrets())
		}
		if len(secrets) == 0 {
			continue
		}
		hide := func(text string) string { return secret.HideTexts(text, secrets) }
		object.Name, object.Namespace, object.URL = hide(object.Name), hide(object.Namespace), hide(object.URL)
		for j := 0; object.Plan != nil && j < len(object.Plan.Owners); j++ {
			for k, field := range object.Plan.Owners[j].Fields {
				object.Plan.Owners[j].Fields[k] = hide(field)
			}
		}
		// The document's own values have left its problems already. A message may quote an older one in part, or a fix restore it.
		if old := one.View.Old; old != nil && hide(string(old.Body)) != string(old.Body) {
			values := secret.NewValues()
			values.AddLines(old.Secrets())
			for j := range object.Problems {
				problem := &object.Problems[j]
				problem.Message, problem.Original, problem.Related = hide(problem.Message), hide(problem.Original), slices.Clone(problem.Related)
				for k := range problem.Related {
					problem.Related[k].Message = hide(problem.Related[k].Message)
				}
				values.HideIn(problem)
			}
		}
	}
}

func hideInSteps(steps []protocol.Step, values *secret.Values) {
	for i := range steps {
		step := &steps[i]
		if step.Data != "" {
			step.Data = secret.Hidden + ", since it may hold a Secret's values"
		}
		for j, fact := range step.Facts {
			step.Facts[j].Name, step.Facts[j].Value = values.Hide(fact.Name), values.Hide(fact.Value)
			step.Facts[j].Note = values.Hide(fact.Note)
		}
		step.Failure, step.Text = values.Hide(step.Failure), values.Hide(step.Text)
	}
}
