package argo

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"github.com/gosimple/slug"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
)

// parameters are those of one Application. Without Go templates, they are strings under dotted keys.
type parameters = map[string]any

// renderAll fills in every string and key of a value.
func (s applicationSet) renderAll(value any, given parameters) (_ any, err error) {
	switch value := value.(type) {
	case string:
		return s.render(value, given)
	case []any:
		items := make([]any, len(value))
		for i := 0; i < len(value) && err == nil; i++ {
			items[i], err = s.renderAll(value[i], given)
		}
		return items, err
	case map[string]any:
		fields := map[string]any{}
		for _, written := range slices.Sorted(maps.Keys(value)) {
			key, err := s.render(written, given)
			if err == nil {
				fields[key], err = s.renderAll(value[written], given)
			}
			if err != nil {
				return nil, err
			}
		}
		return fields, nil
	}
	return value, nil
}

var tag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\{\{.*?\}\}`) })

func (s applicationSet) render(text string, given parameters) (string, error) {
	if !s.Spec.GoTemplate || !strings.Contains(text, "{{") {
		return tag().ReplaceAllStringFunc(text, func(found string) string {
			if value, isGiven := given[strings.TrimSpace(found[2:len(found)-2])].(string); isGiven {
				return value
			}
			return found
		}), nil
	}
	var rendered strings.Builder
	parsed, err := template.New("").Funcs(functions()).Option(s.Spec.GoTemplateOptions...).Parse(text)
	if err == nil {
		err = parsed.Execute(&rendered, given)
	}
	if err != nil {
		return "", &build.Failure{Code: diag.RenderFailed, Message: strings.TrimPrefix(err.Error(), "template: :"), Template: text}
	}
	return rendered.String(), nil
}

var functions = sync.OnceValue(func() template.FuncMap {
	all := sprig.TxtFuncMap()
	for _, readsTheMachine := range []string{"env", "expandenv", "getHostByName"} {
		delete(all, readsTheMachine)
	}
	all["normalize"], all["slugify"], all["fromYaml"], all["fromYamlArray"] = normalize, slugify, fromYAML[map[string]any], fromYAML[[]any]
	all["toYaml"] = func(value any) (string, error) {
		text, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	}
	return all
})

func fromYAML[T any](text string) (value T, err error) {
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}

// normalize makes a DNS name of a text.
func normalize(text string) string {
	const longest = 253
	name := regexp.MustCompile(`[^-a-z0-9.]`).ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(name[:min(len(name), longest)], "-.")
}

// slugSettings guards the slug library's settings, which are global.
var slugSettings sync.Mutex

// slugify takes a text, and optionally the longest length and whether only whole words are cut.
func slugify(arguments ...any) string {
	slugSettings.Lock()
	defer slugSettings.Unlock()
	var text string
	slug.MaxLength, slug.EnableSmartTruncate = 50, true
	for _, argument := range arguments {
		switch argument := argument.(type) {
		case string:
			text = argument
		case int:
			slug.MaxLength = argument
		case bool:
			slug.EnableSmartTruncate = argument
		}
	}
	return slug.Make(normalize(text))
}
