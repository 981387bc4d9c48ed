package apicall

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/shell"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// command is a command line in the making.
type command []string

func (c *command) flag(name, value string) {
	if value != "" {
		*c = append(*c, "--"+name+"="+shell.Quote(value))
	}
}

func (c command) String() string { return "kubectl " + strings.Join(c, " ") }

// target is joined by a slash, so that a name can't be taken for a flag.
func (k *call) target() string {
	target := k.resource.Resource
	if k.resource.Group != "" {
		target += "." + k.resource.Version + "." + k.resource.Group
	}
	return shell.Quote(strings.TrimSuffix(target+"/"+k.Name, "/"))
}

func (k *call) kubectl(request protocol.Request) string {
	switch {
	case k.streams():
		return k.streamCommand().String()
	case k.Verb == "patch" && k.Subresource == "proxy":
		k.notes = append(k.notes, "kubectl has no command that sends a PATCH through a proxy.")
		return ""
	case k.Verb == "update":
		fetch := command{"get", k.target()}
		fetch.flag("namespace", k.Namespace)
		fetch.flag("subresource", k.readFrom())
		return fetch.String() + " --output=json > object.json  # then edit it\n" + k.send(request).String()
	}
	return k.send(request).String()
}

// send uses --raw where no ordinary command sends this very request.
func (k *call) send(request protocol.Request) command {
	words := command{map[string]string{"GET": "get", "POST": "create", "PUT": "replace", "PATCH": "patch", "DELETE": "delete"}[request.Method]}
	if k.is("create", "update") {
		words.flag("filename", "object.json")
	}
	ordinary := k.Subresource == "" || k.is("get") && k.Path == "" && slices.Contains([]string{"status", "scale"}, k.Subresource)
	if !k.is("patch") && (!ordinary || len(k.extra) > 0 || k.is("deletecollection")) {
		words.flag("raw", strings.TrimSuffix(request.Path+"?"+request.Query, "?"))
		return words
	}
	if !k.is("create", "update") {
		words = append(words, k.target())
	}
	if words.flag("namespace", k.Namespace); k.resource.Namespaced && k.Namespace == "" {
		words = append(words, "--all-namespaces")
	}
	words.flag("subresource", k.Subresource)
	words.flag("selector", k.LabelSelector)
	words.flag("field-selector", k.FieldSelector)
	words.flag("chunk-size", k.Limit)
	switch k.Verb {
	case "watch":
		words = append(words, "--watch")
	case "patch":
		words.flag("type", "merge")
		words.flag("patch", k.patch())
		words.flag("field-manager", k.extra.Get("fieldManager"))
		words.flag("request-timeout", k.extra.Get("timeout"))
		if left := slices.DeleteFunc(slices.Sorted(maps.Keys(k.extra)), func(name string) bool { return name == "fieldManager" || name == "timeout" }); len(left) > 0 {
			k.notes = append(k.notes, "`kubectl patch` has no flag for "+spelling.Names(left, "or")+".")
		}
	}
	if k.DryRun {
		words.flag("dry-run", "server")
	}
	return words
}

func (k *call) streamCommand() command {
	words := command{strings.Replace(k.Subresource, "portforward", "port-forward", 1), k.target()}
	words.flag("namespace", k.Namespace)
	if k.Subresource == "portforward" {
		return append(words, shell.Quote(":"+cmp.Or(k.extra.Get("ports"), "8080")))
	}
	words.flag("container", k.extra.Get("container"))
	words.flag("stdin", k.extra.Get("stdin"))
	words.flag("tty", k.extra.Get("tty"))
	if k.Subresource == "attach" {
		return words
	}
	if words = append(words, "--"); !k.extra.Has("command") {
		return append(words, "date")
	}
	for _, word := range k.extra["command"] {
		words = append(words, shell.Quote(word))
	}
	return words
}
