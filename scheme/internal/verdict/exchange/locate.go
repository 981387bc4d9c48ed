package exchange

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// respellings map paths in the internal types to paths in the versioned ones, where no
// general rule does. Each applies only if the object doesn't have the internal path.
var respellings = [][2]string{
	{"spec.validation", "spec.versions[0].schema"},
	{"spec.version", "spec.versions[0].name"},
	{"spec.subresources", "spec.versions[0].subresources"},
	{"spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns"},
	{"spec.selectableFields", "spec.versions[0].selectableFields"},
	{"spec.conversion.webhookClientConfig", "spec.conversion.webhook.clientConfig"},
	{"spec.conversion.conversionReviewVersions", "spec.conversion.webhook.conversionReviewVersions"},
	{"spec.clusterIPs[0]", "spec.clusterIP"},
	{"spec.clusterIPs", "spec.clusterIP"},
	{"metadata.taints", "spec.taints"},
	{"spec.devices", "spec.spec.devices"},
	{"spec.metrics[0].resource.target.averageUtilization", "spec.targetCPUUtilizationPercentage"},
	{"count", "deprecatedCount"},
	{"firstTimestamp", "deprecatedFirstTimestamp"},
	{"lastTimestamp", "deprecatedLastTimestamp"},
	{"source", "deprecatedSource"},
	{"involvedObject", "regarding"},
	{"reportingComponent", "reportingController"},
	{"message", "note"},
}

// Locate finds the path in the user's object for a field that the server names. Steps that the object lacks are kept
// at the end of the path. If the offending value is given, Locate narrows the path to the key or item that has it.
func (m Repair) Locate(field string, offending any) fieldpath.Path {
	// The validator of a PersistentVolumeClaim leaves out a level, also for a claim inside another object.
	field = strings.Replace(field, "resources[storage]", "resources.requests.storage", 1)
	object := m.Value
	path, complete := follow(object, fieldpath.Tokens(field))
	for _, pair := range respellings {
		rest, applies := strings.CutPrefix(field, pair[0])
		if complete || !applies || rest != "" && rest[0] != '.' && rest[0] != '[' {
			continue
		}
		_, hasInternal := follow(object, fieldpath.Tokens(pair[0]))
		if _, hasVersioned := follow(object, fieldpath.Tokens(pair[1])); hasVersioned && !hasInternal {
			return m.Locate(pair[1]+rest, offending)
		}
	}
	if value, _ := path.Get(object); fieldpath.IsEmpty(offending) || value == offending {
		return path
	}
	// Some validators name the wrong child, or only a parent.
	known := path
	for _, found := known.Get(object); !found; _, found = known.Get(object) {
		known = known.Parent()
	}
	parent, _ := known.Get(object)
	if holders := Holders(parent, offending); len(holders) > 0 && len(known) > 0 {
		return known.Child(holders[0]...)
	}
	return path
}

// follow walks the tokens as far as they exist in the object, allowing for levels that only the server's path or only the manifest has.
func follow(value any, tokens []string) (path fieldpath.Path, complete bool) {
	for len(tokens) > 0 {
		steps, used := match(value, tokens)
		if used == 0 {
			break
		}
		value, _ = steps.Get(value)
		path, tokens = append(path, steps...), tokens[used:]
	}
	for _, token := range tokens {
		if index, err := strconv.Atoi(fieldpath.Bare(token)); err == nil && token[0] == '[' {
			path = append(path, index)
		} else {
			path = append(path, fieldpath.Bare(token))
		}
	}
	return path, len(tokens) == 0
}

// match consumes some tokens, or none if they name nothing in value.
func match(value any, tokens []string) (steps fieldpath.Path, used int) {
	name := fieldpath.Bare(tokens[0])
	if list, isList := value.([]any); isList {
		index, err := strconv.Atoi(name)
		if err == nil && index >= 0 && index < len(list) {
			return fieldpath.Path{index}, 1
		}
		// Some errors leave out the index, which is unambiguous if the list has one item.
		if err != nil && len(list) == 1 {
			if inner, used := match(list[0], tokens); used > 0 {
				return fieldpath.Path{0}.Child(inner...), used
			}
		}
		return nil, 0
	}
	fields, _ := value.(map[string]any)
	// A key may itself contain dots.
	for used = len(tokens); used > 0; used-- {
		key := strings.Join(append([]string{name}, tokens[1:used]...), ".")
		if _, found := fields[key]; found {
			return fieldpath.Path{key}, used
		}
	}
	for key := range fields {
		if strings.EqualFold(key, name) || strings.EqualFold(key, name+"s") && len(tokens) > 1 {
			return fieldpath.Path{key}, 1
		}
	}
	for _, wrapper := range []string{"metadata", "exactly"} {
		inner, _ := fields[wrapper].(map[string]any)
		if _, found := inner[name]; found && (wrapper != "metadata" || slices.Contains([]string{"labels", "annotations"}, name)) {
			return fieldpath.Path{wrapper, name}, 1
		}
	}
	return nil, 0
}

// Holders finds the keys and scalars inside a value that equal wanted, the shallowest first.
func Holders(within, wanted any) (found []fieldpath.Path) {
	fieldpath.Walk(within, func(path fieldpath.Path, value any) bool {
		if wanted != nil && len(path) > 0 && (value == wanted || path[len(path)-1] == wanted) {
			found = append(found, path)
		}
		return true
	})
	slices.SortStableFunc(found, func(a, b fieldpath.Path) int { return len(a) - len(b) })
	return found
}
