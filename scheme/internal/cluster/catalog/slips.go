package catalog

import (
	"fmt"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// excuseFor is the least severity of an unknown kind that is near a known one. Two letters can part real kinds, as in TCPRoute and TLSRoute.
func (c *Catalog) excuseFor(written, known protocol.GVK) diag.Severity {
	switch {
	case written.Group == known.Group && written.Kind == known.Kind:
		// The cluster lacks the version, which a newer CRD may have.
		return diag.Warning
	case c.BuiltIn(known.Group), isSlip(written.Group, known.Group, ".") && isSlip(written.Kind, known.Kind, ""):
		return diag.Error
	}
	return diag.Warning
}

// isSlip is true for one wrong letter, a plural, and a group without its last part.
func isSlip(written, known, separator string) bool {
	written, known = strings.ToLower(written), strings.ToLower(known)
	return spelling.Distance(written, known) <= 1 || written == known+"es" || written == strings.TrimSuffix(known, "y")+"ies" ||
		separator != "" && strings.HasPrefix(known, written+separator)
}

// slipOfPack explains a kind that is a slip for one of a pack, loaded or not. It is zero for any other.
func (c *Catalog) slipOfPack(kind protocol.GVK) Absence {
	if c.Packs.Library == nil {
		return Absence{}
	}
	// Without the list a kind is merely unknown, which is still true.
	index, _ := c.Packs.Library.Index()
	// A real kind of one project is no slip for another's.
	if len(index.Declaring(kind.Group, kind.Kind)) > 0 {
		return Absence{}
	}
	for _, pack := range index {
		for _, crd := range pack.CRDs {
			sameGroup, sameKind := crd.Group == kind.Group, crd.Names.Kind == kind.Kind
			if sameGroup != sameKind && isSlip(kind.Kind, crd.Names.Kind, "") && isSlip(kind.Group, crd.Group, ".") {
				meant := protocol.GVK{Group: crd.Group, Version: kind.Version, Kind: crd.Names.Kind}
				return Absence{Code: diag.UnknownKind, Meant: meant, Excused: diag.Error, Message: fmt.Sprintf("`%s` is unknown; did you mean %s's `%s` in `%s`?", kind, pack.Title, crd.Names.Kind, crd.Group)}
			}
		}
	}
	return Absence{}
}
