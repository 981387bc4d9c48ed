package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/pack"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// Owner is the pack that a kind belongs to.
type Owner struct {
	protocol.Pack
	// Declared is the kind's CRD in the lock list. It is nil when the pack is Used.
	Declared *packlist.CRD
}

// OwnerOf finds the pack that has a kind, in any version. It returns nil
// if the kind comes from the user's own CRDs, or no known project has it.
func (c *Catalog) OwnerOf(kind protocol.GVK) *Owner {
	if own := sameGroup(c, kind); own == nil || own.CRD == nil {
		c = c.Answering(kind.Group)
	}
	used := func(p *packlist.Pack) *Owner {
		return &Owner{Pack: protocol.Pack{Name: p.Name, Title: p.Title, Version: p.Version, Used: true}}
	}
	entry := c.Listed(kind)
	// A dump may also serve versions that the pack lacks.
	if entry == nil || entry.CRD == nil {
		entry = sameGroup(c, kind)
	}
	switch {
	case entry != nil && entry.CRD != nil && entry.CRD.Pack != nil:
		owner := used(entry.CRD.Pack)
		owner.ChosenOver = c.chosenOver[entry.CRD]
		return owner
	case entry != nil && entry.CRD != nil, c.Packs.Library == nil, c.BuiltIn(kind.Group), c.unserved[protocol.GVK{Group: kind.Group, Kind: kind.Kind}] != "":
		return nil
	}
	declaring := c.Packs.Library.Declaring(kind)
	if len(declaring) == 0 || entry == nil && c.withholds(kind.Group, kind.Kind) {
		return nil
	}
	// If two projects declare the kind, prefer the one that serves this version.
	project := declaring[max(0, slices.IndexFunc(declaring, func(e *packlist.Entry) bool { return e.CRDOf(kind.Group, kind.Kind).Serves(kind.Version) }))]
	if installed := c.installed(project.Name); installed != nil && entry == nil {
		return used(installed.Pack)
	}
	declared := project.CRDOf(kind.Group, kind.Kind)
	return &Owner{Pack: protocol.Pack{Name: project.Name, Title: project.Title, Version: cmp.Or(declared.LastIn, project.Versions[0].Version)}, Declared: declared}
}

// installed returns the pack that decides which of a project's kinds are served, or nil.
func (c *Catalog) installed(project string) *pack.Pack {
	if leading := c.Packs.Leading; leading != nil && leading.Name == project {
		return leading
	}
	if at := slices.IndexFunc(c.Packs.Chosen, func(p *pack.Pack) bool { return p.Name == project }); at >= 0 && (c.Dump == nil || !c.Packs.areOffers) {
		return c.Packs.Chosen[at]
	}
	return nil
}

// absentButDeclared explains a kind that a pack declares. It is zero for any other.
func (c *Catalog) absentButDeclared(kind protocol.GVK) Absence {
	owner, other := c.OwnerOf(kind), sameGroup(c, kind)
	if owner == nil || !owner.Used && other != nil {
		return Absence{}
	}
	if !owner.Used {
		message := fmt.Sprintf("`%s` is a kind of %s (`%s`, %s), ", kind, owner.Title, owner.Declared.Names.Plural, protocol.Resource{Namespaced: owner.Declared.Namespaced()}.Scope())
		if c.Dump != nil {
			return Absence{Code: diag.UnknownKind, IsGone: true, Message: message + "which " + c.Name() + " doesn't serve"}
		}
		return Absence{Code: diag.UnknownKind, Message: message + "and the pack `" + owner.Name + "` isn't loaded"}
	}
	served := c.InPacks(kind, func(p *packlist.Project) packlist.Span { return p.Serving(kind.Group, kind.Version, kind.Kind) })
	if served != "" {
		served = " (served in " + served + ")"
	}
	if other == nil {
		return Absence{Code: diag.UnknownKind, IsGone: true, Excused: diag.Warning, Message: fmt.Sprintf("the pack %s doesn't serve `%s`%s, or any other version of that kind", owner.Label(), kind, served)}
	}
	return Absence{Code: diag.WrongAPIVersion, Instead: other, Message: fmt.Sprintf("the pack %s doesn't serve %s in version `%s`%s; use `%s`", owner.Label(), kind.Kind, kind.Version, served, other.APIVersion())}
}

// InPacks describes the versions that mark selects in each project that declares a kind, as in "gateway-api v1.2.1–v1.6.1".
func (c *Catalog) InPacks(kind protocol.GVK, mark func(*packlist.Project) packlist.Span) string {
	var places []string
	for _, entry := range c.Packs.Library.Declaring(kind) {
		// If a project's history can't be read, the message just leaves it out.
		if project, err := c.Packs.Library.Project(entry.Name); err == nil {
			if ranges := project.Ranges(mark(project)); ranges != "" {
				places = append(places, project.Name+" "+ranges)
			}
		}
	}
	return strings.Join(places, " and ")
}

// OriginOf names a CRD, its pack if it has one, and any other packs that also declare it.
func (c *Catalog) OriginOf(entry *Entry) string {
	if len(entry.ChosenOver) == 0 {
		return entry.CRD.Origin()
	}
	return entry.CRD.Origin() + ", which is used instead of " + spelling.Join(entry.ChosenOver, "and")
}

// OverlapNotes has a note for each pair of packs that declare the same CRDs, saying which pack is used.
func (c *Catalog) OverlapNotes() (notes []string) {
	shared := map[[2]string][]string{}
	for crd, losers := range c.chosenOver {
		for _, loser := range losers {
			pair := [2]string{crd.Pack.Name, loser}
			shared[pair] = append(shared[pair], crd.Name())
		}
	}
	for pair, names := range shared {
		what := "`" + names[0] + "`"
		if len(names) > 1 {
			what = spelling.Count(len(names), "CRD")
		}
		notes = append(notes, fmt.Sprintf("The packs %s and %s both declare %s, and %[1]s is used. A pack that you chose by name takes precedence. Otherwise, the first in alphabetical order is used.", pair[0], pair[1], what))
	}
	slices.Sort(notes)
	return notes
}
