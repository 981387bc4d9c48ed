package analyzer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

var unknownKind = &Analyzer{
	Name: "unknownkind", Doc: "says why the cluster doesn't serve a kind, and what was meant", Needs: TypeMeta,
	Run: func(p *Pass) {
		if p.Entry != nil || p.awaitsCRD() {
			return
		}
		kind := p.Object.GVK
		absence := p.Catalog.WhyAbsent(kind)
		field := "apiVersion"
		p.Excused = absence.Excused
		if absence.Instead != nil && absence.Instead.Kind != kind.Kind || absence.Meant.Group == kind.Group && absence.Meant.Kind != "" {
			field = "kind"
		}
		problem := p.Object.Refusal(absence.Code, fieldpath.Path{field}, absence.Message, fmt.Sprintf("no matches for kind %q in version %q", kind.Kind, kind.APIVersion()))
		problem.MayBeDefined = absence.Code == diag.UnknownKind && absence.Excused != diag.Error
		switch problem.Path = ""; {
		case absence.Meant.Kind != "":
			problem.Offer(changeTypeMeta(p.Object, absence.Meant))
		case absence.Instead == nil:
		case absence.Code == diag.RemovedAPI || absence.Code == diag.UnservedAPI:
			problem.Offer(p.Convert(absence.Instead))
			problem.IsConvertible = absence.Code == diag.RemovedAPI
		default:
			problem.Offer(changeTypeMeta(p.Object, absence.Instead.GVK))
		}
		p.Report(problem)
	},
}

func changeTypeMeta(object *manifest.Object, to protocol.GVK) *diag.Fix {
	version := object.Document.ReplaceString(object.Base.Child("apiVersion"), to.APIVersion())
	kind := object.Document.ReplaceString(object.Base.Child("kind"), to.Kind)
	switch {
	case to.Kind == object.GVK.Kind:
		return version
	case to.APIVersion() == object.GVK.APIVersion():
		return kind
	case version == nil || kind == nil:
		return nil
	}
	edits := append(version.Edits, kind.Edits...)
	slices.SortFunc(edits, func(a, b diag.Edit) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return &diag.Fix{Title: "Change to " + to.String(), Edits: edits, Safe: version.Safe && kind.Safe}
}
