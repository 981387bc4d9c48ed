package lesson

import (
	"cmp"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/inspect"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// asYAML shows JSON that was just encoded.
func asYAML(encoded []byte) string {
	text, _ := yaml.JSONToYAML(encoded)
	return string(text)
}

func listed(names []string) string { return cmp.Or(strings.Join(names, ", "), "nothing") }

func (b Toolbox) identify(object *manifest.Object) (steps, error) {
	done := inspect.Identity(b.At(protocol.Identify).Object(object, nil))
	for i, f := range done[0].Facts {
		if f.Name == "group" {
			done[0].Facts[i] = groupFact(object.GVK.Group)
		}
	}
	return done, nil
}

const setByServer = "set by the server"

func (b Toolbox) metadata(object *manifest.Object) (steps, error) {
	step := protocol.Step{Title: "ObjectMeta", Func: "metav1.ObjectMeta", Text: "What every stored object has, whatever its kind."}
	var byServer []string
	for _, field := range inspect.Metadata(object) {
		if field.Line == 0 {
			continue
		}
		step.Facts = append(step.Facts, protocol.Fact{Name: field.Name, Value: strings.Join(field.Values, ", "), Note: "Set by " + field.SetBy + ". " + field.Meaning})
		if field.SetBy == inspect.SetByServer {
			byServer = append(byServer, field.Name)
		}
	}
	step.Facts = append(step.Facts, fact(setByServer, listed(byServer)))
	return steps{{
		Title: "TypeMeta", Func: "metav1.TypeMeta", Text: "These fields say how to read the rest of the object.",
		Facts: []protocol.Fact{fact("apiVersion", object.GVK.APIVersion()), fact("kind", object.GVK.Kind)},
	}, step}, nil
}
