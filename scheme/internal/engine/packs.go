package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/project"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

func (e *Engine) handlePacks() {
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.TryVersions) (protocol.Trial, error) {
		selection, err := e.selectObject(s, q.Cursor)
		if err != nil || selection.Checked.Pack == nil || !selection.Checked.Pack.Used {
			return protocol.Trial{}, err
		}
		if q.OnlyChoices {
			selection.Checked.Verdict = ""
		}
		return selection.Checker.TryVersions(selection.Object, selection.Checked, true), nil
	})
	handle(e, func(q protocol.ListProjects) (protocol.Projects, error) {
		return project.List(e.packs, pinsOf(e.use), q.Filter)
	})
	handle(e, func(q protocol.Project) (protocol.ProjectPage, error) { return project.Page(e.packs, pinsOf(e.use), q) })
}

func commaSeparated(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

func pinsOf(use protocol.Use) []string { return commaSeparated(use.Pins) }

// packsOf are those that the user chose, or else those that the site offers, and the one that a side is about.
func (e *Engine) packsOf(use protocol.Use, side protocol.Side) (packs catalog.Packs, err error) {
	packs = catalog.Packs{Library: e.packs, UsesOffers: len(use.Packs) == 0, Pins: pinsOf(use)}
	if packs.Chosen, err = e.packs.OpenAll(use.Packs); err == nil && side.Pack != "" {
		packs.Leading, err = e.packs.Open(side.Pack)
	}
	return packs, err
}

// offered has the refs of a site's packs that some names choose, or all for protocol.AllPacks.
func (e *Engine) offered(names []string) ([]string, error) {
	refs, err := e.packs.Offered(pinsOf(e.use))
	return slices.DeleteFunc(refs, func(ref string) bool {
		name, _, _ := strings.Cut(ref, "@")
		return !slices.Contains(names, name) && !slices.Contains(names, protocol.AllPacks)
	}), err
}

// trying is a catalog with the offered packs that a question names, if it names any.
func (e *Engine) trying(c *catalog.Catalog, with []string) (*catalog.Catalog, error) {
	if len(with) == 0 {
		return c, nil
	}
	refs, err := e.offered(with)
	if err != nil || len(refs) == 0 {
		return c, err
	}
	return c.Trying(refs...)
}

// showing is the checker whose schema a kind's page shows: that of a side or, if that has none, of an offered pack that has.
func (e *Engine) showing(side protocol.Side, kind protocol.GVK) (*verdict.Checker, error) {
	checker, err := e.serving(side)
	if err != nil || side.Pack != "" || side.Source != "" || kind.Kind == "" || checker.Catalog.BuiltIn(kind.Group) || checker.Catalog.Kind(kind) != nil {
		return checker, err
	}
	offered, err := e.offered([]string{protocol.AllPacks})
	choices := e.choicesOf(kind)
	if len(offered) == 0 || len(choices) == 0 {
		return checker, cmp.Or(err, e.samples.packFailure())
	}
	side.Pack = choices[max(0, slices.IndexFunc(choices, func(ref string) bool { return slices.Contains(offered, ref) }))]
	return e.serving(side)
}

// choicesOf has the refs of the available packs that serve a kind.
func (e *Engine) choicesOf(kind protocol.GVK) (refs []string) {
	for _, pack := range e.packs.Having(kind) {
		if pack.CRDOf(kind.Group, kind.Kind).Serves(kind.Version) {
			refs = append(refs, pack.Ref())
		}
	}
	return refs
}

// projectOf is the project whose versions are a kind's history, or nil.
func (e *Engine) projectOf(c *catalog.Catalog, kind protocol.GVK) (_ *packlist.Project, version string) {
	owner := c.OwnerOf(kind)
	if owner == nil {
		return nil, ""
	}
	// A site has the histories only of the projects that it offers.
	found, _ := e.packs.Project(owner.Name)
	if !owner.Used {
		return found, ""
	}
	return found, owner.Version
}
