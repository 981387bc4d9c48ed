package engine

import (
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/naming"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

// mostValidated is how many CRDs a preview validates, since each takes up to a second in the page.
const mostValidated = 12

// preview leaves out the CRDs that the server would refuse, and says why.
func (e *Engine) preview(s *workspace.Snapshot, q protocol.Preview) (impact protocol.Impact, err error) {
	from, err := e.source(q.Source)
	if err != nil {
		return impact, err
	}
	// A dump may be too partial to know CRDs at all, so its release is asked.
	server, err := e.newChecker(protocol.Use{Release: s.Checker.Catalog.Release.Name}, protocol.Side{})
	if err != nil {
		return impact, err
	}
	var refused []string
	installable := slices.DeleteFunc(slices.Clone(from.CRDs), func(crd *openapi.CRD) bool {
		if len(from.CRDs) > mostValidated && !crd.Legacy {
			return false
		}
		definition := crd.Definition()
		// What a server has set on a CRD, or a List has left out of it, is no reason to refuse a copy.
		definition["kind"], definition["metadata"] = openapi.CRDKind, withoutServerFields(definition["metadata"])
		if definition["apiVersion"] == nil {
			definition["apiVersion"] = openapi.CRDGroup + "/v1"
		}
		problems := server.Value(definition).Problems
		at := slices.IndexFunc(problems, diag.Problem.IsError)
		if at >= 0 {
			refused = append(refused, fmt.Sprintf("%s would refuse the CRD `%s`: %s.", server.Catalog.Name(), crd.Name(), problems[at].Text()))
		}
		return at >= 0
	})
	if len(installable) > 0 || len(refused) == 0 {
		impact, err = naming.Preview(s.Checker.Catalog, &source.Source{Source: from.Source, CRDs: installable})
	}
	if impact.Refused = refused; len(installable) > mostValidated {
		impact.Notes = append(impact.Notes, fmt.Sprintf("With more than %d CRDs, only their `apiVersion` and names are checked.", mostValidated))
	}
	if impact.Names == nil {
		impact.Names = []protocol.NameFate{}
	}
	return impact, err
}

func withoutServerFields(metadata any) map[string]any {
	fields, _ := metadata.(map[string]any)
	return map[string]any{"name": fields["name"], "labels": fields["labels"], "annotations": fields["annotations"]}
}
