package verdict

import (
	"fmt"

	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// asStored returns a CRD without the fields that the cluster's release drops, such as CEL rules.
func (c *Checker) asStored(crd *openapi.CRD) []byte {
	rows := emulation.For(openapi.CRDKind, c.Catalog.Target)
	if !rows.Has(emulation.Drops) {
		return crd.Raw()
	}
	value := manifest.Decode(crd.Raw())
	rows.Drop(value, nil)
	return manifest.Encode(value)
}

// releaseBasis returns a sentence on how the rules emulated another release, or other gates.
func (c *Checker) releaseBasis() (basis string) {
	if c.Catalog.Release.Name != c.Rules.Release() {
		basis = fmt.Sprintf(" It ran with the feature gates, CEL and known differences of 1.%d.", c.Catalog.Target.Minor)
	}
	if gates := c.Catalog.Target.Gates; gates != "" {
		basis += " Feature gates: " + gates + "."
	}
	return basis
}

// releaseDoubt returns a caveat if a real server of the release may answer differently.
func (c *Checker) releaseDoubt(isApply bool) string {
	switch {
	case c.Rules == nil || c.Catalog.Release.Name == c.Rules.Release():
	case c.Catalog.Target.Minor < emulation.FirstExact:
		return " " + emulation.Doubt(c.Catalog.Target.Minor)
	case isApply:
		return " Updates and admission follow " + c.Rules.Release() + ", so a real server of this release may differ."
	}
	return ""
}
