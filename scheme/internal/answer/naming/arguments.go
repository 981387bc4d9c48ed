package naming

import (
	"errors"
	"slices"
	"strings"
)

// arguments are those of `kubectl get`.
type arguments struct {
	types, names []string
	// named is set for the form type/name.
	named         bool
	namespace     string
	allNamespaces bool
}

var flagsWithValue = strings.Fields(`n namespace o output l selector L label-columns context field-selector sort-by kubeconfig cluster user
	s server v as as-group token chunk-size request-timeout subresource template cache-dir`)

// splitArguments separates types from the names of objects, and from flags.
func splitArguments(query string) (a arguments, err error) {
	words := a.takeFlags(strings.Fields(query))
	if at := slices.Index(words, "get"); at >= 0 && at <= 1 && len(words) > at+1 {
		words = words[at+1:]
	}
	words = strings.Fields(strings.ReplaceAll(strings.Join(words, " "), ", ", ","))
	if len(words) == 0 {
		return a, errors.New("you must specify the type of resource to get")
	}
	if a.named = slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, "/") }); !a.named {
		a.types, a.names = strings.Split(words[0], ","), words[1:]
		return a, nil
	}
	for _, word := range words {
		kind, name, _ := strings.Cut(word, "/")
		if kind == "" || name == "" || strings.Contains(name, "/") || strings.Contains(kind, ",") {
			return arguments{}, errors.New("arguments in resource/name form must each have a single resource and name")
		}
		a.types, a.names = append(a.types, kind), append(a.names, name)
	}
	return a, nil
}

// takeFlags returns the words that aren't flags or their values.
func (a *arguments) takeFlags(all []string) (words []string) {
	for i := 0; i < len(all); i++ {
		if !strings.HasPrefix(all[i], "-") {
			words = append(words, all[i])
			continue
		}
		name, value, given := strings.Cut(strings.TrimLeft(all[i], "-"), "=")
		// Short flags run together, up to the first that takes a value.
		for short := !strings.HasPrefix(all[i], "--"); short && len(name) > 1; {
			if slices.Contains(flagsWithValue, name[:1]) {
				name, value, given = name[:1], name[1:], true
			} else {
				a.allNamespaces, name = a.allNamespaces || name[0] == 'A', name[1:]
			}
		}
		if !given && slices.Contains(flagsWithValue, name) && i+1 < len(all) {
			i++
			value = all[i]
		}
		switch name {
		case "n", "namespace":
			a.namespace = strings.Trim(value, `"'`)
		case "A", "all-namespaces":
			a.allNamespaces = value != "false"
		}
	}
	return words
}
