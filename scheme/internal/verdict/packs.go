package verdict

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
)

// namePack says which pack gave a verdict, or which one would. Entry is nil for an unknown kind.
func (c *Checker) namePack(checked *protocol.Object, entry *catalog.Entry) {
	if entry != nil && entry.CRD == nil && c.Catalog.BuiltIn(entry.Group) {
		return
	}
	pack, declared, used := c.Catalog.PackOf(checked.GVK())
	if pack == nil || !used && entry != nil && checked.Verdict != protocol.Unchecked {
		return
	}
	checked.Pack = &protocol.Pack{Name: pack.Name, Title: pack.Title, Version: pack.Version, Used: used}
	if used {
		return
	}
	for i, problem := range checked.Problems {
		if problem.Code == diag.UnknownKind || problem.Code == diag.NotChecked {
			checked.Problems[i].Pack = pack.Name
		}
	}
	if entry != nil {
		return
	}
	checked.Resource, checked.Namespaced = declared.Names.Plural, declared.Namespaced()
	// A dumped cluster that lacks the kind really would refuse it.
	if c.ExcuseKindsOfPacks && c.Catalog.Dump == nil && checked.Verdict != "" {
		excuseUnknownKind(checked, diag.Note)
		checked.Basis = "Not checked: the pack " + pack.Label() + " has this kind, and isn't loaded."
	}
}
