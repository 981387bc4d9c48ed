package inspect

import (
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// HideSecretValues takes the values of a document, and of the live objects that it is applied over, out of all
// that was found in it. Only the stored object, which is what a dry run is asked for, keeps them.
func HideSecretValues(found *protocol.Result, doc document.Document, applied []verdict.Applied) {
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
