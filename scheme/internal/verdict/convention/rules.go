package convention

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/verdict/celrule"
)

func (r *review) checkRules(v version) {
	for f := range v.root.all {
		if v.Served {
			r.checkRulesAt(f)
		} else if len(f.Rules) > 0 {
			r.noteValue(diag.UselessRule, v.path.Child("served"), "this version has CEL rules, which never run while it isn't served")
			return
		}
	}
}

func (r *review) checkRulesAt(f *field) {
	for i, rule := range f.Rules {
		at := f.path.Child("x-kubernetes-validations", i, "rule")
		switch {
		case f.isNeverThere():
			r.noteValue(diag.UselessRule, at, "this rule never runs, because a list or map above it is limited to 0 items")
		case celrule.IsAboutUpdates(rule) && f.isListKey():
			r.noteValue(diag.UselessRule, at, "the server uses this field as a key to match the list's old and new items, so `self` and `oldSelf` never differ here; "+
				"an item with another key counts as new")
		case r.alwaysHolds(f, rule):
			r.noteValue(diag.UselessRule, at, "this rule is true for every value that the rest of the schema accepts")
		case celrule.IsAboutUpdates(rule) && f.canBeRemoved():
			r.noteValue(diag.AvoidableRule, at, "this rule doesn't run when `"+f.name+"` is added or removed, so a user can bypass it with two updates; "+
				"make the field required, or give its parent a rule that compares `has(oldSelf."+r.escaped(f.name)+")` with `has(self."+r.escaped(f.name)+")`")
		}
	}
}

func (r *review) escaped(name string) string {
	if r.rules != nil {
		if escaped, isReadable := r.rules.Escape(name); isReadable {
			return escaped
		}
	}
	return name
}

func (f *field) isNeverThere() bool {
	isZero := func(limit *float64) bool { return limit != nil && *limit == 0 }
	return f.parent != nil && (isZero(f.parent.MaxItems) || isZero(f.parent.MaxProperties) || f.parent.isNeverThere())
}

// canBeRemoved reports whether an update can remove the field. It is false if an ancestor has a rule that probably prevents that.
func (f *field) canBeRemoved() bool {
	if f.name == "" || f.isRequired() || f.Default != nil {
		return false
	}
	for above := f.parent; above != nil; above = above.parent {
		if slices.ContainsFunc(above.Rules, func(rule protocol.Rule) bool {
			return celrule.Mentions(rule, "oldSelf") && (celrule.Mentions(rule, f.name) || comparesWhole().MatchString(rule.Rule))
		}) {
			return false
		}
	}
	return true
}

var comparesWhole = spelling.Pattern(`^\s*(self\s*==\s*oldSelf|oldSelf\s*==\s*self)\s*$`)

func (r *review) alwaysHolds(f *field, rule protocol.Rule) bool {
	if r.rules == nil {
		return false
	}
	// The old value may predate the schema, so assume nothing about `oldSelf`.
	goal, err := r.rules.ParseRule(rule.Rule)
	return err == nil && celrule.Follows(goal, nil, map[string]celrule.Field{"self": {Before: f.Schema, After: f.Schema}})
}
