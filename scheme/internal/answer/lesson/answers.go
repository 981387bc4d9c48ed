package lesson

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// straightQuotes undoes what a phone's keyboard does to quotes.
var straightQuotes = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'")

// bare is an answer without its quotes, and the punctuation at its ends.
func bare(text string) string {
	return strings.Trim(strings.NewReplacer(`"`, "", "'", "", "`", "").Replace(text), " ./:")
}

// items are those of a list, in any order and case.
func items(list string) []string {
	all := strings.Split(strings.NewReplacer(", and ", ",", " and ", ",").Replace(strings.ToLower(list)), ",")
	for i, item := range all {
		all[i] = bare(item)
	}
	slices.Sort(all)
	return all
}

// spells reports whether an answer in words says what a fact does. It may also give the fact's name, as in `replicas: 3`.
func (r run) spells(f protocol.Fact, answer string) bool {
	answers := []string{answer}
	if name, value, found := strings.Cut(strings.Replace(answer, "=", ": ", 1), ": "); found && strings.HasSuffix("."+f.Name, "."+bare(name)) {
		answers = append(answers, value)
	}
	// A path may come with its method or its server.
	if at := strings.Index(answer, "/api"); f.Name == "URL" && at > 0 {
		answers = append(answers, answer[at:])
	}
	// A kind's plural in a sentence has its capital. In lower case, that is the resource.
	if f.Name == "kind" && bare(answer) == f.Value+"s" {
		return true
	}
	return slices.ContainsFunc(append(r.otherSpellings(f), f.Value), func(spelling string) bool {
		return slices.ContainsFunc(answers, func(answer string) bool { return slices.Equal(items(spelling), items(answer)) })
	})
}

// otherSpellings are the longer names that Kubernetes has for a fact's value.
func (r run) otherSpellings(f protocol.Fact) []string {
	group := bare(r.value("group"))
	switch f.Name {
	case "group":
		return []string{protocol.GroupLabel(group)}
	case "version":
		return []string{group + "/" + f.Value}
	case "preferred version":
		label, _ := groupAndVersion(r.input)
		return []string{label + "/" + f.Value}
	case "kind":
		return []string{f.Value + "." + group, protocol.GVK{Group: group, Version: r.value("version"), Kind: f.Value}.String()}
	case "resource":
		return []string{strings.TrimSuffix(f.Value, "."+group) + "." + group}
	case setByServer:
		return []string{"metadata." + strings.ReplaceAll(f.Value, ", ", ", metadata.")}
	}
	return nil
}

// respellings are the forms in which an answer may go into an input, beginning with the one that was typed.
func respellings(input, answer string) []string {
	before, after, _ := strings.Cut(input, slot)
	// What the input has around the slot isn't needed twice: its key, and its quotes. Nor does a bare name take any.
	if key, value, found := strings.Cut(answer, ": "); found && strings.HasSuffix(strings.TrimRight(before, `"' `), key+":") {
		answer = strings.TrimSpace(value)
	}
	unquoted := strings.Trim(answer, `"'`)
	if strings.TrimSpace(input) == slot || strings.HasPrefix(after, `"`) || strings.HasPrefix(after, "'") {
		answer = unquoted
	}
	plain := strings.TrimSuffix(strings.TrimPrefix(unquoted, "kubectl get "), ".")
	return slices.Compact([]string{answer, plain, strings.ToLower(plain)})
}
