package catalog

import (
	"fmt"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// excuseFor returns the severity that an unknown kind keeps when missing schemas are ignored, if its
// name is close to a known kind. Real kinds can differ by only two letters, as TCPRoute and TLSRoute do.
func (c *Catalog) excuseFor(written, known protocol.GVK) diag.Severity {
	switch {
	case written.Group == known.Group && written.Kind == known.Kind:
		// The cluster lacks the version, which a newer CRD may have.
		return diag.Warning
	case c.BuiltIn(known.Group), isTypo(written.Group, known.Group, ".") && isTypo(written.Kind, known.Kind, ""):
		return diag.Error
	}
	return diag.Warning
}

// isTypo reports whether a name differs from a known one by one letter, by a plural ending, or by lacking the last part of a group.
func isTypo(written, known, separator string) bool {
	written, known = strings.ToLower(written), strings.ToLower(known)
	return spelling.Distance(written, known) <= 1 || written == known+"es" || written == strings.TrimSuffix(known, "y")+"ies" ||
		separator != "" && strings.HasPrefix(known, written+separator)
}

// typoOfPackKind explains a kind that is a misspelling of a kind in any known pack, loaded or not. It returns zero for any other kind.
func (c *Catalog) typoOfPackKind(kind protocol.GVK) Absence {
	if c.Packs.Library == nil {
		return Absence{}
	}
	// If the index can't be read, the kind is just reported as unknown.
	index, _ := c.Packs.Library.Index()
	// A real kind of one project isn't a misspelling of another project's kind.
	if len(index.Declaring(kind.Group, kind.Kind)) > 0 {
		return Absence{}
	}
	for _, pack := range index {
		for _, crd := range pack.CRDs {
			sameGroup, sameKind := crd.Group == kind.Group, crd.Names.Kind == kind.Kind
			if sameGroup != sameKind && isTypo(kind.Kind, crd.Names.Kind, "") && isTypo(kind.Group, crd.Group, ".") {
				meant := protocol.GVK{Group: crd.Group, Version: kind.Version, Kind: crd.Names.Kind}
				return Absence{Code: diag.UnknownKind, Meant: meant, Excused: diag.Error, Message: fmt.Sprintf("`%s` is unknown; did you mean %s's `%s` in `%s`?", kind, pack.Title, crd.Names.Kind, crd.Group)}
			}
		}
	}
	return Absence{}
}
