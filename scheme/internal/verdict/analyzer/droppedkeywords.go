package analyzer

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

var droppedKeywords = &Analyzer{
	Name: "droppedkeywords", Doc: "warns of misspelled keywords inside a CRD's `items` and `additionalProperties`, where decoding isn't strict", Needs: Response,
	Run: func(p *Pass) {
		if !openapi.IsCRD(p.Entry.GVK) || !p.Exchange.Accepted() {
			return
		}
		for _, path := range fieldpath.Missing(p.Object.Value, manifest.Decode(p.Exchange.Stored)) {
			value, _ := path.Get(p.Object.Value)
			if !fieldpath.IsEmpty(value) && slices.Contains(path, any("openAPIV3Schema")) && !p.releaseHas(emulation.Drops, path) {
				p.Report(p.Object.KeyProblem(diag.DroppedField, path, "this isn't a valid keyword in a CRD's schema, and the server silently drops it here"))
			}
		}
	},
}
