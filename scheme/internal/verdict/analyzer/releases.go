package analyzer

import (
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// differences returns the rows of the emulation table that are relevant to the object.
func (p *Pass) differences() []emulation.Match {
	if p.matches == nil && p.Entry.CRD == nil {
		p.matches = append([]emulation.Match{}, emulation.In(p.Entry.Kind, p.Object.Value)...)
	}
	return p.matches
}

// releaseHas reports whether a row with this effect applies to a path on the cluster's release.
func (p *Pass) releaseHas(effect emulation.Effect, path fieldpath.Path) bool {
	return slices.ContainsFunc(p.differences(), func(m emulation.Match) bool {
		return m.Effect == effect && m.Holds(p.Catalog.Target) && m.Concerns(path)
	})
}

// withEnd adds to an error the feature gate or the release that lifts the restriction.
func (p *Pass) withEnd(problem diag.Problem, path fieldpath.Path) diag.Problem {
	target := p.Catalog.Target
	at := slices.IndexFunc(p.differences(), func(m emulation.Match) bool {
		return m.Effect == emulation.Refuses && m.Holds(target) && slices.ContainsFunc(m.Places, path.Within)
	})
	if at < 0 {
		return problem
	}
	if match := p.differences()[at]; match.Gate != "" {
		problem.Message += "; " + target.Explain(match.Gate)
	} else {
		problem.Message += fmt.Sprintf("; this restriction is lifted in 1.%d", match.Ends(target.Minor))
	}
	return problem
}
