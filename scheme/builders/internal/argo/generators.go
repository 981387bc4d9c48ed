package argo

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"
)

type generator struct {
	List *struct {
		Elements     []map[string]any
		ElementsYaml string
	}
	Git      *gitGenerator
	Matrix   *struct{ Generators []map[string]any }
	Selector *metav1.LabelSelector
}

type gitGenerator struct {
	RepoURL, Revision, PathParamPrefix string
	Directories, Files                 []gitPattern
	Values                             map[string]string
}

type gitPattern struct {
	Path    string
	Exclude bool
}

func (s applicationSet) parameters(written any) (all []parameters, _ error) {
	var g generator
	encoded, err := json.Marshal(written)
	if err = errors.Join(err, json.Unmarshal(encoded, &g)); err != nil {
		return nil, err
	}
	switch {
	case g.List != nil:
		all, err = s.fromList(g.List.Elements, g.List.ElementsYaml)
	case g.Git != nil:
		all, err = s.fromGit(*g.Git)
	case g.Matrix != nil:
		all, err = s.fromMatrix(g.Matrix.Generators)
	}
	if err != nil || g.Selector == nil {
		return all, err
	}
	selector, err := metav1.LabelSelectorAsSelector(g.Selector)
	return slices.DeleteFunc(all, func(one parameters) bool {
		set := labels.Set{}
		flatten("", one, func(key, value string) { set[key] = value })
		return err != nil || !selector.Matches(set)
	}), err
}

// flatten visits each scalar with the dotted path to it.
func flatten(key string, value any, visit func(key, value string)) {
	join := func(step string) string { return strings.TrimPrefix(key+"."+step, ".") }
	switch value := value.(type) {
	case map[string]any:
		for step, inner := range value {
			flatten(join(step), inner, visit)
		}
	case []any:
		for i, inner := range value {
			flatten(join(strconv.Itoa(i)), inner, visit)
		}
	default:
		visit(key, fmt.Sprint(value))
	}
}

// asParameters flattens an element unless Go templates read it.
func (s applicationSet) asParameters(element map[string]any) parameters {
	if s.Spec.GoTemplate {
		return merged(element, nil)
	}
	flat := parameters{}
	flatten("", element, func(key, value string) { flat[key] = value })
	return flat
}

func (s applicationSet) fromList(elements []map[string]any, elementsYAML string) (all []parameters, _ error) {
	for _, element := range elements {
		for _, key := range slices.Sorted(maps.Keys(element)) {
			if _, isText := element[key].(string); !isText && key != "values" && !s.Spec.GoTemplate {
				return nil, fmt.Errorf("without `goTemplate: true`, the `%s` of a list's element must be a string", key)
			}
		}
		all = append(all, s.asParameters(element))
	}
	more, err := fromYAML[[]parameters](elementsYAML)
	return append(all, more...), err
}

func (s applicationSet) fromMatrix(generators []map[string]any) (all []parameters, _ error) {
	if len(generators) != 2 {
		return nil, fmt.Errorf("a matrix needs exactly two generators, but this one has %d", len(generators))
	}
	firsts, err := s.parameters(generators[0])
	for _, first := range firsts {
		// The second generator may use the parameters of the first.
		second, err := s.renderAll(generators[1], first)
		var seconds []parameters
		if err == nil {
			seconds, err = s.parameters(second)
		}
		if err != nil {
			return nil, err
		}
		for _, other := range seconds {
			for _, key := range slices.Sorted(maps.Keys(other)) {
				if own, isInBoth := first[key]; isInBoth && !s.Spec.GoTemplate && fmt.Sprint(own) != fmt.Sprint(other[key]) {
					return nil, fmt.Errorf("the two generators of a matrix give `%s` different values", key)
				}
			}
			all = append(all, merged(other, first))
		}
	}
	return all, err
}

func (s applicationSet) fromGit(g gitGenerator) (all []parameters, _ error) {
	root, isThere := s.roots[g.RepoURL+" "+g.Revision]
	if !isThere {
		return nil, nil
	}
	err := walk(s.files, root, "", func(name string, isDir bool) (enter bool, _ error) {
		var elements []map[string]any
		switch isHidden := strings.HasPrefix(path.Base(name), "."); {
		case isDir && !isHidden && isPicked(g.Directories, name, isFolderMatch):
			elements = []map[string]any{nil}
		case !isDir && len(g.Directories) == 0 && isPicked(g.Files, name, isFileMatch):
			var err error
			if elements, err = s.elementsIn(path.Join(root, name)); err != nil {
				return false, fmt.Errorf("%s: %w", name, err)
			}
		}
		for _, element := range elements {
			one, err := s.withValues(s.withPath(s.asParameters(element), g.PathParamPrefix, name, isDir), g.Values)
			if err != nil {
				return false, err
			}
			all = append(all, one)
		}
		return mayLeadToMatch(g, name), nil
	})
	return all, err
}

func isPicked(patterns []gitPattern, name string, isMatch func(pattern, name string) bool) bool {
	has := func(excludes bool) bool {
		return slices.ContainsFunc(patterns, func(p gitPattern) bool { return p.Exclude == excludes && isMatch(p.Path, name) })
	}
	return has(false) && !has(true)
}

func isFolderMatch(pattern, name string) bool {
	// An invalid pattern matches nothing.
	isMatch, _ := path.Match(pattern, name)
	return isMatch
}

// isFileMatch matches as `git ls-files` does: `*` also matches slashes, and a folder matches everything in it.
func isFileMatch(pattern, name string) bool {
	pattern = path.Clean(pattern)
	return matches(pattern, name) || strings.HasPrefix(name, pattern+"/")
}

// mayLeadToMatch reports whether a folder can contain a match, to avoid walking the whole repository.
func mayLeadToMatch(g gitGenerator, folder string) bool {
	if len(g.Directories) > 0 && strings.HasPrefix(path.Base(folder), ".") {
		return false
	}
	return slices.ContainsFunc(slices.Concat(g.Directories, g.Files), func(p gitPattern) bool {
		fixed := path.Clean(p.Path) + "*"
		fixed = fixed[:strings.IndexAny(fixed, "*?[{")]
		return strings.HasPrefix(fixed, folder+"/") || strings.HasPrefix(folder, fixed)
	})
}

func (s applicationSet) elementsIn(file string) (elements []map[string]any, _ error) {
	content, err := s.files.Read(file)
	if err != nil {
		return nil, err
	}
	if one, err := fromYAML[map[string]any](string(content)); err == nil {
		return []map[string]any{one}, nil
	}
	err = yaml.Unmarshal(content, &elements)
	return elements, err
}

func (s applicationSet) withPath(one parameters, prefix, name string, isDir bool) parameters {
	folder, facts := name, map[string]any{}
	if !isDir {
		folder, facts["filename"], facts["filenameNormalized"] = path.Dir(name), path.Base(name), normalize(path.Base(name))
	}
	facts["basename"], facts["basenameNormalized"] = path.Base(folder), normalize(path.Base(folder))
	segments := strings.Split(folder, "/")
	if s.Spec.GoTemplate {
		if facts["path"], facts["segments"] = folder, segments; prefix != "" {
			one[prefix] = map[string]any{"path": facts}
		} else {
			one["path"] = facts
		}
		return one
	}
	key := strings.TrimPrefix(prefix+".path", ".")
	one[key] = folder
	flatten(key, facts, func(key, value string) { one[key] = value })
	for i, segment := range segments {
		one[fmt.Sprintf("%s[%d]", key, i)] = segment
	}
	return one
}

func (s applicationSet) withValues(one parameters, written map[string]string) (parameters, error) {
	values := map[string]any{}
	for key, text := range written {
		var err error
		if values[key], err = s.render(text, one); err != nil {
			return nil, err
		}
	}
	if len(values) > 0 {
		maps.Copy(one, s.asParameters(map[string]any{"values": values}))
	}
	return one, nil
}
