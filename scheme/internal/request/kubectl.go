package request

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/protocol"
)

var needsNoQuotes = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// shellQuote makes a text one word of a POSIX shell.
func shellQuote(word string) string {
	if needsNoQuotes.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// kubectl uses --raw where no ordinary command sends this very request.
func (k *call) kubectl(request protocol.Request) string {
	target := k.resource.Resource
	if k.resource.Group != "" {
		target += "." + k.resource.Version + "." + k.resource.Group
	}
	// Joined by a slash, a name can't be taken for a flag.
	target = shellQuote(strings.TrimSuffix(target+"/"+k.Name, "/"))
	command := map[string]string{"GET": "get", "POST": "create", "PUT": "replace", "PATCH": "patch", "DELETE": "delete"}[request.Method]
	words := []string{"kubectl", command}
	flag := func(name, value string) {
		if value != "" {
			words = append(words, "--"+name+"="+shellQuote(value))
		}
	}
	if request.Method == "POST" || request.Method == "PUT" {
		flag("filename", "object.json")
	}
	plainSubresource := k.Subresource == "" || k.is("patch") || k.is("get", "update") && slices.Contains([]string{"status", "scale", "resize"}, k.Subresource)
	if k.is("deletecollection") || !plainSubresource {
		query := request.Query
		if k.DryRun && request.Method == "DELETE" {
			query = strings.TrimPrefix(query+"&dryRun=All", "&")
		}
		flag("raw", strings.TrimSuffix(request.Path+"?"+query, "?"))
		return strings.Join(words, " ")
	}
	if !k.is("create", "update") {
		words = append(words, target)
	}
	if flag("namespace", k.Namespace); k.resource.Namespaced && k.Namespace == "" {
		words = append(words, "--all-namespaces")
	}
	flag("subresource", k.Subresource)
	flag("selector", k.LabelSelector)
	flag("field-selector", k.FieldSelector)
	flag("chunk-size", k.Limit)
	switch k.Verb {
	case "watch":
		words = append(words, "--watch")
	case "patch":
		flag("type", "merge")
		flag("patch", examplePatch)
	}
	if k.DryRun {
		flag("dry-run", "server")
	}
	return strings.Join(words, " ")
}
