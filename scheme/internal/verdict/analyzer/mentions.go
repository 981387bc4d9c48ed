package analyzer

import (
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/text/mention"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
)

var mentions = &Analyzer{
	Name: "mentions", Doc: "finds the APIs that an object names inside itself, and that the cluster doesn't serve", Needs: TypeMeta,
	Run: func(p *Pass) {
		if !p.References && !p.Upgrading {
			return
		}
		for _, found := range mention.In(p.Object) {
			switch found.Role {
			case mention.UnreadRelease:
				p.Report(p.Object.KeyProblem(diag.HelmRemovedAPI, found.Path, "this Helm release can't be decoded, so the APIs in its manifest weren't checked"))
			case mention.AccessRule, mention.AdmissionRule:
				p.reportRule(found)
			default:
				p.reportKind(found)
			}
		}
	},
}

func (p *Pass) reportKind(found mention.Mention) {
	why := p.Catalog.WhyUnserved(found.Kind)
	if why == "" || placeholder.IsUnknown(found.Kind.String()) {
		return
	}
	problem := p.Object.Problem(diag.NamesRemovedAPI, found.Path, "")
	switch found.Role {
	case mention.Owner:
		problem.Message = "the garbage collector can't look up this owner: "
	case mention.LastApplied:
		problem = p.Object.KeyProblem(diag.NamesRemovedAPI, found.Path, "the manifest that was last applied can't be applied again: ")
	case mention.ScaleTarget:
		// A HorizontalPodAutoscaler looks up only the group and the kind.
		if problem.Message = "the autoscaler may not find this target: "; p.Object.GVK.Group != "autoscaling" {
			break
		}
		if problem.Message = "the autoscaler can't find this target: "; p.Catalog.ServesAnyVersion(found.Kind) {
			problem.Message = "the autoscaler ignores this version and still finds its target, but "
		}
	case mention.FailedRelease:
		problem = p.Object.KeyProblem(diag.HelmRemovedAPI, found.Path, "if the release has no deployed revision, `helm upgrade` fails on the manifest of this failed revision: ")
	default:
		if problem = p.Object.KeyProblem(diag.HelmRemovedAPI, found.Path, "`helm upgrade` fails on this release's manifest: "); p.Upgrading {
			problem.Severity = diag.Error
		}
	}
	problem.Message += why
	problem.Subject = found.Kind.String()
	p.Report(problem)
}

func (p *Pass) reportRule(rule mention.Mention) {
	// The reference check already covers every resource that an RBAC rule names.
	if rule.Role == mention.AccessRule && !p.Upgrading {
		return
	}
	var first string
	for _, group := range rule.Groups {
		why, mayMatch := whyNoMatch(p.Catalog, group, rule)
		if mayMatch {
			return
		} else if first == "" {
			first = why
		}
	}
	if first == "" {
		return
	}
	outcome := "this rule matches no request for"
	if rule.Role == mention.AccessRule {
		outcome = "this rule grants nothing on"
	}
	p.Report(p.Object.Problem(diag.NamesRemovedAPI, rule.Path, fmt.Sprintf("%s `%s`: %s", outcome, rule.Resource, first)))
}

// whyNoMatch explains why a rule matches nothing in one of its groups. The reason is empty if the group never had the resource.
func whyNoMatch(c *catalog.Catalog, group string, rule mention.Mention) (why string, mayMatch bool) {
	if rule.Resource == "*" {
		mayMatch = rule.Versions == nil || !c.BuiltIn(group) || c.Summary || slices.ContainsFunc(c.Entries, func(e *catalog.Entry) bool {
			return e.Group == group && slices.Contains(rule.Versions, e.Version)
		})
		if mayMatch {
			return "", true
		}
		return fmt.Sprintf("%s doesn't serve `%s`", c.Name(), protocol.GVK{Group: group, Version: rule.Versions[0]}.APIVersion()), false
	}
	kind := c.KindOfResource(group, rule.Resource)
	switch {
	case kind.Kind == "":
		return "", !c.BuiltIn(group)
	case rule.Versions == nil && c.ServesAnyVersion(kind):
		return "", true
	case rule.Versions == nil:
		why = c.WhyUnserved(kind)
	}
	for _, kind.Version = range slices.Backward(rule.Versions) {
		if why = c.WhyUnserved(kind); why == "" || placeholder.IsUnknown(kind.Version) {
			return "", true
		}
	}
	return why, why == ""
}
