package admit

import (
	"context"
	"slices"
	"strings"

	celgo "github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/rules/internal/celvalue"
)

// ExplainPolicies evaluates each expression of the validating policies by itself, for every binding and parameter
// that applies to an object. The trial may be nil.
func (r *Request) ExplainPolicies(object runtime.Object, trial *server.Trial, explained *server.Explained) {
	c := &call{Request: r, attributes: r.Attributes(object)}
	c.eachBinding(func(policy typed[validating.Policy], binding *validating.PolicyBinding) {
		// The verdict has already reported any binding that doesn't work.
		_ = c.dispatch(policy, binding, &explainer{policy: policy, binding: binding.Name, trial: trial, explained: explained})
	})
}

// explainer takes the place of a compiled policy, so that Kubernetes' dispatcher gives it exactly the same inputs.
type explainer struct {
	validating.Validator
	policy    typed[validating.Policy]
	binding   string
	trial     *server.Trial
	explained *server.Explained
}

// anyType is an expression whose result may be of any type.
type anyType string

func (e anyType) GetExpression() string    { return string(e) }
func (anyType) ReturnTypes() []*celgo.Type { return []*celgo.Type{celgo.AnyType} }

// input is all that a policy's expressions can read.
type input struct {
	compiler
	evaluate func(cel.ConditionEvaluator) ([]cel.EvaluationResult, int64, error)
	budget   int64
	label    string
}

func (e *explainer) Validate(ctx context.Context, resource schema.GroupVersionResource, attributes *admission.VersionedAttributes,
	param runtime.Object, namespace *corev1.Namespace, budget int64, authz authorizer.UnconditionalAuthorizer,
) validating.ValidateResult {
	spec := e.policy.value.Spec
	request := cel.CreateAdmissionRequest(attributes.Attributes, metav1.GroupVersionResource(resource), metav1.GroupVersionKind(attributes.VersionedKind))
	reading := func(namespace *corev1.Namespace) func(cel.ConditionEvaluator) ([]cel.EvaluationResult, int64, error) {
		return func(expressions cel.ConditionEvaluator) ([]cel.EvaluationResult, int64, error) {
			return expressions.ForInput(ctx, attributes, request, cel.OptionalVariableBindings{VersionedParams: param, Authorizer: authz}, namespace, budget)
		}
	}
	in := input{compiler: newCompiler(spec.ParamKind, spec.Variables), evaluate: reading(nil), budget: budget, label: e.binding}
	if named, hasName := param.(metav1.Object); hasName {
		in.label += ", with " + named.GetName()
	}
	// A match condition sees no namespace.
	matches := e.explainConditions(in)
	in.evaluate = reading(cel.CreateNamespaceObject(namespace))
	if e.trial != nil && e.trial.Policy == e.policy.Name {
		e.try(in)
	}
	if matches {
		e.explainRest(in, compiledValidating(e.policy).Validate(ctx, resource, attributes, param, namespace, budget, authz).Decisions)
	}
	return validating.ValidateResult{}
}

// one evaluates a single expression. Its cost includes the cost of the variables that it reads.
func (in input) one(expression cel.ExpressionAccessor) protocol.Evaluation {
	evaluation := protocol.Evaluation{Field: in.label}
	results, left, err := in.evaluate(in.CompileCondition([]cel.ExpressionAccessor{expression}, in.declared, environment.StoredExpressions))
	if evaluation.Cost = uint64(in.budget - max(left, 0)); err != nil {
		evaluation.Result, evaluation.Text = celvalue.Result(nil, err)
		return evaluation
	}
	evaluation.Result, evaluation.Text = celvalue.Result(results[0].EvalResult, results[0].Error)
	if _, isAny := expression.(anyType); !isAny && evaluation.Result == protocol.Gives {
		evaluation.Result, evaluation.Text = protocol.Fails, ""
		if results[0].EvalResult == types.True {
			evaluation.Result = protocol.Passes
		}
	}
	return evaluation
}

func (e *explainer) add(list string, index int, key string, evaluation protocol.Evaluation) {
	path, outcomes := []any{"spec", list, index, key}, &e.explained.Rules
	at := slices.IndexFunc(*outcomes, func(o server.RuleOutcome) bool { return o.Policy == e.policy.Name && slices.Equal(o.Path, path) })
	if at < 0 {
		at, *outcomes = len(*outcomes), append(*outcomes, server.RuleOutcome{Rule: server.Rule{Policy: e.policy.Name, Path: path}})
	}
	(*outcomes)[at].Evaluations = append((*outcomes)[at].Evaluations, evaluation)
}

// explainConditions evaluates the match conditions, and reports whether the policy's validations would run.
func (e *explainer) explainConditions(in input) (matches bool) {
	matches = true
	for i, condition := range e.policy.value.Spec.MatchConditions {
		evaluation := in.one(&validating.ValidationCondition{Expression: condition.Expression})
		if matches = matches && evaluation.Result == protocol.Passes; evaluation.Result == protocol.Fails {
			evaluation.Result, evaluation.Text = protocol.Gives, "false"
		}
		e.add("matchConditions", i, "expression", evaluation)
	}
	return matches
}

// explainRest takes the messages from the policy's real decisions.
func (e *explainer) explainRest(in input, decisions []validating.PolicyDecision) {
	spec := e.policy.value.Spec
	for i, variable := range spec.Variables {
		e.add("variables", i, "expression", in.one(anyType(variable.Expression)))
	}
	for i, validation := range spec.Validations {
		evaluation := in.one(&validating.ValidationCondition{Expression: validation.Expression})
		if evaluation.Result == protocol.Fails && len(decisions) == len(spec.Validations) {
			evaluation.Text = decisions[i].Message
		}
		e.add("validations", i, "expression", evaluation)
	}
	for i, annotation := range spec.AuditAnnotations {
		e.add("auditAnnotations", i, "valueExpression", in.one(anyType(annotation.ValueExpression)))
	}
	if e.explained.PolicyCosts == nil {
		e.explained.PolicyCosts = map[string]uint64{}
	}
	e.explained.PolicyCosts[e.policy.Name] = max(e.explained.PolicyCosts[e.policy.Name], in.costOf(spec.Validations))
}

// costOf returns the cost that counts against the budget. The validations share their variables, and so do the message expressions.
func (in input) costOf(validations []admissionv1.Validation) (cost uint64) {
	var checks, messages []string
	for _, validation := range validations {
		if checks = append(checks, validation.Expression); validation.MessageExpression != "" {
			messages = append(messages, validation.MessageExpression)
		}
	}
	for _, texts := range [][]string{checks, messages} {
		_, left, _ := in.evaluate(conditions(in.compiler, texts, func(text string) cel.ExpressionAccessor { return anyType(text) }))
		cost += uint64(in.budget - max(left, 0))
	}
	return cost
}

func (e *explainer) try(in input) {
	tried := &e.explained.Tried
	compiled := in.CompileCELExpression(anyType(e.trial.Expression), in.declared, environment.NewExpressions)
	if compiled.Error != nil {
		tried.Failure = strings.TrimPrefix(compiled.Error.Detail, "compilation failed: ")
		return
	}
	tried.Type, tried.Evaluations = celvalue.TypeName(compiled.OutputType), append(tried.Evaluations, in.one(anyType(e.trial.Expression)))
}
