package origin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/workspace/kustomization"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

var plainName = spelling.Pattern(`^[a-z0-9.-]*$`)

// inSettings finds the generator, replacement or other setting of a kustomization that gave a field which neither the base nor a patch has.
func inSettings(lineage *kustomization.Lineage, m mark) (at sourcefile.Place, found bool) {
	node := inGenerators(lineage, m)
	if !node.Exists() {
		node = inReplacements(lineage, m)
	}
	if !node.Exists() {
		node = inTransformers(lineage, m)
	}
	switch {
	case !node.Exists():
		return at, false
	case m.onKey:
		return node.KeyPlace(), true
	}
	return node.Place(), true
}

// inGenerators finds the literal, file or option that gives a key, in the outermost generator that has it.
func inGenerators(lineage *kustomization.Lineage, m mark) sourcefile.Node {
	key := m.path.Key()
	for _, generator := range slices.Backward(lineage.Generators) {
		node := generator.Find(func(path fieldpath.Path, value any) bool {
			text, _ := value.(string)
			isSource := path.Key() == "literals" || path.Key() == "files"
			return key != "name" && path.Key() == key || isSource && (text == key || strings.HasPrefix(text, key+"=") || strings.HasSuffix(text, "/"+key))
		})
		if node.Exists() {
			return node
		}
	}
	if len(lineage.Generators) > 0 && m.path[0] != "metadata" {
		return lineage.Generators[len(lineage.Generators)-1]
	}
	return sourcefile.Node{}
}

func inReplacements(lineage *kustomization.Lineage, m mark) sourcefile.Node {
	isTarget := func(written sourcefile.Node) bool {
		return strings.HasPrefix(written.Text(), fmt.Sprint(m.path[0])) && strings.HasSuffix(strings.TrimSuffix(written.Text(), "]"), fmt.Sprint(m.path[len(m.path)-1]))
	}
	for _, k := range slices.Backward(lineage.Chain) {
		for _, replacement := range slices.Backward(k.Replacements()) {
			for _, target := range replacement.All("targets") {
				if paths := target.All("fieldPaths"); lineage.IsSelectedBy(target.Get("select")) && slices.ContainsFunc(paths, isTarget) {
					return paths[slices.IndexFunc(paths, isTarget)]
				}
			}
		}
	}
	return sourcefile.Node{}
}

func inTransformers(lineage *kustomization.Lineage, m mark) sourcefile.Node {
	type test = func(path fieldpath.Path, setting any) bool
	value := fmt.Sprint(m.value)
	onText := func(holds func(setting string) bool) test {
		return func(_ fieldpath.Path, setting any) bool {
			text, _ := setting.(string)
			return text != "" && holds(text)
		}
	}
	isPart := onText(func(setting string) bool { return strings.Contains(value, setting) })
	var fields string
	var tests []test
	switch key, isName := m.path.Key(), m.path.String() == "metadata.name"; {
	case isName && !plainName().MatchString(lineage.BaseName()):
	case isName:
		fields, tests = "namePrefix nameSuffix", []test{onText(func(affix string) bool { return !plainName().MatchString(affix) }), isPart}
	case key == "namespace":
		fields, tests = "namespace", []test{isPart}
	case key == "replicas":
		fields, tests = "replicas", []test{func(_ fieldpath.Path, setting any) bool { return isScalar(setting) && setting == m.value }}
	case key == "image":
		fields, tests = "images", []test{onText(func(setting string) bool { return strings.HasSuffix(value, setting) }), isPart}
	default:
		fields, tests = "labels commonLabels commonAnnotations generatorOptions", []test{func(path fieldpath.Path, setting any) bool { return path.Key() == key && isScalar(setting) }}
	}
	for _, holds := range tests {
		for _, k := range slices.Backward(lineage.Chain) {
			for field := range strings.FieldsSeq(fields) {
				if node := k.Root.Get(field).Find(holds); node.Exists() {
					return node
				}
			}
		}
	}
	return sourcefile.Node{}
}
