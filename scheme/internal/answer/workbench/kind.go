package workbench

import (
	"cmp"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// kind is the version of a CRD whose rules are shown.
type kind struct {
	writtenCRD
	version *openapi.CRDVersion
	// schema is at root in the written CRD, and raw is its JSON.
	schema *openapi.Schema
	root   fieldpath.Path
	raw    []byte
	// isOfObject says that the object is of this kind.
	isOfObject bool
}

// kindOf is the object's kind, wherever its CRD comes from, or else the first that is defined. It may be nil.
func (w *Workbench) kindOf(s sent) *kind {
	if s.object != nil {
		if entry := w.checker.Catalog.Map(s.object.GVK); entry != nil && entry.CRD != nil {
			crd := writtenCRD{CRD: entry.CRD}
			if at := slices.IndexFunc(w.defined.crds, func(own writtenCRD) bool { return own.CRD == entry.CRD }); at >= 0 {
				crd = w.defined.crds[at]
			}
			return w.newKind(crd, crd.Version(entry.Version), true)
		}
	}
	// Beside a policy, a CRD defines its parameters.
	if len(w.defined.crds) == 0 || len(w.defined.policies) > 0 {
		return nil
	}
	crd := w.defined.crds[0]
	return w.newKind(crd, crd.Versions[max(slices.IndexFunc(crd.Versions, func(v *openapi.CRDVersion) bool { return v.Served }), 0)], false)
}

// newKind is nil for a version whose schema can't be read, which the verdicts report.
func (w *Workbench) newKind(crd writtenCRD, version *openapi.CRDVersion, isOfObject bool) *kind {
	k := &kind{writtenCRD: crd, version: version, isOfObject: isOfObject}
	if k.schema, _ = w.checker.Catalog.SchemaIn(crd.CRD, version); k.schema == nil {
		return nil
	}
	if k.raw, _ = crd.RawSchema(version); crd.written != nil {
		for path, written := range crd.VersionsIn(crd.written.Value) {
			if written == version {
				k.root = path.Child("schema", openapi.SchemaKey)
			}
		}
	}
	return k
}

func (w *Workbench) rulesOfKind(k *kind, s sent) protocol.RuleSet {
	set := protocol.RuleSet{Title: k.Name() + " " + k.version.Name}
	estimates, err := w.base.Rules.EstimateRules(k.raw)
	if err != nil {
		set.Notes = append(set.Notes, "The schema's rules can't be read: "+err.Error())
	}
	outcomes := slices.DeleteFunc(slices.Clone(s.Rules), func(outcome server.RuleOutcome) bool { return outcome.Policy != "" })
	hasRun := k.isOfObject && s.IsExplained && len(outcomes) == len(estimates)
	switch {
	case s.object == nil || len(estimates) == 0:
	case !k.isOfObject:
		set.Notes = append(set.Notes, "The rules didn't run, since the object isn't of this kind and version.")
	case !s.IsExplained:
		set.Notes = append(set.Notes, s.whyUnexplained())
	case !hasRun:
		set.Notes = append(set.Notes, "No rule ran, since this release drops them from a CRD.")
	case s.RulesHeldBack:
		set.Notes = append(set.Notes, "A server runs no rule while a required field is missing, or a value has the wrong type, is too long or isn't among its choices. These results show what happens once that is fixed.")
	}
	schema := manifest.Decode(k.raw)
	for i, estimate := range estimates {
		path := fieldpath.Path(estimate.Path)
		rule := protocol.BenchRule{
			Place: placeOf(k.written, k.root.Child(path...)), Label: scopeOfField(estimate.Field), Scope: scopeOfField(estimate.Field),
			Expression: estimate.Expression, Message: messageOf(path.Parent().Map(schema)), Estimate: &estimate.Estimate,
		}
		for _, limit := range estimate.Limits {
			rule.Limits = append(rule.Limits, protocol.PlacedLimit{SizeLimit: limit.SizeLimit, Place: placeOf(k.written, k.root.Child(limit.Path...))})
		}
		if hasRun {
			summarize(&rule, outcomes[i].Evaluations)
			rule.IsAbsent = len(outcomes[i].Evaluations) == 0
		}
		set.Rules, set.Cost = append(set.Rules, rule), set.Cost+rule.Cost
		set.Estimate = addCosts(addCosts(set.Estimate, estimate.Cost), estimate.MessageCost)
	}
	slices.SortStableFunc(set.Rules, func(a, b protocol.BenchRule) int { return cmp.Compare(a.Place.Line, b.Place.Line) })
	return set
}

// addCosts stops at the highest number, as the server does.
func addCosts(a, b uint64) uint64 { return a + min(b, ^a) }
