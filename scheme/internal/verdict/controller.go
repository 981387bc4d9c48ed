package verdict

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/analyzer"
	"github.com/kindscope/kindscope/scheme/internal/verdict/exchange"
)

// verbOf returns the verb with which a controller sends an object, or Create if there
// is no controller. Replacing a live object is checked as a forced server-side apply.
func verbOf(sent document.Apply, exists bool) server.Verb {
	switch {
	case sent.Controller == "" || sent.IsReplacing && !exists:
		return server.Create
	case sent.IsServerSide || sent.IsReplacing:
		return server.ServerSideApply
	}
	return server.ClientSideApply
}

// addController changes a request to the one that Flux or Argo CD would send. Both force conflicts with other field managers.
func addController(request *server.Request, doc document.Document) {
	if sent := doc.Applied(); sent.Controller != "" && !doc.Build.IsCreatedAnew {
		request.Verb, request.Manager, request.Force = verbOf(sent, request.Old != nil), sent.Manager, true
	}
}

// explainMerge improves the errors for a custom object that a controller applies and that
// has a value of the wrong type. The field manager stops at the first such value and
// gives little detail, so use the response to a plain create if that is rejected too.
func explainMerge(pass *analyzer.Pass, request server.Request, send func(server.Request) (*exchange.Exchange, error)) {
	causes := pass.Exchange.Causes
	if server.IsLight || pass.OnlyUpdates || pass.Object.Document.Applied().Controller == "" || pass.Entry.CRD == nil || len(causes) == 0 || causes[0].Reason != server.Unmergeable {
		return
	}
	request.Verb, request.Old = server.Create, nil
	if created, err := send(request); err == nil && len(created.AsWritten.Causes) > 0 {
		pass.Exchange = created
	}
}

// howToRecreate is keyed by a controller's field manager. Helm has no such option.
var howToRecreate = map[string]string{
	"kustomize-controller": " (`force: true` in its Kustomization)",
	"argocd-controller":    " (the sync options `Force=true,Replace=true`)",
}

// followController turns errors into warnings where a controller's settings avoid them, and adapts the advice to the controller.
func followController(checked *protocol.Object, pass *analyzer.Pass) {
	sent := pass.Object.Document.Applied()
	for i, problem := range checked.Problems {
		why := ""
		switch isMerged := sent.IsServerSide && !sent.IsReplacing; {
		case !problem.IsError():
		case problem.Code == diag.ImmutableField && sent.IsCreatedOnce:
			why = sent.Controller + " only creates this object, and never updates it"
		case problem.Code == diag.ImmutableField && sent.Recreates:
			why = sent.Controller + " is configured to force such a change, so it deletes the object and creates it again"
			problem.Message, _, _ = strings.Cut(problem.Message, ": ")
		case problem.Code == diag.ImmutableField && sent.Controller != "":
			checked.Problems[i].Message = strings.Replace(problem.Message, " (`kubectl replace --force`)", howToRecreate[sent.Manager], 1)
		case problem.Code == diag.UnknownField && sent.SkipsValidation && !isMerged:
			why = "With `Validate=false` the server drops it"
		case problem.MayBeDefined && sent.AwaitsCRD:
			why = "With `SkipDryRunOnMissingResource=true` its CRD may be installed later"
			checked.CheckedBy, checked.Basis = "", "Not checked: the kind is unknown."
		case problem.Code == diag.UnsupportedValue && isAddedByFluxOperator(problem, pass):
			why = "The Flux Operator adds this kind to the CRD, so it is accepted only in clusters where the operator installs Flux"
		case sent.Manager == "kustomize-controller" && !pass.Object.Document.Build.HasOwnVariables && strings.Contains(problem.Excerpt, "${"):
			checked.Problems[i].Message = withSentence(problem.Message, "Flux doesn't substitute variables or their defaults unless `postBuild` sets at least one variable")
		case problem.Code == diag.LastAppliedSize && sent.Controller != "":
			checked.Problems[i].Message = strings.Replace(problem.Message, "`kubectl apply --server-side`", "the sync option `ServerSideApply=true`", 1)
		}
		if why != "" {
			checked.Problems[i].Severity, checked.Problems[i].Message = diag.Warning, withSentence(problem.Message, why)
		}
	}
}

// isAddedByFluxOperator reports whether a problem is about an enum value that
// the pack's CRD lacks, but that the Flux Operator adds to it in many clusters.
func isAddedByFluxOperator(problem diag.Problem, pass *analyzer.Pass) bool {
	return pass.Entry != nil && pass.Entry.Group == "notification.toolkit.fluxcd.io" && pass.Entry.Pack != "" && strings.HasSuffix(problem.Path, ".kind") &&
		slices.ContainsFunc([]string{`"FluxInstance"`, `"ResourceSet"`, `"ResourceSetInputProvider"`}, func(kind string) bool { return strings.HasPrefix(problem.Message, kind) })
}

// AwaitingCRDs returns the result with unknown kinds as warnings. It is for
// a cluster that also gets unchecked objects, which may include their CRDs.
func (r *Result) AwaitingCRDs() *Result {
	isAwaited := func(p diag.Problem) bool { return p.MayBeDefined && p.IsError() }
	if !slices.ContainsFunc(r.AllProblems(), isAwaited) {
		return r
	}
	excused := *r
	excused.Objects = slices.Clone(r.Objects)
	for i := range excused.Objects {
		object := &excused.Objects[i]
		if at := slices.IndexFunc(object.Problems, isAwaited); at >= 0 {
			object.Problems = slices.Clone(object.Problems)
			if object.Problems[at].Severity = diag.Warning; object.Verdict != "" && !diag.HasError(object.Problems) {
				object.Verdict, object.CheckedBy, object.Basis = protocol.Unchecked, "", "Not checked: the kind is unknown, and a unit that isn't checked may define it."
			}
		}
	}
	return &excused
}

func withSentence(message, next string) string {
	if strings.HasSuffix(message, "?") {
		return message + " " + next
	}
	return message + ". " + next
}

// doubtValues turns errors into warnings if the object's chart also has values
// that can't be read. Only an error in the literal text of a file is certain.
func doubtValues(checked *protocol.Object, object *manifest.Object) {
	doc := object.Document
	source := doc.Applied().UnknownValues
	if source == "" || checked.Verdict == "" {
		return
	}
	for i, problem := range checked.Problems {
		problem.Span = doc.InFile(problem.Span)
		if problem.IsError() && (problem.Code == diag.Required || !doc.Build.IsWritten(problem)) {
			checked.Problems[i].Severity, checked.Problems[i].Message = diag.Warning, withSentence(problem.Message, "The values of "+source+" aren't known, and may change this result")
		}
	}
	if !diag.HasError(checked.Problems) {
		checked.Verdict, checked.Stored, checked.Basis = protocol.Unchecked, nil, "No definite error was found, but the chart also uses the values of "+source+", which aren't known."
	}
}

// checkDecryption reports an object that is encrypted with SOPS but won't be
// decrypted. Its encrypted values have been treated as unknown until now.
func (c *Checker) checkDecryption(checked *protocol.Object, object *manifest.Object) {
	path := fieldpath.Path{"sops"}
	block := path.Map(object.Value)
	if server.IsLight || !object.Document.Applied().LacksDecryption || block == nil || checked.Verdict == "" {
		return
	}
	// An operator's own kind may have the block as a field.
	if schema := c.schemaOf(object); !c.Catalog.BuiltIn(object.GVK.Group) && (schema == nil || schema.PreserveUnknown || schema.Field("sops") != nil) {
		return
	}
	problem := object.KeyProblem(diag.NotDecrypted, path, "this object is encrypted with SOPS, but its Flux Kustomization has no `spec.decryption`, so the apply fails")
	if problem.Path = ""; block["mac"] == nil {
		problem.Severity, problem.Message = diag.Warning, "a file of this Secret is encrypted with SOPS, but its Flux Kustomization has no `spec.decryption`, so the Secret contains the encrypted text"
	} else {
		checked.Verdict, checked.Basis = protocol.Rejected, "Decided by Flux, which refuses to apply an encrypted object."
	}
	checked.Problems = append(slices.DeleteFunc(checked.Problems, func(p diag.Problem) bool { return p.Code == diag.UnknownValue }), problem)
}
