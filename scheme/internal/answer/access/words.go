package access

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// grant is a Grant before it is put into words. Any part may be nil.
type grant struct {
	subject       *protocol.Subject
	binding, role *object
	rule          *rule
}

func (p *Policy) hide(text string) string { return secret.HideTexts(text, p.secrets) }

func (p *Policy) showObject(o *object) *protocol.PolicyObject {
	if o == nil {
		return nil
	}
	return &protocol.PolicyObject{Kind: o.Kind, Name: p.hide(o.Name), Namespace: p.hide(o.Namespace), Place: o.source.place(nil), IsDefault: o.original != nil}
}

func (p *Policy) show(g grant) protocol.Grant {
	shown := protocol.Grant{Binding: p.showObject(g.binding), Role: p.showObject(g.role)}
	if g.subject != nil {
		shown.Subject = &protocol.Subject{Kind: g.subject.Kind, Name: p.hide(g.subject.Name), Namespace: p.hide(g.subject.Namespace)}
	}
	if g.rule == nil {
		return shown
	}
	for _, role := range g.rule.path[1:] {
		shown.AggregatedFrom = append(shown.AggregatedFrom, *p.showObject(role))
	}
	copied := g.rule.PolicyRule
	var fields []string
	for i, list := range []*[]string{&copied.APIGroups, &copied.Resources, &copied.ResourceNames, &copied.NonResourceURLs, &copied.Verbs} {
		*list = slices.Clone(*list)
		scalars := make([]string, len(*list))
		for j, text := range *list {
			(*list)[j] = p.hide(text)
			scalars[j] = document.Scalar((*list)[j])
		}
		if len(scalars) > 0 {
			fields = append(fields, []string{"apiGroups", "resources", "resourceNames", "nonResourceURLs", "verbs"}[i]+": ["+strings.Join(scalars, ", ")+"]")
		}
	}
	shown.Rule, shown.RuleText = &copied, strings.Join(fields, ", ")
	shown.RulePlace = g.rule.path[len(g.rule.path)-1].rulesSource.place(fieldpath.Path{"rules", g.rule.index})
	return shown
}

// basis has the notes on one question, followed by those on the policy as a whole.
func (p *Policy) basis(warnings, notes []string) protocol.AccessBasis {
	notes = slices.Concat(notes, p.notes, []string{protocol.OnlyRBAC})
	for i, note := range notes {
		notes[i] = p.hide(note)
	}
	return protocol.AccessBasis{Warnings: warnings, Notes: notes, LeftOut: p.leftOut}
}

// doing describes a request, in words that can follow "may".
func (p *Policy) doing(request protocol.Access) string {
	text := request.Verb
	if text == "*" {
		text = "use every verb on"
	}
	if request.Path != "" {
		return text + " the URL `" + request.Path + "`"
	}
	if request.Resource == "*" && request.Subresource == "" {
		text += " every resource"
	} else {
		text += " `" + request.ResourceInRule() + "`"
	}
	if request.Group != "" {
		text += " of the group `" + request.Group + "`"
	}
	if request.Name != "" {
		text += " named `" + request.Name + "`"
	}
	if request.Namespace != "" {
		return text + " in the namespace `" + request.Namespace + "`"
	} else if entry := p.entryOf(request); entry == nil || entry.Namespaced {
		return text + " in all namespaces"
	}
	return text
}

// userTitle takes a user without a name for any member of the first group.
func userTitle(user protocol.User) string {
	if user.Name == "" {
		return "a member of `" + user.Groups[0] + "`"
	}
	return "`" + user.Name + "`"
}

func subjectTitle(subject protocol.Subject) string {
	return "the " + subject.Kind + " `" + subject.Label() + "`"
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
