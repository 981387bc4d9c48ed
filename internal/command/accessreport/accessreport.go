// Package accessreport prints the answers of can-i and who-can as text.
package accessreport

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/kubectl/pkg/util/rbac"

	"github.com/kindscope/kindscope/internal/command/report"
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Decision starts with kubectl's own line, yes or no.
func Decision(t *terminal.Terminal, decision protocol.Decision) {
	if decision.Allowed {
		t.Line("%s", t.Paint(terminal.Green, "yes"))
	} else {
		t.Line("%s", t.Paint(terminal.Red, "no"))
	}
	t.Line("%s", decision.Summary)
	t.Line("Groups: %s", strings.Join(decision.User.Groups, ", "))
	for _, one := range decision.Grants {
		t.Line("")
		t.Line("%s", t.Paint(terminal.Bold, "Allowed by:"))
		grant(t, one)
	}
	for i, miss := range decision.Misses {
		heading := "Nearest miss:"
		if t.Line(""); miss.Binding == nil && miss.Role == nil {
			t.Line("%s", miss.Message)
			continue
		} else if i > 0 {
			heading = "Equally near:"
		}
		t.Line("%s %s", t.Paint(terminal.Bold, heading), miss.Message)
		grant(t, miss.Grant)
	}
}

func grant(t *terminal.Terminal, g protocol.Grant) {
	line := func(name, text, where string) { t.Line("  %-8s %s  %s", name, text, t.Paint(terminal.Dim, where)) }
	object := func(name string, o *protocol.PolicyObject) {
		if o != nil {
			line(name, o.Kind+" "+o.Label(), "("+place(o.Place)+")")
		}
	}
	if g.Subject != nil {
		line("subject", g.Subject.Kind+" "+g.Subject.Label(), "")
	}
	object("binding", g.Binding)
	object("role", g.Role)
	for _, source := range g.AggregatedFrom {
		object("includes", &source)
	}
	if g.Rule != nil {
		line("rule", g.RuleText, "("+place(g.RulePlace)+")")
	}
}

func place(at *protocol.Place) string {
	if at == nil {
		return "default"
	}
	return fmt.Sprintf("%s:%d", at.File, at.Line)
}

// Basis prints kubectl's warnings in its own words, the errors of what was left out, and the notes.
func Basis(t *terminal.Terminal, basis protocol.AccessBasis) {
	for _, warning := range basis.Warnings {
		t.Line("%s %s", t.Paint(terminal.Yellow, "Warning:"), warning)
	}
	if len(basis.LeftOut) > 0 {
		t.Notes([]string{"These objects grant nothing, because a server would refuse them:"})
		report.Problems(t, basis.LeftOut)
	}
	t.Notes(basis.Notes)
}

// Rules prints the table of `kubectl auth can-i --list`.
func Rules(t *terminal.Terminal, list protocol.RuleList, withHeadings bool) {
	var single []rbacv1.PolicyRule
	for _, one := range list.Grants {
		single = append(single, rbac.BreakdownRule(rbacv1.PolicyRule(*one.Rule))...)
	}
	// Compacting never fails.
	compact, _ := rbac.CompactRules(single)
	sort.Stable(rbac.SortableRuleSlice(compact))
	var headings []string
	if withHeadings {
		headings = []string{"Resources", "Non-Resource URLs", "Resource Names", "Verbs"}
	}
	var rows [][]string
	for _, rule := range compact {
		rows = append(rows, []string{qualified(rule), fmt.Sprint(rule.NonResourceURLs), fmt.Sprint(rule.ResourceNames), fmt.Sprint(rule.Verbs)})
	}
	t.Table("", headings, make([]terminal.Style, 4), rows)
}

// qualified spells the one resource of a rule as RESOURCE.GROUP/SUBRESOURCE.
func qualified(rule rbacv1.PolicyRule) string {
	parts := strings.SplitN(strings.Join(rule.Resources, ""), "/", 2)
	if group := strings.Join(rule.APIGroups, ""); group != "" {
		parts[0] += "." + group
	}
	return strings.Join(parts, "/")
}

// Holders prints a row for each subject and binding.
func Holders(t *terminal.Terminal, holders protocol.Holders) {
	headings := []string{"KIND", "SUBJECT", "BINDING", "ROLE", "FROM"}
	table := func(headings []string, list []protocol.Holder) {
		var rows [][]string
		for _, holder := range list {
			row := []string{holder.Subject.Kind, holder.Subject.Label(), "none needed", "", "default", strings.Join(holder.Names, ",")}
			if holder.Binding != nil {
				row[2], row[3], row[4] = holder.Binding.Kind+" "+holder.Binding.Label(), holder.Role.Kind+" "+holder.Role.Name, place(holder.Binding.Place)
			}
			rows = append(rows, row[:len(headings)])
		}
		t.Line("")
		t.Table("", headings, make([]terminal.Style, len(headings)), rows)
	}
	t.Line("%s", holders.Summary)
	if table(headings, holders.Holders); len(holders.Limited) > 0 {
		t.Line("")
		t.Line("These subjects are limited to objects with certain names:")
		table(slices.Concat(headings, []string{"NAMES"}), holders.Limited)
	}
}
