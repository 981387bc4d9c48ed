package verdict

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

// namePack records which pack a verdict is based on, or which pack could check the object. Entry is nil for an unknown kind.
func (c *Checker) namePack(checked *protocol.Object, entry *catalog.Entry) {
	if entry != nil && entry.CRD == nil && c.Catalog.BuiltIn(entry.Group) {
		return
	}
	kind := checked.GVK()
	if entry != nil {
		kind = entry.GVK
	}
	owner := c.Catalog.OwnerOf(kind)
	if owner == nil || !owner.Used && entry != nil && checked.Verdict != protocol.Unchecked {
		return
	}
	if checked.Pack = &owner.Pack; owner.Used {
		if entry == nil && checked.CheckedBy != "" {
			checked.Basis = "Decided by the pack " + owner.Label() + ", which doesn't serve this kind."
		}
		return
	}
	for i, problem := range checked.Problems {
		if problem.Code == diag.UnknownKind || problem.Code == diag.NotChecked {
			if checked.Problems[i].Pack = owner.Name; owner.Declared.LastIn != "" {
				checked.Problems[i].Pack = owner.Ref()
			}
		}
	}
	if entry != nil {
		return
	}
	checked.Resource, checked.Namespaced = owner.Declared.Names.Plural, owner.Declared.Namespaced()
	// A dumped cluster that lacks the kind really would refuse it.
	if c.ExcuseKindsOfPacks && c.Catalog.Dump == nil && checked.Verdict != "" {
		excuseUnknownKind(checked, diag.Note)
		checked.Basis = "Not checked: the pack " + owner.Label() + " defines this kind, but isn't loaded."
	}
}

// nameOtherVersions adds a note to an object that its pack rejects and another available pack accepts.
func (c *Checker) nameOtherVersions(checked *protocol.Object, object *manifest.Object) {
	if checked.Pack == nil || !checked.Pack.Used || checked.Verdict != protocol.Rejected {
		return
	}
	passing := c.TryVersions(object, *checked, false).PassesOn
	if len(passing) == 0 {
		return
	}
	where := c.Catalog.InPacks(object.GVK, func(project *packlist.Project) packlist.Span {
		return project.Where(func(pack *packlist.Pack) bool { return slices.Contains(passing, pack.Ref()) })
	})
	note := object.Problem(diag.OtherVersion, fieldpath.Path{"kind"}, "this object fails on "+checked.Pack.Label()+", but passes on "+where)
	note.Path, note.Field = "", ""
	checked.Pack.PassesOn, checked.Problems = passing, append(checked.Problems, note)
}

// TryVersions lists the available packs that have an object's kind and, if the object was rejected, checks it
// against each. If bitByBit is set, it reads at most one new CRD, and marks the result unfinished if more remain.
func (c *Checker) TryVersions(object *manifest.Object, checked protocol.Object, bitByBit bool) (trial protocol.Trial) {
	kind, hasRead := object.GVK, false
	passes := map[string]bool{}
	for _, pack := range c.Catalog.Packs.Library.Having(kind) {
		trial.Choices = append(trial.Choices, pack.Ref())
		declared := pack.CRDOf(kind.Group, kind.Kind)
		if checked.Verdict != protocol.Rejected || pack.Ref() == checked.Pack.Ref() || !declared.Serves(kind.Version) {
			continue
		}
		if _, wasTried := passes[declared.Digest]; !wasTried {
			other, crd := c.on(pack, kind)
			if crd != nil && crd.Unread() && hasRead && bitByBit {
				trial.Unfinished = true
				continue
			}
			wasUnread := crd != nil && crd.Unread()
			if passes[declared.Digest] = crd != nil && other.accepts(object); crd != nil && crd.Unread() {
				trial.Unread++
			} else {
				hasRead = hasRead || wasUnread
			}
		}
		if passes[declared.Digest] {
			trial.PassesOn = append(trial.PassesOn, pack.Ref())
		}
	}
	return trial
}

// on returns the checker with another pack, and the kind's CRD in that pack. Both are nil if the cluster wouldn't use the pack's CRD.
func (c *Checker) on(pack *packlist.Pack, kind protocol.GVK) (*Checker, *openapi.CRD) {
	trying, err := c.Catalog.Trying(pack.Ref())
	if err != nil || trying.Kind(kind) == nil || trying.Kind(kind).Pack != pack.Label() {
		return nil, nil
	}
	other, otherCluster := *c, *c.Cluster
	other.Cluster, otherCluster.Catalog, other.TriesOtherVersions = &otherCluster, trying, false
	return &other, trying.Kind(kind).CRD
}

// accepts looks for unknown fields first. They are the usual difference, and compiling a CRD's rules takes far longer.
func (c *Checker) accepts(object *manifest.Object) bool {
	schema := schemacheck.Against(c.Catalog, c.Catalog.Kind(object.GVK), object, schemacheck.Whole)
	return schema.Err == nil && !slices.ContainsFunc(schema.Problems, func(p schemacheck.Problem) bool { return p.Code == diag.UnknownField }) &&
		c.Object(object, nil).Verdict == protocol.Accepted
}
