package analyzer

import (
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

var readOnlyKind = &Analyzer{
	Name: "readonlykind", Doc: "refuses a kind that can't be created", Needs: Request,
	Run: func(p *Pass) {
		if len(p.Entry.Verbs) > 0 && !slices.Contains(p.Entry.Verbs, "create") {
			p.Report(p.fromServer(diag.ReadOnlyKind, fieldpath.Path{"kind"},
				fmt.Sprintf("`%s` can't be created, only read", p.Entry.Qualified()), "the server does not allow this method on the requested resource"))
		}
	},
}
