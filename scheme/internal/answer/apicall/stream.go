package apicall

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/shell"
)

// streams reports whether the call upgrades its connection to a stream both ways.
func (k *call) streams() bool {
	return k.GVK == protocol.GVK{Version: "v1", Kind: "Pod"} && slices.Contains([]string{"exec", "attach", "portforward"}, k.Subresource)
}

// connects reports whether the server passes the request on, and so has no dry run of it.
func (k *call) connects() bool { return k.streams() || k.GVK.Group == "" && k.Subresource == "proxy" }

// isOn reads a boolean parameter as the server does.
func isOn(values []string) bool {
	return len(values) > 0 && values[0] != "0" && !strings.EqualFold(values[0], "false")
}

// completeStream fills in example values for the parameters that a stream requires, so that the URL shows them too.
func (k *call) completeStream() {
	fillIn := func(name, value string) {
		k.extra.Set(name, value)
		k.note("`%s` needs `%s` among the other parameters, so `%s=%s` is used as an example.", k.Subresource, name, name, value)
	}
	if k.Subresource == "portforward" {
		if !k.extra.Has("ports") {
			fillIn("ports", "8080")
		}
		return
	}
	if k.Subresource == "exec" && !k.extra.Has("command") {
		fillIn("command", "date")
	}
	if !k.extra.Has("stdin") && !k.extra.Has("stdout") && !k.extra.Has("stderr") {
		fillIn("stdout", "true")
	}
}

func (k *call) streamCommand() (string, error) {
	name := strings.Replace(k.Subresource, "portforward", "port-forward", 1)
	switch {
	case k.DryRun || k.extra.Has("dryRun"):
		return "", fmt.Errorf("`kubectl %s` has no dry run, and would carry out the request", name)
	case !k.is("get", "create") || k.Path != "":
		return "", fmt.Errorf("`kubectl %s` sends only a GET or a POST, to the subresource itself", name)
	}
	words := command{name, k.target()}
	words.flag("namespace", k.Namespace)
	complete, protocolSwitch := k.addStreams, "KUBECTL_REMOTE_COMMAND_WEBSOCKETS"
	if k.Subresource == "portforward" {
		complete, protocolSwitch = k.addPorts, "KUBECTL_PORT_FORWARD_WEBSOCKETS"
	}
	if err := complete(&words); err != nil {
		return "", err
	}
	// kubectl opens a WebSocket with a GET, and the older SPDY with a POST.
	if k.is("create") {
		return protocolSwitch + "=false " + words.String(), nil
	}
	return words.String(), nil
}

func (k *call) addPorts(words *command) error {
	ports := strings.Split(strings.Join(k.extra["ports"], ","), ",")
	arePorts := func([]string) bool {
		return !slices.ContainsFunc(ports, func(port string) bool {
			number, err := strconv.ParseUint(port, 10, 16)
			return err != nil || number == 0
		})
	}
	if err := k.checkFlags("port-forward", map[string]func([]string) bool{"ports": arePorts}); err != nil {
		return err
	}
	for _, port := range ports {
		*words = append(*words, ":"+port)
	}
	k.note("kubectl sends `ports` inside the stream, and not in the URL.")
	return nil
}

func (k *call) addStreams(words *command) error {
	stdin, tty := isOn(k.extra["stdin"]), isOn(k.extra["tty"])
	if tty && !stdin {
		return errors.New("kubectl asks for `tty` only together with `stdin`")
	}
	// kubectl always asks for the output, and for the errors apart from it unless there is a terminal.
	anything := func([]string) bool { return true }
	known := map[string]func([]string) bool{
		"container": isOneText, "stdin": anything, "tty": anything, "stdout": isOn, "stderr": func(values []string) bool { return isOn(values) != tty },
	}
	if k.Subresource == "exec" {
		known["command"] = anything
	}
	if err := k.checkFlags(k.Subresource, known); err != nil {
		return err
	}
	words.flag("container", k.extra.Get("container"))
	if stdin {
		*words = append(*words, "--stdin")
	}
	if tty {
		*words = append(*words, "--tty")
	}
	if k.Subresource == "exec" {
		*words = append(*words, "--")
	} else {
		k.note("`kubectl attach` takes `tty` from the container's spec.")
	}
	for _, word := range k.extra["command"] {
		*words = append(*words, shell.Quote(word))
	}
	k.noteAdded(slices.DeleteFunc([]string{"container=NAME", "stdout=true", "stderr=true"}, func(added string) bool {
		name, _, _ := strings.Cut(added, "=")
		return k.extra.Has(name) || name == "stderr" && tty
	})...)
	return nil
}
