package analyzer

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

var ruleCost = &Analyzer{
	Name: "rulecost", Doc: "names the size limits that a CRD needs when its rules' estimated cost is too high", Needs: Response,
	Run: func(p *Pass) {
		if server.IsLight || !openapi.IsCRD(p.Entry.GVK) || !slices.ContainsFunc(p.Exchange.Causes, isOverBudget) {
			return
		}
		crd, err := openapi.ParseCRD(p.Body)
		if err != nil {
			return
		}
		for version := range crd.VersionsIn(p.Object.Value) {
			root := version.Child("schema", openapi.SchemaKey)
			if estimates, err := p.Rules.EstimateRules(manifest.Encode(root.Map(p.Object.Value))); err == nil {
				p.reportLimits(root, estimates)
			}
		}
	},
}

func isOverBudget(cause server.Cause) bool { return server.IsAboutCost(cause.Detail) }

// reportLimits reports one note for each field, with the lowest limit that any rule needs.
func (p *Pass) reportLimits(root fieldpath.Path, estimates []server.RuleEstimate) {
	var fields []string
	limits, rules := map[string]server.SizeLimit{}, map[string][]diag.Related{}
	needsOthers := map[string]bool{}
	for _, estimate := range estimates {
		for _, limit := range estimate.Limits {
			lowest, isKnown := limits[limit.Field]
			if !isKnown {
				fields = append(fields, limit.Field)
			}
			if !isKnown || limit.Suggested < lowest.Suggested {
				limits[limit.Field] = limit
			}
			needsOthers[limit.Field] = needsOthers[limit.Field] || len(estimate.Limits) > 1
			rules[limit.Field] = append(rules[limit.Field], p.Object.Related(root.Child(estimate.Path...), "this rule needs the limit"))
		}
	}
	for _, field := range fields {
		limit := limits[field]
		at, size := root.Child(limit.Path...), strconv.FormatInt(limit.Suggested, 10)
		cause, fix := fmt.Sprintf("has no `%s`", limit.Keyword), p.Object.Document.AddSource(p.Object.Base.Child(at...), limit.Keyword, size)
		if limit.Written != nil {
			at = at.Child(limit.Keyword)
			cause, fix = fmt.Sprintf("has `%s: %d`", limit.Keyword, *limit.Written), p.Object.Document.ReplaceSource(p.Object.Base.Child(at...), "Change to "+size, size)
		}
		note := p.Object.KeyProblem(diag.SizeLimitNeeded, at, fmt.Sprintf("`%s` %s, which makes a rule's estimated cost too high; %s would be low enough", field, cause, size))
		if note.Related = rules[field]; needsOthers[field] {
			note.Message += ", together with the other suggested limits"
		}
		note.Offer(fix)
		p.Report(note)
	}
}
