package crdtest

import (
	"context"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// ruleKey identifies a rule, and is the same in each of a CRD's files.
type ruleKey struct {
	kind              protocol.GVK
	field, expression string
}

func keyOf(e *endpoint, rule server.Rule) ruleKey {
	return ruleKey{e.resource.GVK, rule.Field, rule.Expression}
}

// servedVersion is one version of a CRD that some case ran on.
type servedVersion struct {
	crd   *definition
	index int
	*endpoint
	rules []server.RuleOutcome
}

// addCoverage counts the rules in every served version of the CRDs that the runs had, and notes each that none has made fail.
func addCoverage(ctx context.Context, tested *protocol.Tested, installed *installer, runs []*run) {
	isFailed, isRun := map[ruleKey]bool{}, map[*definition]map[string]bool{}
	for _, r := range runs {
		for _, key := range r.failedRules {
			isFailed[key] = true
		}
		if isRun[r.crd] == nil {
			isRun[r.crd] = map[string]bool{}
		}
		isRun[r.crd][r.creator.resource.Version] = true
	}
	var versions []*servedVersion
	for _, d := range installed.used {
		if isRun[d] == nil {
			continue
		}
		for index, declared := range d.Versions {
			if declared.Served || isRun[d][declared.Name] {
				versions = append(versions, &servedVersion{crd: d, index: index, endpoint: installed.endpoint(d, declared.Name)})
			}
		}
	}
	onAllCores(ctx, versions, func(v *servedVersion) { v.rules = installed.rulesOf(v.endpoint) })
	isCounted := map[ruleKey]bool{}
	for _, v := range versions {
		for _, outcome := range v.rules {
			key := keyOf(v.endpoint, outcome.Rule)
			if !isCounted[key] && !isFailed[key] {
				tested.Untested = append(tested.Untested, v.note(outcome.Rule)...)
			}
			isCounted[key] = true
		}
	}
	slices.SortStableFunc(tested.Untested, byPlace)
	tested.Rules, tested.FailedRules = len(isCounted), len(isFailed)
}

// rulesOf sends an empty object, since the reply has an outcome for every rule.
func (i *installer) rulesOf(e *endpoint) []server.RuleOutcome {
	handle, err := e.handler()
	if err != nil {
		return nil
	}
	empty := manifest.Encode(map[string]any{"apiVersion": e.resource.APIVersion(), "kind": e.resource.Kind})
	return handle(i.complete(server.Request{Object: empty, ExplainRules: true}, e)).Rules
}

// note is empty if a comment on the rule silences it.
func (v *servedVersion) note(rule server.Rule) []diag.Problem {
	where := "the whole object"
	if rule.Field != "" {
		where = "`" + rule.Field + "`"
	}
	if len(v.crd.Versions) > 1 {
		where += " in " + v.resource.Version
	}
	expression := fieldpath.Shorten(strings.Join(strings.Fields(rule.Expression), " "), 100)
	problem := diag.UntestedRule.At(diag.Span{}, "no case makes this rule fail, on "+where+": "+expression)
	problem, isSilenced := v.crd.mark(problem, fieldpath.Path{"spec", "versions", v.index, "schema", openapi.SchemaKey}.Child(rule.Path...))
	if problem.Field = rule.Field; isSilenced {
		return nil
	}
	return []diag.Problem{problem}
}
