package workbench

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// policyParts are the lists of a policy that hold expressions, in the order in which they run.
var policyParts = []struct{ list, key, label string }{
	{"matchConditions", "expression", "match condition"},
	{"variables", "expression", "variable"},
	{"validations", "expression", "validation"},
	{"auditAnnotations", "valueExpression", "audit annotation"},
}

func listIn(value any, path ...any) []any {
	found, _ := fieldpath.Path(path).Get(value)
	items, _ := found.([]any)
	return items
}

func (w *Workbench) rulesOfPolicy(p policy, s sent) protocol.RuleSet {
	name := p.Meta("name")
	set := protocol.RuleSet{Title: name, IsPolicy: true, Cost: s.PolicyCosts[name]}
	for _, part := range policyParts {
		for i, item := range listIn(p.Value, "spec", part.list) {
			path := fieldpath.Path{"spec", part.list, i, part.key}
			rule := protocol.BenchRule{
				Place: placeOf(p.Object, path), Scope: scopeOfPolicy(name), Expression: fieldpath.Text(item, part.key), Message: messageOf(item),
				Label: part.label + " " + cmp.Or(fieldpath.Text(item, "name"), fieldpath.Text(item, "key"), strconv.Itoa(i+1)),
			}
			if at := slices.IndexFunc(s.Rules, func(o server.RuleOutcome) bool { return o.Policy == name && slices.Equal(o.Path, path) }); at >= 0 {
				summarize(&rule, s.Rules[at].Evaluations)
			} else if s.object != nil {
				rule.Result = protocol.NotRun
			}
			set.Rules = append(set.Rules, rule)
		}
	}
	if s.object != nil {
		set.Notes = slices.DeleteFunc([]string{whyNotRun(name, s), p.supposed}, func(note string) bool { return note == "" })
	}
	return set
}

const notMatched = "The policy doesn't apply to this request. Check its `matchConstraints`, and its binding's `matchResources` and `paramRef`."

// whyNotRun is empty when a server would run the policy's validations.
func whyNotRun(name string, s sent) string {
	_, hasRun := s.PolicyCosts[name]
	switch {
	case hasRun && s.PoliciesHeldBack:
		return "A server doesn't run policies on an invalid object. These results show what happens once that is fixed."
	case hasRun:
		return ""
	case slices.ContainsFunc(s.Rules, func(o server.RuleOutcome) bool { return o.Policy == name }):
		return "A match condition isn't true, so the rest didn't run."
	case !s.IsExplained:
		return s.whyUnexplained()
	}
	return notMatched
}
