package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/access"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
)

// canIOf reads the comment of a script that asks about access.
func canIOf(input string) (q protocol.CanI, _ error) {
	match := regexp.MustCompile(`(?m)^\s*#+[ \t]*(?:\$[ \t]*)?kubectl[ \t]+auth[ \t]+can-i\b(.*)`).FindStringSubmatch(input)
	if match == nil {
		return q, errors.New("a comment must ask the question, as in `# kubectl auth can-i get pods --as intern`")
	}
	q.Typed = &protocol.Typed{Namespace: "default"}
	var arguments []string
	var inAll bool
	words := strings.Fields(strings.NewReplacer("'", "", `"`, "").Replace(match[1]))
	for i := 0; i < len(words); i++ {
		flag, value, hasValue := strings.Cut(words[i], "=")
		var target *string
		switch flag {
		case "-A", "--all-namespaces":
			inAll = true
		case "-n", "--namespace":
			target = &q.Typed.Namespace
		case "--subresource":
			target = &q.Typed.Subresource
		case "--as":
			target = &q.User.Name
		case "--as-group":
			q.User.Groups = append(q.User.Groups, "")
			target = &q.User.Groups[len(q.User.Groups)-1]
		default:
			if arguments = append(arguments, words[i]); strings.HasPrefix(flag, "-") {
				return q, fmt.Errorf("this example doesn't know `%s`, only `kubectl auth can-i VERB TYPE --as USER --as-group GROUP -n NAMESPACE -A --subresource NAME`", flag)
			}
		}
		if target == nil {
			continue
		}
		if !hasValue {
			if i++; i == len(words) {
				return q, fmt.Errorf("`%s` needs a value", flag)
			}
			value = words[i]
		}
		*target = value
	}
	if len(arguments) != 2 || q.User.Name == "" {
		return q, errors.New("the question needs a verb, a resource or URL, and a user, as in `kubectl auth can-i get pods --as intern`")
	}
	if q.Typed.Verb, q.Typed.Target = arguments[0], arguments[1]; inAll {
		q.Typed.Namespace = ""
	}
	return q, nil
}

// access applies some roles and bindings to a new cluster, and asks the question in their comment.
func (b Toolbox) access(input string) (steps, error) {
	question, err := canIOf(input)
	if err != nil {
		return nil, err
	}
	var documents []access.Document
	text, _ := document.Decode([]byte(input))
	for doc := range document.NewFile(text, b.MaxDocumentBytes).Documents() {
		documents = append(documents, access.Document{Document: doc})
	}
	policy, err := access.Read(b.Checker, nil, documents)
	if err != nil {
		return nil, err
	}
	decision, err := policy.CanI(question)
	if err != nil {
		return nil, err
	}
	if len(decision.LeftOut) > 0 {
		return nil, fmt.Errorf("line %d: %s", decision.LeftOut[0].Line, decision.LeftOut[0].Text())
	}
	asked := protocol.Step{Title: "What is asked", Facts: requestFacts(decision.Request)}
	if len(decision.Warnings) > 0 {
		asked.Text = "kubectl warns: " + strings.Join(decision.Warnings, "; ") + "."
	}
	return steps{
		{Title: "Who asks", Facts: []protocol.Fact{fact("user", decision.User.Name), fact("groups", listed(decision.User.Groups))}},
		asked,
		explainDecision(decision),
	}, nil
}

func requestFacts(request protocol.Access) []protocol.Fact {
	facts := []protocol.Fact{fact("verb", request.Verb)}
	if request.Path != "" {
		return append(facts, fact("URL", request.Path))
	}
	facts = append(facts, groupFact(request.Group), fact("resource", request.ResourceInRule()))
	if request.Name != "" {
		facts = append(facts, fact("name", request.Name))
	}
	return append(facts, fact("namespace", cmp.Or(request.Namespace, "all")))
}

func explainDecision(decision protocol.Decision) protocol.Step {
	step := protocol.Step{Title: "Look for a rule", Func: "rbac.RBACAuthorizer.Authorize", Facts: []protocol.Fact{{Name: "answer", Value: "yes", Note: decision.Summary}}}
	outcome, grant := protocol.Node{Label: "yes", State: protocol.NodeChosen}, protocol.Grant{}
	if !decision.Allowed {
		miss := decision.Misses[0]
		step.Facts[0].Value, outcome, grant = "no", protocol.Node{Label: "no", Note: listed(miss.Reasons), State: protocol.NodeFailed}, miss.Grant
		step.Facts = append(step.Facts, protocol.Fact{Name: "nearest miss", Value: listed(miss.Reasons), Note: miss.Message})
	} else if len(decision.Grants) > 0 {
		grant = decision.Grants[0]
	}
	var graph protocol.Graph
	at := graph.Add(protocol.Node{Caption: "user", Label: decision.User.Name})
	add := func(name string, object *protocol.PolicyObject) {
		if object != nil {
			at = graph.Add(protocol.Node{Caption: object.Kind, Label: object.Label()}, at)
			step.Facts = append(step.Facts, fact(name, object.Label()))
		}
	}
	add("binding", grant.Binding)
	add("role", grant.Role)
	for _, source := range grant.AggregatedFrom {
		add("aggregated from", &source)
	}
	if grant.Rule != nil {
		step.Facts = append(step.Facts, fact("rule", grant.RuleText))
	}
	graph.Add(outcome, at)
	step.Diagram = &graph
	return step
}
