package analyzer

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

var order = &Analyzer{
	Name: "order", Doc: "finds an object whose Namespace or CRD isn't there when an apply comes to it", Needs: TypeMeta,
	Run: func(p *Pass) {
		if p.View == nil {
			return
		}
		if p.awaitsCRD() {
			kind := p.Object.GVK
			problem := p.Object.Refusal(diag.OutOfOrder, fieldpath.Path{"kind"}, "the CRD of `"+kind.Kind+"` "+whyNotYet(p.View.KindAt),
				fmt.Sprintf("no matches for kind %q in version %q", kind.Kind, kind.APIVersion()))
			problem.Path, problem.Related = "", []diag.Related{p.View.KindAt.Related}
			p.Report(problem)
		}
		path, name := metadataPath.Child("namespace"), p.View.Namespace
		notFound := fmt.Sprintf("namespaces %q not found", name)
		switch at := p.View.NamespaceAt; {
		case p.Object.Document.Applied().CreatesNamespace && name == p.Object.Document.Applied().Namespace:
		case p.View.InNamespace == live.Unlisted:
			p.Report(p.Object.Problem(diag.UnlistedNamespace, path, "the Namespace `"+name+"` isn't among the live objects, so Kindscope assumes that it exists; if it doesn't, the server rejects this object"))
		case p.View.InNamespace == live.Missing && at.File == "":
			p.Report(p.fromServer(diag.OutOfOrder, path, "the cluster has no Namespace `"+name+"`, and the input doesn't create it", notFound))
		case p.View.InNamespace == live.Missing:
			problem := p.fromServer(diag.OutOfOrder, path, "the Namespace `"+name+"` "+whyNotYet(at), notFound)
			problem.Related = []diag.Related{at.Related}
			p.Report(problem)
		}
	},
}

// awaitsCRD reports whether the kind is unknown only because the input's CRD of it hasn't been installed.
func (p *Pass) awaitsCRD() bool {
	return p.View != nil && p.View.KindAt.File != "" && (!p.View.KindAt.Passed || len(p.Catalog.Named(p.Object.GVK.Kind)) == 0)
}

func whyNotYet(defined live.Definition) string {
	if defined.Passed {
		return "is rejected, so it doesn't exist when this object is applied"
	}
	return "comes later in the input, and kubectl applies in order. Move it ahead of this object"
}
