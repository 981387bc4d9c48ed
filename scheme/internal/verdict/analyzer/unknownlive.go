package analyzer

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

var unknownLive = &Analyzer{
	Name: "unknownlive", Doc: "says when the verdict on an apply depends on something that the snapshot lacks", Needs: Request,
	Run: func(p *Pass) {
		if why := p.Undecided(); why != "" {
			p.Report(p.Object.Problem(diag.UnknownLive, metadataPath.Child("name"), "not checked: "+why))
		}
	},
}

// Undecided says why the outcome of an apply can't be determined, or returns "".
func (p *Pass) Undecided() (why string) {
	if p.View != nil && p.View.Gap != "" {
		return "the live object is missing from the snapshot (" + p.View.Gap + "), so it isn't known whether this creates or updates it"
	}
	if p.createsThroughStatus() {
		return "this " + p.Target.Kind + " isn't among the live objects; for this kind, the server then creates the object without the status that was sent"
	}
	if p.Exchange != nil && !p.Exchange.Rejected() {
		p.each(server.Undecided, func(notice server.Cause) { why = notice.Detail })
	}
	return why
}
