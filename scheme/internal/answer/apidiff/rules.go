package apidiff

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/verdict/celrule"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

func rulesMention(schema *openapi.Schema, name string) bool {
	return slices.ContainsFunc(schema.Rules, func(rule protocol.Rule) bool { return celrule.Mentions(rule, name) })
}

func oneLine(rule protocol.Rule) string { return strings.Join(strings.Fields(rule.Rule), " ") }

func findRule(rules []protocol.Rule, rule protocol.Rule) int {
	return slices.IndexFunc(rules, func(other protocol.Rule) bool {
		return strings.TrimSpace(other.Rule) == strings.TrimSpace(rule.Rule) && other.OptionalOldSelf == rule.OptionalOldSelf
	})
}

func (f *fieldComparer) celRules(n *node) {
	for _, rule := range n.after.Rules {
		switch at, named := findRule(n.before.Rules, rule), "the rule `"+oneLine(rule)+"`"; {
		case at >= 0 && n.before.Rules[at].Message != rule.Message:
			f.reworded++
		case at >= 0:
		case f.follows(n, rule):
			f.constrained(n, false, named+", which accepts everything that was valid before")
		case celrule.IsAboutUpdates(rule):
			f.constrained(n, true, named+", which may refuse an update")
		default:
			f.constrained(n, true, named)
		}
	}
	for _, rule := range n.before.Rules {
		if findRule(n.after.Rules, rule) < 0 {
			f.changed(n, false, "no longer has the rule `%s`", oneLine(rule))
		}
	}
}

// follows reports whether every value that the old schema accepted is proven to meet a rule.
func (f *fieldComparer) follows(n *node, rule protocol.Rule) bool {
	if f.rules == nil {
		return false
	}
	goal, err := f.rules.ParseRule(rule.Rule)
	var premises []server.Expression
	for _, old := range n.before.Rules {
		applies := !celrule.Mentions(old, "oldSelf") || celrule.Mentions(rule, "oldSelf") && old.OptionalOldSelf == rule.OptionalOldSelf
		if premise, err := f.rules.ParseRule(old.Rule); applies && err == nil {
			premises = append(premises, premise)
		}
	}
	variables := map[string]celrule.Field{"self": {Before: n.before, After: n.after}}
	if celrule.IsAboutUpdates(rule) {
		variables["oldSelf"] = variables["self"]
	}
	return err == nil && celrule.Follows(goal, premises, variables)
}

func branchesOf(schema *openapi.Schema) []*openapi.Schema {
	return slices.Concat(schema.AllOf, schema.AnyOf, schema.OneOf, negated(schema))
}

func negated(schema *openapi.Schema) []*openapi.Schema {
	if schema.Not == nil {
		return nil
	}
	return []*openapi.Schema{schema.Not}
}

func spell(branches []*openapi.Schema) string { return fieldpath.JSON(branches) }

// lacking lists the branches that others doesn't have.
func lacking(branches, others []*openapi.Schema) []*openapi.Schema {
	return slices.DeleteFunc(slices.Clone(branches), func(branch *openapi.Schema) bool {
		return slices.ContainsFunc(others, func(other *openapi.Schema) bool { return fieldpath.JSON(other) == fieldpath.JSON(branch) })
	})
}

// anyOf leaves out the choice that only repeats the two types of an int-or-string.
func anyOf(schema *openapi.Schema) []*openapi.Schema {
	if schema.IntOrString && len(schema.AnyOf) == 2 && schema.AnyOf[0].Type == "integer" && schema.AnyOf[1].Type == "string" {
		return nil
	}
	return schema.AnyOf
}

// branches compares allOf, anyOf, oneOf and not.
func (f *fieldComparer) branches(n *node) {
	before, after := n.before, n.after
	// No old object meets a branch that requires a new field.
	mayBeMet := func(branch *openapi.Schema) bool {
		return !slices.ContainsFunc(branch.Required, func(name string) bool {
			return before.Closed() && before.Field(name) == nil && !f.defaulted(after.Field(name))
		})
	}
	changed, breaking := false, false
	for keyword, sides := range map[string][2][]*openapi.Schema{
		"allOf": {before.AllOf, after.AllOf}, "anyOf": {anyOf(before), anyOf(after)}, "oneOf": {before.OneOf, after.OneOf}, "not": {negated(before), negated(after)},
	} {
		old, current := sides[0], sides[1]
		gone, added := lacking(old, current), lacking(current, old)
		changed = changed || len(gone)+len(added) > 0 || len(old) != len(current)
		switch {
		case len(current) == 0:
		case keyword == "allOf":
			breaking = breaking || len(added) > 0
		case keyword == "not":
			breaking = breaking || slices.ContainsFunc(added, mayBeMet)
		default:
			breaking = breaking || len(old) == 0 || len(gone) > 0 || keyword == "oneOf" && (len(current) > len(old)+len(added) || slices.ContainsFunc(added, mayBeMet))
		}
	}
	switch forms := schemacheck.Branches(after); {
	case !changed:
	case len(branchesOf(after)) == 0:
		f.changed(n, false, "no longer has a choice of forms")
	case breaking:
		f.changed(n, true, "its choice of forms changes to `%s`, which may refuse what passed", fieldpath.Shorten(forms, 200))
	default:
		f.changed(n, false, "its choice of forms changes to `%s`, which accepts everything that was valid before", fieldpath.Shorten(forms, 200))
	}
}
