package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

var resultTones = map[string]string{protocol.Passes: protocol.Accepted, protocol.Fails: protocol.Rejected, protocol.Errs: protocol.Rejected, protocol.Ratcheted: "warning"}

func resultBadge(result string) node {
	return when(result != "" && result != protocol.Gives, badge(resultTones[result], result))
}

// cost writes a number of CEL's units. An estimate can have twenty digits.
func cost(units uint64) string {
	if units >= 1e10 {
		return strings.Replace(strconv.FormatFloat(float64(units), 'e', 1, 64), "e+", "e", 1)
	}
	return number(int(units))
}

// budget shows a cost beside the most that the server allows.
func budget(name string, units, most uint64) node {
	return el("div", classIf(units > most, "over"), el("dt", name),
		el("dd", el("meter", attr("value", strconv.FormatUint(min(units, most), 10)), attr("max", strconv.FormatUint(most, 10)), decorative),
			el("span", el("strong", cost(units)), " of "+cost(most))))
}

const mostRulesInView = 5

func (p *page) ruleSets(report protocol.BenchReport) node {
	if len(report.Sets) == 0 {
		return el("p.muted", "There is no CRD or ValidatingAdmissionPolicy yet. The Examples tab has some.")
	}
	return el("div", each(report.Sets, func(set protocol.RuleSet) node { return p.ruleSet(set, report.Object != nil) }))
}

func (p *page) ruleSet(set protocol.RuleSet, hasObject bool) node {
	isIdle := func(rule protocol.BenchRule) bool {
		return rule.IsAbsent && !isRefused(rule)
	}
	shown := slices.DeleteFunc(slices.Clone(set.Rules), isIdle)
	idle := slices.DeleteFunc(slices.Clone(set.Rules), func(rule protocol.BenchRule) bool { return !isIdle(rule) })
	// A short list keeps its order, so that nothing jumps as the user types.
	if len(shown) > mostRulesInView {
		slices.SortStableFunc(shown, func(a, b protocol.BenchRule) int { return urgency(b) - urgency(a) })
	}
	key := "idle rules " + set.Title
	isOpen := p.Values[key] != "" || len(shown) == 0
	if isOpen {
		shown = append(shown, idle...)
	}
	return el("section.rule-set",
		el("h2.name", set.Title),
		notes("note", set.Notes),
		when(len(set.Rules) == 0, el("p.muted", prose(pick(set.IsPolicy, "This policy has no expression yet.", "This version has no `x-kubernetes-validations` yet.")))),
		when(len(set.Rules) > 0, el("dl.costs.totals",
			when(!set.IsPolicy, budget("Estimate, all rules", set.Estimate, protocol.SchemaEstimateBudget)),
			when(hasObject, budget(pick(set.IsPolicy, "Cost, all validations", "Cost, all rules"), set.Cost, protocol.RequestBudget)))),
		el("ul.bare.cel-rules", each(firstOf(shown, p.limit(key)), celRule)),
		p.showMore(key, len(shown)),
		when(len(idle) > 0 && len(idle) < len(set.Rules), el("p", button("quiet disclose", host.SetValue.With(key, pick(isOpen, "", "open")), expanded(isOpen),
			count(len(idle), "rule")+" at fields that the object doesn't have"))),
		when(set.IsPolicy, el("p.muted.small", "A server doesn't estimate a policy's cost in advance, and only limits the cost at run time. "+
			"Each expression's cost includes the variables that it reads.")))
}

// isRefused reports whether a rule keeps its CRD from being accepted.
func isRefused(rule protocol.BenchRule) bool {
	return rule.Estimate != nil && (rule.Estimate.IsTooHigh || rule.Estimate.Failure != "")
}

func toneOf(rule protocol.BenchRule) string {
	return pick(isRefused(rule), protocol.Rejected, resultTones[rule.Result])
}

func urgency(rule protocol.BenchRule) int {
	return slices.Index([]string{"warning", protocol.Rejected}, toneOf(rule))
}

func celRule(rule protocol.BenchRule) node {
	name := el("span.name.grow", rule.Label)
	if rule.Place.Line > 0 {
		name = el("span.grow", button("link name", host.GoTo.With(rule.Place, false), rule.Label))
	}
	var estimate node
	if rule.Estimate != nil && rule.Estimate.Failure == "" {
		estimate = estimateOf(*rule.Estimate)
	}
	told := slices.DeleteFunc(slices.Clone(rule.Evaluations), func(e protocol.Evaluation) bool { return e.Text == "" })
	return el("li.cel-rule", class(toneOf(rule)),
		el("div.row", name, resultBadge(rule.Result),
			button("quiet", host.TryInBench.With(protocol.BenchTrial{At: rule.Scope, Expression: rule.Expression}), label("Try this expression of "+rule.Label), "Try")),
		el("pre.expression", strings.TrimSpace(rule.Expression)),
		when(rule.Message != "" && rule.Result != protocol.Fails, el("p.muted.small", "Message: ", rule.Message)),
		when(rule.IsAbsent, el("p.muted.small", "The object doesn't have this field.")),
		evaluationList(told, rule.Runs > 1),
		el("dl.costs", estimate,
			when(rule.Runs > 0, budget(pick(rule.Runs == 1, "Cost", "Cost, highest of "+count(rule.Runs, "run")), rule.HighestCost, protocol.RunBudget))),
		estimateAdvice(rule))
}

func estimateOf(estimate protocol.Estimate) node {
	name := "Estimate"
	switch {
	case estimate.MessageCost > estimate.Cost:
		name += " of its message"
	case estimate.Times > 1:
		name += ", for " + cost(estimate.Times) + " runs"
	}
	return budget(name, estimate.Highest(), protocol.EstimateBudget)
}

func evaluationList(evaluations []protocol.Evaluation, namesPlaces bool) node {
	return when(len(evaluations) > 0, el("ul.bare.evaluations", each(evaluations, func(e protocol.Evaluation) node {
		text := el("code", e.Text)
		if e.Result == protocol.NotRun {
			text = el("span.muted", prose(e.Text))
		}
		// The server's message begins with the field.
		return el("li", class(resultTones[e.Result]), when(namesPlaces && e.Field != "" && !strings.HasPrefix(e.Text, e.Field), el("span.path", e.Field+" ")),
			when(e.Result == protocol.Gives, el("span.muted", "→ ")), text,
			when(e.Result == protocol.Ratcheted, el("p.muted", "The value hasn't changed, so the server only warns.")))
	})))
}

func estimateAdvice(rule protocol.BenchRule) node {
	estimate := rule.Estimate
	switch {
	case estimate == nil:
		return nil
	case estimate.Failure != "":
		return when(rule.Result != protocol.Errs, el("pre.failure", estimate.Failure))
	case !estimate.IsTooHigh:
		return nil
	}
	lead := pick(estimate.Highest() > protocol.EstimateBudget, "The estimate is too high. ", "The total estimate of all rules is too high, and this rule is one of the most expensive. ")
	if len(rule.Limits) == 0 {
		return callout("error", el("p", lead+"Limiting the sizes of its fields isn't enough, so you need to simplify the rule."))
	}
	return callout("error", el("div", el("p", lead+"The estimate would be "+cost(estimate.CostWithLimits)+" with:"),
		el("ul", each(rule.Limits, func(limit protocol.PlacedLimit) node {
			now := ", which has none"
			if limit.Written != nil {
				now = ", which has " + number(int(*limit.Written))
			}
			field := el("span.name", limit.Field)
			if limit.Place.Line > 0 {
				field = button("link name", host.GoTo.With(limit.Place, false), limit.Field)
			}
			return el("li", el("code", limit.Keyword+": "+strconv.FormatInt(limit.Suggested, 10)), " at ", field, now)
		}))))
}

func (p *page) tryExpression(report protocol.BenchReport) node {
	if len(report.Scopes) == 0 {
		return el("p.muted", "To try an expression, first add a CRD or a policy. The Examples tab has some.")
	}
	trial := protocol.BenchTrial{At: p.benchValue(host.BenchScope), Expression: p.benchValue(protocol.ExpressionPane)}
	if !slices.Contains(report.Scopes, trial.At) {
		trial.At = report.DefaultScope
	}
	result := el("p.muted", "Type an expression of any type. Ctrl-Space lists the names that it can read.")
	if strings.TrimSpace(trial.Expression) != "" {
		answer := query.Ask(p.answers, "", protocol.TryExpression{Bench: p.bench(), BenchTrial: trial})
		result = answered(answer.Status, func() node { return triedResult(answer.Value) })
	}
	return el("div.trial",
		el("label.row", "At", menu(plainOptions(report.Scopes...), class("name"), bound(trial.At, host.SetValue.With(host.BenchKey+host.BenchScope)))),
		el("kindscope-editor", attr("data-bench", protocol.ExpressionPane)),
		el("div.tried", attr("aria-live", "polite"), result))
}

func triedResult(tried protocol.Tried) node {
	if tried.Failure != "" {
		return el("pre.failure", tried.Failure)
	}
	var highest uint64
	for _, evaluation := range tried.Evaluations {
		highest = max(highest, evaluation.Cost)
	}
	var estimate node
	if tried.Estimate != nil {
		estimate = estimateOf(*tried.Estimate)
	}
	return el("div", evaluationList(tried.Evaluations, len(tried.Evaluations) > 1), when(tried.Note != "", el("p.muted", prose(tried.Note))),
		el("dl.costs", when(tried.Type != "", term("Type", el("code", tried.Type))), estimate,
			when(len(tried.Evaluations) > 0, budget(pick(len(tried.Evaluations) == 1, "Cost", "Highest cost"), highest, protocol.RunBudget))))
}
