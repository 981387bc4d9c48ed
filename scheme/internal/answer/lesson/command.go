package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// command is how one document of a script is sent.
type command struct {
	line, verb string
	isHelm     bool
	protocol.ApplyOptions
}

var (
	commandComment = regexp.MustCompile(`(?m)^\s*#+[ \t]*(?:\$[ \t]*)?(kubectl[ \t]+(\S+)(.*))`)
	verbs          = []string{"apply", "create", "edit", "patch"}
	// otherWrites would be mistaken for an apply if they were passed over as any other comment is.
	otherWrites = []string{"replace", "delete", "scale", "label", "annotate", "set", "rollout", "autoscale", "expose", "run", "taint"}
)

func commandOf(doc document.Document) (command, error) {
	if match := helmComment.FindSubmatch(doc.Text); match != nil {
		return helmCommand(strings.TrimSpace(string(match[1])))
	}
	c := command{line: "kubectl apply", verb: "apply"}
	for _, match := range commandComment.FindAllStringSubmatch(string(doc.Text), -1) {
		verb, rest := match[2], strings.TrimSpace(match[3])
		// A comment that goes on in words is a sentence about kubectl, and not a misspelt command.
		misspelt := (rest == "" || rest[0] == '-') && spelling.Nearest(verb, verbs) != ""
		if slices.Contains(verbs, verb) {
			c.line, c.verb = strings.TrimSpace(match[1]), verb
		} else if slices.Contains(otherWrites, verb) || verb[0] == '-' || misspelt {
			return c, fmt.Errorf("this example can't run `kubectl %s`, only %s", verb, spelling.Names(verbs, "and"))
		}
	}
	for _, word := range strings.Fields(strings.ReplaceAll(c.line, "--field-manager ", "--field-manager="))[2:] {
		switch manager, named := strings.CutPrefix(word, "--field-manager="); {
		case named:
			c.FieldManager = manager
		case word == "--server-side" && c.verb == "apply":
			c.ServerSide = true
		case word == "--force-conflicts" && c.verb == "apply":
			c.ForceConflicts = true
		case c.verb == "apply":
			return c, fmt.Errorf("this example doesn't know `%s`, only `kubectl apply --server-side --field-manager=NAME --force-conflicts`", word)
		// Other words name the object, as the document does too.
		case word[0] == '-':
			return c, fmt.Errorf("this example doesn't know `%s`, only `kubectl %s --field-manager=NAME`", word, c.verb)
		}
	}
	if c.ForceConflicts && !c.ServerSide {
		return c, errors.New("only a server-side apply can force conflicts")
	}
	return c, live.CheckOptions(c.ApplyOptions)
}

func (c command) set() *live.Set {
	set := live.NewSet(protocol.Live{Applies: true, ApplyOptions: c.ApplyOptions})
	if c.verb != "apply" && !c.isHelm {
		set.Verb, set.FieldManager = server.Write, cmp.Or(c.FieldManager, "kubectl-"+c.verb)
	}
	return set
}

// check refuses to create what exists, or to change what doesn't.
func (c command) check(object protocol.Object, exists bool) error {
	switch {
	case c.verb == "create" && exists:
		return fmt.Errorf("`kubectl create` fails, because the %s `%s` already exists", object.Kind, object.Name)
	case (c.verb == "edit" || c.verb == "patch") && !exists:
		return fmt.Errorf("`kubectl %s` fails, because there is no %s `%s` yet", c.verb, object.Kind, object.Name)
	}
	return nil
}
