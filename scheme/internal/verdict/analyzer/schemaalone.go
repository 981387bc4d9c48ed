package analyzer

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

var schemaAlone = &Analyzer{
	Name: "schemaalone", Doc: "reports what the schema finds, when the rules didn't run", Needs: Request,
	Run: func(p *Pass) {
		if p.Exchange != nil || len(p.Body) > MaxBody || p.HasNothingToUpdate() {
			return
		}
		schema := p.Schema()
		if schema.Err != nil {
			p.Report(p.Object.Problem(diag.NotChecked, fieldpath.Path{"kind"}, "not checked: "+schema.Err.Error()))
			return
		}
		dropsStatus := p.Entry.HasSubresource(protocol.StatusSubresource) && p.Subresource != protocol.StatusSubresource
		// A built-in kind's schema is only documentation: the server may use the
		// zero value for a missing field, and drops status without validating it.
		for _, found := range schema.Problems {
			switch {
			case isMisplaced(found, schema.Problems):
				continue
			case p.Subresource != "" && !found.Undecodable() && found.Code != diag.Limit && (p.Subresource != protocol.StatusSubresource || !found.At.Within(statusPath)):
				// An update of a subresource takes the rest of the object from the live object.
				continue
			case dropsStatus && found.At.Within(statusPath) && !found.Undecodable() && found.Code != diag.Limit:
				found.Severity = diag.Warning
			case found.Code == diag.Required && (found.GoTyped || schema.Lossy || p.Undecided() != ""):
				found.Severity = diag.Warning
				found.Message += "; the server rejects the object unless the field has a default or may be empty"
			}
			p.Report(found.Problem)
		}
	},
}

// isMisplaced reports whether a required field is missing only because it is misspelled or at the wrong level.
func isMisplaced(found schemacheck.Problem, all []schemacheck.Problem) bool {
	return found.Code == diag.Required && slices.ContainsFunc(all, func(other schemacheck.Problem) bool { return slices.Equal(other.Target, found.At) })
}
