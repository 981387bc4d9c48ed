package source

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// tableStart matches the header of `kubectl api-resources`, or a first row without it, after any prompt line.
var tableStart = regexp.MustCompile(`^(.*api-resources.*\n\s*)?(NAME\s+SHORTNAMES\s|[a-z0-9.-]+ +(\S+ +)?\S*v\d\S* +(true|false) +[A-Z])`)

var colourCode = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// tidy undoes what terminals and chat programs do to a table.
func tidy(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\t", " ").Replace(colourCode.ReplaceAllString(text, ""))
}

func isTable(text []byte) bool {
	return tableStart.MatchString(tidy(string(text[:min(len(text), 1024)])))
}

// readTable reads rows by their words, not their columns, so that pasted text survives lost spacing.
func (s *Source) readTable(name, text string, firstLine int) error {
	var all metav1.APIResourceList
	for i, line := range strings.Split(tidy(text), "\n") {
		words := strings.Fields(line)
		scope := slices.IndexFunc(words, func(word string) bool { return word == "true" || word == "false" })
		switch {
		case slices.Contains(words, "APIGROUP"):
			return fmt.Errorf("%s:%d: this kubectl is too old to print versions; use 1.20 or later", name, firstLine+i)
		case stderrLine.MatchString(line):
			s.noteStderrLine(name, []byte(line))
			continue
		case len(words) == 0 || words[0] == "NAME" || i == 0 && scope < 0:
			continue
		case scope < 2 || scope > 3 || scope+1 >= len(words):
			return fmt.Errorf("%s:%d: a row needs a name, an apiVersion, true or false, and a kind", name, firstLine+i)
		}
		version, err := schema.ParseGroupVersion(words[scope-1])
		if err != nil {
			return fmt.Errorf("%s:%d: %w", name, firstLine+i, err)
		}
		resource := metav1.APIResource{Name: words[0], Group: version.Group, Version: version.Version, Namespaced: words[scope] == "true", Kind: words[scope+1]}
		// The table has no singular names. Guess one, since a singular name takes precedence over another resource's short name.
		if resource.SingularName = strings.ToLower(resource.Kind); scope == 3 {
			resource.ShortNames = strings.Split(words[1], ",")
		}
		resource.Verbs, resource.Categories = wideColumns(strings.Join(words[scope+2:], " "))
		all.APIResources = append(all.APIResources, resource)
	}
	if err := s.Discovery.readResourceList(all); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if s.extract != nil {
		all.Kind = "APIResourceList"
		return json.NewEncoder(s.extract).Encode(all)
	}
	return nil
}

// wideColumns reads verbs, which an older kubectl prints as [a b] and a newer as a,b, then categories.
func wideColumns(text string) (verbs, categories []string) {
	separator := " "
	if strings.HasPrefix(text, "[") {
		separator = "]"
	}
	first, second, _ := strings.Cut(text, separator)
	split := func(list string) []string {
		return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune("[], ", r) })
	}
	return split(first), split(second)
}
