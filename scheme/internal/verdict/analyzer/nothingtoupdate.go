package analyzer

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

var nothingToUpdate = &Analyzer{
	Name: "nothingtoupdate", Doc: "refuses an update of a subresource that the kind lacks, or of an object that doesn't exist", Needs: Request,
	Run: func(p *Pass) {
		if server.IsLight || !p.OnlyUpdates {
			return
		}
		isUnserved := LacksSubresource(p.Catalog, p.Target, p.Subresource)
		if p.Exchange != nil {
			p.each(server.Unserved, func(server.Cause) { isUnserved = true })
		}
		if isUnserved {
			p.Report(noSubresource(p))
		} else if p.HasNothingToUpdate() {
			p.Report(noLiveObject(p))
		}
	},
}

// HasNothingToUpdate reports whether a server would answer an update with 404 Not Found.
func (p *Pass) HasNothingToUpdate() bool {
	return !server.IsLight && p.OnlyUpdates && (p.View.Old == nil && p.View.Gap == "" && !p.createsThroughStatus() || LacksSubresource(p.Catalog, p.Target, p.Subresource))
}

// createsThroughStatus is true of the two kinds for which a server creates a missing object when its status is updated.
func (p *Pass) createsThroughStatus() bool {
	if server.IsLight || p.Subresource != protocol.StatusSubresource || p.Target == nil || p.View.Old != nil || p.View.Name == "" || !p.Catalog.BuiltIn(p.Target.Group) {
		return false
	}
	return p.Target.Kind == "Service" || p.Target.Kind == "ValidatingAdmissionPolicy" && p.View.IsServerSide()
}

// LacksSubresource reports whether a kind is known not to have a subresource. It is false
// if the discovery data doesn't list subresources, as with `kubectl api-resources`.
func LacksSubresource(served *catalog.Catalog, entry *catalog.Entry, name string) bool {
	return name != "" && len(entry.Verbs) > 0 && !served.Summary && !entry.HasSubresource(name)
}

func noSubresource(p *Pass) diag.Problem {
	message := fmt.Sprintf("`%s` has no `%s` subresource", p.Target.Qualified(), p.Subresource)
	if p.Target.CRD != nil {
		message += fmt.Sprintf(" in %s; its CRD would need `subresources.%s`", p.Target.Version, p.Subresource)
	}
	problem := p.fromServer(diag.NoSubresource, fieldpath.Path{"kind"}, message, "the server could not find the requested resource")
	problem.Path = ""
	return problem
}

func noLiveObject(p *Pass) diag.Problem {
	name, view := metadataPath.Child("name"), p.View
	where := ""
	if view.Namespace != "" {
		where = " in the namespace `" + view.Namespace + "`"
	}
	switch {
	case view.Name == "":
		return p.Object.Refusal(diag.Required, name, "is required, because an update looks up the live object by name", "resource name may not be empty")
	case view.Candidates != "":
		return p.Object.Problem(diag.NoLiveObject, name,
			"a Scale doesn't say which kind it belongs to, and several live objects have this name ("+view.Candidates+"). Give the object itself, with the new replica count")
	case view.GVK == protocol.ScaleKind:
		return p.Object.Problem(diag.NoLiveObject, name, "no live object of this name"+where+" has a `scale` subresource")
	}
	problem := p.fromServer(diag.NoLiveObject, name, "the live objects have no "+p.Target.Kind+" of this name"+where+", and an update can't create one",
		fmt.Sprintf("%s %q not found", p.Target.Qualified(), view.Name))
	if view.Namesake != nil {
		problem.Related = view.Namesake.Related(name, "there is one in `"+view.Namesake.Namespace+"`")
	}
	return problem
}
