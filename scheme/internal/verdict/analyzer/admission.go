package analyzer

import (
	"fmt"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

var admission = &Analyzer{
	Name: "admission", Doc: "reports what admission plugins say of the object, and of a workload's Pods", Needs: Response,
	Run: func(p *Pass) {
		report := func(code diag.Code, cause server.Cause, message string) {
			problem := p.about(code, cause, message)
			problem.Related = p.View.Find(cause.Source).Related(metadataPath.Child("name"), "the "+cause.Source.Kind)
			p.Report(problem)
		}
		p.each(server.Denied, func(cause server.Cause) {
			if len(p.Exchange.Undecodable) == 0 {
				report(diag.AdmissionDenied, cause, "refused by "+decider(cause)+": "+cause.Detail)
			}
		})
		p.each(server.Warned, func(notice server.Cause) {
			report(diag.AdmissionWarning, notice, decider(notice)+" warns: "+notice.Detail)
		})
		p.each(server.PodsRefused, func(notice server.Cause) {
			which := "its Pods"
			if fitted, some := notice.Value.(int64); some {
				which = fmt.Sprintf("after %s, the rest", spelling.Count(int(fitted), "new Pod"))
			}
			report(diag.PodsRefused, notice, fmt.Sprintf("the %s is accepted, but %s would be refused by %s: %s", p.Entry.Kind, which, decider(notice), notice.Detail))
		})
		p.each(server.Webhook, func(notice server.Cause) {
			may, of := "refuse", "this object"
			if notice.Plugin == "MutatingAdmissionWebhook" {
				may = "change or refuse"
			}
			if notice.Path != nil {
				of = "each Pod"
			}
			report(diag.WebhookNotCalled, notice, fmt.Sprintf("a server would call the webhook `%s` of `%s`, which may %s %s; it wasn't called", notice.Detail, notice.Source.Name, may, of))
		})
		p.each(server.Unreadable, func(notice server.Cause) { report(diag.NotChecked, notice, notice.Detail) })
	},
}

// decider names the object that a plugin based its decision on, or the plugin itself if that is more informative.
func decider(cause server.Cause) string {
	switch {
	case cause.Plugin == "":
		return "validation"
	case cause.Source.Name == "" || cause.Source.Kind == "Namespace":
		return cause.Plugin
	}
	return fmt.Sprintf("the %s `%s`", cause.Source.Kind, cause.Source.Name)
}
