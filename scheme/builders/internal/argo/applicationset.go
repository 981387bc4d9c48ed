package argo

import (
	"encoding/json"
	"fmt"
	"maps"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/build"
)

type applicationSet struct {
	Metadata struct{ Namespace string }
	Spec     struct {
		Generators        []map[string]any
		Template          map[string]any
		TemplatePatch     string
		GoTemplate        bool
		GoTemplateOptions []string
		SyncPolicy        struct{ PreserveResourcesOnDeletion bool }
	}
	files build.Files
	roots map[string]string
}

// Generate returns the Applications of a set's list, Git and matrix generators. The engine reports any other generators.
func Generate(files build.Files, request build.ApplicationSet) (objects []build.Object, _ error) {
	set := applicationSet{files: files, roots: request.Roots}
	if err := json.Unmarshal(request.JSON, &set); err != nil {
		return nil, err
	}
	for _, generator := range set.Spec.Generators {
		all, err := set.parameters(generator)
		if err != nil {
			return nil, err
		}
		template := set.Spec.Template
		for _, settings := range generator {
			template = merged(template, mapAt(settings, "template"))
		}
		for _, parameters := range all {
			application, err := set.application(template, parameters)
			if err != nil {
				return nil, err
			}
			objects = append(objects, application)
		}
	}
	return objects, nil
}

func (s applicationSet) application(template map[string]any, given parameters) (build.Object, error) {
	rendered, err := s.renderAll(template, given)
	if err != nil {
		return build.Object{}, err
	}
	application, _ := rendered.(map[string]any)
	text, err := s.render(s.Spec.TemplatePatch, given)
	var patch map[string]any
	if err == nil {
		err = yaml.Unmarshal([]byte(text), &patch)
	}
	if err != nil {
		return build.Object{}, fmt.Errorf("templatePatch: %w", err)
	}
	metadata := map[string]any{}
	if s.Metadata.Namespace != "" {
		metadata["namespace"] = s.Metadata.Namespace
	}
	if mapAt(application, "metadata")["finalizers"] == nil && !s.Spec.SyncPolicy.PreserveResourcesOnDeletion {
		metadata["finalizers"] = []any{"resources-finalizer.argocd.argoproj.io"}
	}
	application = merged(merged(application, patch), map[string]any{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata})
	name, _ := mapAt(application, "metadata")["name"].(string)
	encoded, err := json.Marshal(application)
	return build.Object{Kind: "Application", Namespace: s.Metadata.Namespace, Name: name, JSON: encoded}, err
}

func mapAt(value any, key string) map[string]any {
	fields, _ := value.(map[string]any)
	inner, _ := fields[key].(map[string]any)
	return inner
}

// merged returns a copy of under with over merged into it. A null or an empty string in over doesn't replace a value.
func merged(under, over map[string]any) map[string]any {
	result := map[string]any{}
	maps.Copy(result, under)
	for key, value := range over {
		if inner, isMap := value.(map[string]any); isMap {
			result[key] = merged(mapAt(under, key), inner)
		} else if _, isSet := under[key]; value != nil && (value != "" || !isSet) {
			result[key] = value
		}
	}
	return result
}
