package apicall

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/shell"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// command is a command line that is being built.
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

// kubectl is the command that sends the request. Where none does it is empty, and a note says why.
func (k *call) kubectl(request protocol.Request) string {
	var line string
	var err error
	switch {
	case k.streams():
		line, err = k.streamCommand()
	case k.is("patch"):
		line, err = k.patchCommand()
	case k.is("update"):
		fetch := command{"get", k.target()}
		fetch.flag("namespace", k.Namespace)
		fetch.flag("subresource", k.readFrom())
		line = fetch.String() + " --output=json > object.json  # then edit it\n" + k.send(request).String()
	default:
		line = k.send(request).String()
	}
	if err != nil {
		k.note("No kubectl command sends this request: %v.", err)
	}
	return line
}

// orphaning are the kinds whose dependents a plain DELETE keeps, and `kubectl delete` doesn't.
var orphaning = []protocol.GVK{{Version: "v1", Kind: "ReplicationController"}, {Group: "batch", Version: "v1", Kind: "Job"}, {Group: "batch", Version: "v1beta1", Kind: "CronJob"}}

// needsRaw reports whether the ordinary command would send another request. `kubectl get --watch`, for one, begins with a list.
func (k *call) needsRaw() bool {
	ordinary := k.Subresource == "" || k.is("get") && k.Path == "" && slices.Contains([]string{"status", "scale"}, k.Subresource)
	return !ordinary || len(k.extra) > 0 || k.is("watch", "deletecollection") || k.is("delete") && slices.Contains(orphaning, k.GVK)
}

func (k *call) send(request protocol.Request) command {
	words := command{map[string]string{"GET": "get", "POST": "create", "PUT": "replace", "DELETE": "delete"}[request.Method]}
	if k.is("create", "update") {
		words.flag("filename", "object.json")
	}
	if k.needsRaw() {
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
	switch k.Verb {
	case "list":
		// Without this flag, kubectl sets a limit of its own.
		if words.flag("chunk-size", strconv.FormatInt(k.limit, 10)); k.limit > 0 {
			k.note("kubectl goes on to ask for the remaining pages.")
		}
	case "create", "update":
		k.noteAdded("fieldManager=kubectl-"+words[0], "fieldValidation=Strict")
	case "delete":
		k.noteAdded("propagationPolicy=Background")
	}
	if k.DryRun {
		words.flag("dry-run", "server")
	}
	return words
}

func (k *call) noteAdded(parameters ...string) {
	if len(parameters) > 0 {
		k.note("kubectl also sends %s.", spelling.Names(parameters, "and"))
	}
}

// checkFlags names the parameters that a command has no flag for. Each known one comes with a test of its values.
func (k *call) checkFlags(name string, known map[string]func(values []string) bool) error {
	var left []string
	for _, parameter := range slices.Sorted(maps.Keys(k.extra)) {
		if takes := known[parameter]; takes == nil || !takes(k.extra[parameter]) {
			left = append(left, parameter+"="+strings.Join(k.extra[parameter], "&"+parameter+"="))
		}
	}
	if len(left) > 0 {
		return fmt.Errorf("`kubectl %s` has no flag for %s", name, spelling.Names(left, "or"))
	}
	return nil
}

func isOneText(values []string) bool { return len(values) == 1 && values[0] != "" }

func isOneDuration(values []string) bool {
	duration, err := time.ParseDuration(values[0])
	return len(values) == 1 && err == nil && duration > 0
}

// patchCommand has no --raw to fall back on.
func (k *call) patchCommand() (string, error) {
	switch {
	case k.connects() || k.Path != "" || k.Subresource != "" && !slices.Contains(k.servedVerbs(), "get"):
		return "", errors.New("`kubectl patch` has no `--raw`, and patches only what it can first read as an object")
	case k.extra.Has("force"):
		return "", errors.New("only a server-side apply has `force`, and `kubectl apply --server-side` needs a whole manifest")
	}
	if err := k.checkFlags("patch", map[string]func([]string) bool{"fieldManager": isOneText, "timeout": isOneDuration}); err != nil {
		return "", err
	}
	words := command{"patch", k.target()}
	words.flag("namespace", k.Namespace)
	words.flag("subresource", k.Subresource)
	words.flag("type", "merge")
	words.flag("patch", k.patch())
	words.flag("field-manager", k.extra.Get("fieldManager"))
	words.flag("request-timeout", k.extra.Get("timeout"))
	if k.DryRun {
		words.flag("dry-run", "server")
	}
	if !k.extra.Has("fieldManager") {
		k.noteAdded("fieldManager=kubectl-patch")
	}
	return words.String(), nil
}
