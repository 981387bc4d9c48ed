package analyzer

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

var discardedMetadata = &Analyzer{
	Name: "discardedmetadata", Doc: "warns of the metadata that a server discards, whatever the kind's rules", Needs: Request,
	Run: func(p *Pass) {
		// A controller's kustomization sets its namespace on every kind whose scope Kustomize doesn't know.
		build := p.Object.Document.Build
		if isGiven := build != nil && build.Controller != "" && !build.IsChart; !p.Entry.Namespaced && p.Object.Meta("namespace") != "" && !isGiven {
			p.Report(p.Object.KeyProblem(diag.DroppedNamespace, metadataPath.Child("namespace"),
				p.Entry.Kind+" is cluster-scoped, so the namespace is dropped and the object applies to the whole cluster"))
		}
		metadata, _ := p.Object.Value["metadata"].(map[string]any)
		var discarded []string
		for _, name := range []string{"uid", "resourceVersion", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "selfLink"} {
			if !fieldpath.IsEmpty(metadata[name]) {
				discarded = append(discarded, name)
			}
		}
		if len(discarded) > 0 && !p.updates() && !p.OnlyUpdates {
			p.Report(p.Object.KeyProblem(diag.DroppedMetadata, metadataPath.Child(discarded[0]),
				"the server discards "+spelling.Names(discarded, "and")+" on create; clean the object to remove the fields that only a server sets"))
		}
	},
}
