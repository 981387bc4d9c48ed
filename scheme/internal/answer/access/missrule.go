package access

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// ofRule compares a rule with the request, one field at a time. A rule that is about something else isn't near.
func (s search) ofRule(written protocol.PolicyRule) (differences []difference, isNear bool) {
	passes := func(take func(only *protocol.PolicyRule)) bool {
		only := everything()
		take(&only)
		return s.authorizer.RuleAllows(only, s.request)
	}
	if !passes(func(only *protocol.PolicyRule) {
		only.Resources, only.NonResourceURLs = written.Resources, written.NonResourceURLs
	}) {
		if differences = append(s.ofURLs(written), s.ofResources(written)...); differences == nil {
			return nil, false
		}
		if differences[0].reason == "unknown-resource" {
			written.APIGroups = []string{s.request.Group}
		}
	}
	if !passes(func(only *protocol.PolicyRule) { only.APIGroups = written.APIGroups }) {
		if slices.ContainsFunc(written.Resources, func(resource string) bool { return strings.HasPrefix(resource, "*") }) {
			return nil, false
		}
		differences = append(differences, differs("api-group", plain, "the rule is for %s, and the request for %s.", groupNames(written.APIGroups), groupNames([]string{s.request.Group}))...)
	}
	if !passes(func(only *protocol.PolicyRule) { only.ResourceNames = written.ResourceNames }) {
		differences = append(differences, s.ofNames(written.ResourceNames)...)
	}
	if !passes(func(only *protocol.PolicyRule) { only.Verbs = written.Verbs }) {
		differences = append(differences, differs("verb", plain, "the rule lacks the verb `%s`.", s.request.Verb)...)
	}
	return differences, true
}

func (s search) ofURLs(written protocol.PolicyRule) []difference {
	for _, url := range written.NonResourceURLs {
		if stem := strings.TrimRight(url, "/*"); s.request.Path != "" && stem != "" && strings.HasPrefix(s.request.Path+"/", stem+"/") {
			return differs("url", plain, "the rule has `%s`, and a URL must match exactly, or up to a final `*`.", url)
		}
	}
	return nil
}

func (s search) ofResources(written protocol.PolicyRule) []difference {
	wanted := s.request.ResourceInRule()
	for _, resource := range written.Resources {
		base, subresource, _ := strings.Cut(resource, "/")
		switch {
		case s.request.Path != "" || wanted == "*":
		case base == s.request.Resource && subresource == "*" && s.request.Subresource != "":
			return differs("subresource", plain, "the rule has `%s`, but `*` isn't a wildcard after a slash. It needs `%s`.", resource, wanted)
		case base == s.request.Resource:
			return differs("subresource", plain, "the rule has `%s`, and a subresource counts as a resource of its own. It needs `%s`.", resource, wanted)
		case subresource != s.request.Subresource:
		case s.request.Group == "" && slices.ContainsFunc(written.APIGroups, func(group string) bool { return base+"."+group == s.request.Resource }):
			return differs("unknown-resource", slight, "the rule is for `%s`, but kubectl doesn't find that in discovery, and so asks about the core group.", s.request.Resource)
		case slices.ContainsFunc(s.aliases, func(alias string) bool { return strings.EqualFold(alias, base) }) || isTypo(base, s.request.Resource):
			return differs("resource", plain, "the rule has `%s`, and the request is for `%s`. The two must match exactly.", resource, wanted)
		}
	}
	return nil
}

func (s search) ofNames(names []string) []difference {
	why := ""
	switch {
	case s.request.Name == "":
		why = ", and the request names no object"
	case slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "*") }):
		why = ", and `*` isn't a wildcard there"
	}
	return differs("resource-names", slight, "the rule's `resourceNames` limit it to %s%s.", spelling.Names(names, "and"), why)
}

func groupNames(groups []string) string {
	if len(groups) == 0 {
		return "no group"
	}
	names := make([]string, len(groups))
	for i, group := range groups {
		if names[i] = "the group `" + group + "`"; group == "" {
			names[i] = "the core group (`\"\"`)"
		}
	}
	return spelling.Join(names, "and")
}
