package repository

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/remote"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

func (r *Repository) fetched(source remote.Source) (path string, isFetched bool) {
	if r.options.Builds == nil || r.options.Builds.Fetched == nil {
		return "", false
	}
	return r.options.Builds.Fetched(source)
}

func (r *recorder) Fetched(source remote.Source) (path string, isFetched bool) {
	if path, isFetched = r.fetched(source); !isFetched && !slices.Contains(r.unfetched, source) {
		r.unfetched = append(r.unfetched, source)
	}
	return path, isFetched
}

// schemaWarnings warns about a unit that was built although a source wasn't
// downloaded. That only happens for the references of a values.schema.json.
func (u *Unit) schemaWarnings() []diag.Problem {
	if u.result == nil || u.result.Failure != nil || len(u.result.unfetched) == 0 {
		return nil
	}
	lacking := "`" + u.result.unfetched[0].String() + "`"
	if others := len(u.result.unfetched) - 1; others > 0 {
		lacking += " and " + spelling.Count(others, "other file")
	}
	return []diag.Problem{u.target.start().Problem(diag.NotFetched,
		"the objects are checked, but the values aren't checked against a values.schema.json until `kindscope fetch` has downloaded "+lacking)}
}

// start returns the place at which problems with the whole target are reported.
func (t *target) start() sourcefile.Place {
	if t.declared != nil {
		return t.declared.Source.Place()
	}
	return t.root.Line(1)
}

// withoutController adjusts the problems of a kustomization or chart that no controller builds. Kustomize
// would download a missing source, but `helm template` fails on a missing dependency, so that is an error.
func withoutController(t *target, problems []diag.Problem) []diag.Problem {
	for i, problem := range problems {
		if problem.Code == diag.NotFetched && t.isChart() {
			problems[i].Code, problems[i].Severity = diag.NotRendered, diag.Error
		} else if problem.Code == diag.NotFetched {
			problems[i].Code = diag.RenderRefused
		}
	}
	return problems
}

// unfetched are the sources that the unit's own object, its kustomizations and its builder lack.
func (u *Unit) unfetched() (lacking []remote.Source) {
	if d := u.target.declared; d != nil {
		lacking = slices.Clone(d.Unfetched)
	}
	if u.result != nil {
		lacking = append(lacking, u.result.unfetched...)
	}
	if top := u.target.kustomization; top != nil {
		for k := range top.Walk() {
			lacking = append(lacking, k.Unfetched...)
		}
	}
	return lacking
}

// IsUnfollowed reports whether some of the unit's objects aren't known, for lack of something outside the repository.
func (u *Unit) IsUnfollowed() bool {
	return !u.IsDue && (u.Failed || u.Kind() == "ApplicationSet") &&
		(len(u.unfetched()) > 0 || slices.ContainsFunc(u.Problems, func(p diag.Problem) bool { return p.Code == diag.NotFollowed }))
}

func (c *Contents) countUnfetched(unit *Unit) {
	for _, source := range unit.unfetched() {
		if !slices.Contains(c.Unfetched, source) {
			c.Unfetched = append(c.Unfetched, source)
		}
	}
	if unit.IsUnfollowed() {
		c.Unfollowed++
	}
}
