package rules

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/kubernetes/pkg/apis/core"
	podsecurity "k8s.io/pod-security-admission/api"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/rules/internal/admit"
)

func (r *run) admission() *admit.Request {
	return &admit.Request{
		Ctx: r.ctx, Cluster: r.request.Context, Resource: r.request.Resource, Subresource: r.request.Subresource, Kind: r.gvk(), Namespace: r.request.Namespace, User: r.user(),
		Scheme: r.kind, Types: r.kind.types, Old: r.old, OldIsManifest: r.request.OldIsManifest, Copies: r.copies,
	}
}

// mutate is admission's first phase. If a policy changes the object, every plugin runs a second time.
func mutate(r *run) {
	if r.request.Context == nil {
		return
	}
	request := r.admission()
	attributes := request.Attributes(r.object)
	r.mutateOnce(request, attributes)
	if again := attributes.GetReinvocationContext(); again.ShouldReinvoke() && !r.ended {
		again.SetIsReinvoke()
		r.mutateOnce(request, attributes)
	}
}

func (r *run) mutateOnce(request *admit.Request, attributes admission.Attributes) {
	for _, plugin := range admit.Mutating {
		var before []byte
		if r.request.Trace {
			before = r.encoded(r.object)
		}
		outcome := plugin.Run(request, attributes)
		if r.unvalidated {
			continue
		}
		var changes []protocol.Fact
		if r.request.Trace {
			changes = changeFacts(before, r.encoded(r.object))
		}
		if attributes.GetReinvocationContext().IsReinvoke() {
			plugin.Name += ", again"
			if len(changes) == 0 {
				outcome.Facts = nil
			}
		}
		outcome.Facts = append(outcome.Facts, changes...)
		r.addOutcome(plugin, outcome)
		// An object whose namespace is missing can still be validated, so that all its problems are reported at once.
		if r.ended = slices.ContainsFunc(outcome.Causes, func(cause server.Cause) bool { return cause.Reason != server.NoNamespace }); r.ended {
			return
		}
	}
}

// checkNamespaceLabels validates a Namespace's Pod Security labels. It is the
// only check of a default plugin that depends on nothing but the object itself.
func checkNamespaceLabels(r *run) {
	namespace, isNamespace := r.object.(*core.Namespace)
	if !isNamespace || r.unvalidated {
		return
	}
	_, causes := podsecurity.PolicyToEvaluate(namespace.Labels, podsecurity.Policy{})
	if r.old != nil {
		if _, before := podsecurity.PolicyToEvaluate(metadataOf(r.old).GetLabels(), podsecurity.Policy{}); reflect.DeepEqual(causes, before) {
			causes = nil
		}
	}
	r.addCauses(r.differing.causes(causes))
	r.record(func() protocol.Step {
		return protocol.Step{Title: "Admission: PodSecurity", Stage: protocol.AdmissionStage, Func: "api.PolicyToEvaluate", Text: "A namespace's Pod Security labels must name a level and a version."}
	})
}

// admitValid is admission's second phase, which sees only valid objects. Unlike a server, it continues after a plugin rejects the object.
func admitValid(r *run) {
	if r.request.Context == nil || r.unvalidated || r.response.Rejected() {
		return
	}
	request := r.admission()
	for _, plugin := range admit.Validating {
		ask := func(object runtime.Object) admit.Outcome { return plugin.Run(request, request.Attributes(object)) }
		outcome := ask(r.object)
		r.place(&outcome, ask)
		r.addOutcome(plugin, outcome)
		r.response.Quotas, r.response.Counted = append(r.response.Quotas, outcome.Quotas...), append(r.response.Counted, outcome.Counted...)
	}
}

// place finds the field that causes each of a plugin's denials and warnings, since plugins
// don't name one. It looks for the field whose removal makes the objection disappear.
func (r *run) place(outcome *admit.Outcome, ask func(runtime.Object) admit.Outcome) {
	const mostPlaced = 20
	answers, placed := map[string][]server.Cause{}, 0
	objections := func(value map[string]any) []server.Cause {
		body := manifest.Encode(value)
		if _, asked := answers[string(body)]; !asked {
			answers[string(body)] = nil
			if object, err := r.kind.read(body); err == nil {
				again := ask(object)
				answers[string(body)] = append(again.Causes, again.Notices...)
			}
		}
		return answers[string(body)]
	}
	for _, causes := range [][]server.Cause{outcome.Causes, outcome.Notices} {
		for i, cause := range causes {
			if cause.Path != nil || cause.Reason != server.Denied && cause.Reason != server.Warned || placed == mostPlaced {
				continue
			}
			placed++
			object := manifest.Decode(r.encoded(r.object))
			blamed := blame(object, func(value map[string]any) bool {
				return !slices.ContainsFunc(objections(value), func(other server.Cause) bool { return other.Detail == cause.Detail })
			})
			causes[i].Path = narrowToRead(blamed, cause.Expression, object)
		}
	}
}

// addOutcome adds a plugin's outcome to the response. A plugin that had nothing to check adds no step to the trace.
func (r *run) addOutcome(plugin admit.Plugin, outcome admit.Outcome) {
	for _, cause := range outcome.Causes {
		r.refuse(cause)
	}
	for _, notice := range outcome.Notices {
		r.notice(notice)
		if notice.Reason == server.Warned {
			outcome.Facts = append(outcome.Facts, protocol.Fact{Name: "warning", Value: notice.Detail})
		}
	}
	if len(outcome.Facts)+len(outcome.Causes) > 0 {
		r.record(func() protocol.Step {
			return protocol.Step{Title: "Admission: " + plugin.Name, Stage: protocol.AdmissionStage, Func: plugin.Func, Text: plugin.Text, Facts: outcome.Facts}
		})
	}
}
