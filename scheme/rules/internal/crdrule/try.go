package crdrule

import (
	"context"
	"slices"

	celgo "github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apimachinery/pkg/util/version"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/apiserver/pkg/cel/library"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/rules/internal/celvalue"
)

// Try evaluates an expression of any type where a rule of a field would run. The object may be nil.
func (s *Set) Try(ctx context.Context, field, expression string, object, old map[string]any) protocol.Tried {
	at := slices.IndexFunc(s.nodes, func(n *node) bool { return n.field() == field })
	if at < 0 {
		return protocol.Tried{Failure: "The schema has no field " + field + "."}
	}
	n := s.nodes[at]
	declared := model.SchemaDeclType(n.schema, n.isResource())
	if declared == nil {
		return protocol.Tried{Failure: untyped}
	}
	// An expression that only compiles with an optional `oldSelf` is meant for a rule with optionalOldSelf.
	checked, program, err := compile(declared, expression, false)
	isOptional := err != nil
	if isOptional {
		if checked, program, _ = compile(declared, expression, true); program == nil {
			return protocol.Tried{Failure: err.Error()}
		}
	}
	tried := protocol.Tried{Type: celvalue.TypeName(checked.OutputType())}
	if checked.OutputType() == celgo.BoolType {
		estimate := rule{at: n, written: apiextensionsv1.ValidationRule{Rule: expression, OptionalOldSelf: &isOptional}}.estimate()
		tried.Estimate = &estimate
	}
	schema := n.schema
	if n.isResource() {
		schema = model.WithTypeAndObjectMeta(schema)
	}
	var spent uint64
	for _, place := range n.placesIn(object, old) {
		evaluation := protocol.Evaluation{Field: place.field(), Result: protocol.NotRun}
		switch {
		case place.old() == nil && !isOptional && readsOldSelf(checked.NativeRep()):
			evaluation.Text = needsOld
		case spent > celconfig.RuntimeCELCostBudget:
			evaluation.Text = budgetSpent
		default:
			value, details, err := program.ContextEval(ctx, place.variables(schema, isOptional))
			evaluation.Result, evaluation.Text = celvalue.Result(value, err)
			if cost := details.ActualCost(); cost != nil {
				evaluation.Cost, spent = *cost, spent+*cost
			}
		}
		tried.Evaluations = append(tried.Evaluations, evaluation)
	}
	return tried
}

func (p place) variables(schema *structural.Structural, isOptional bool) map[string]any {
	old := cel.UnstructuredToVal(p.old(), schema)
	if isOptional && p.old() == nil {
		old = types.OptionalNone
	} else if isOptional {
		old = types.OptionalOf(old)
	}
	return map[string]any{cel.ScopedVarName: cel.UnstructuredToVal(p.value, schema), cel.OldScopedVarName: old}
}

// compile compiles an expression with the variables of a rule. Kubernetes' own compiler would reject an expression that isn't a boolean.
func compile(declared *apiservercel.DeclType, expression string, isOptional bool) (*celgo.Ast, celgo.Program, error) {
	self := declared.MaybeAssignTypeName(celvalue.SelfType)
	old := self.CelType()
	if isOptional {
		old = celgo.OptionalType(old)
	}
	environments, err := baseEnvironment().Extend(environment.VersionedOptions{
		IntroducedVersion: version.MajorMinor(1, 0), DeclTypes: []*apiservercel.DeclType{self},
		EnvOptions: []celgo.EnvOption{celgo.Variable(cel.ScopedVarName, self.CelType()), celgo.Variable(cel.OldScopedVarName, old)},
	})
	if err != nil {
		return nil, nil, err
	}
	env := environments.NewExpressionsEnv()
	checked, issues := env.Compile(expression)
	if issues.Err() != nil {
		return nil, nil, issues.Err()
	}
	program, err := env.Program(checked, celgo.CostLimit(celconfig.PerCallLimit), celgo.CostTracking(&library.CostEstimator{}))
	return checked, program, err
}

func readsOldSelf(checked *ast.AST) bool {
	for _, reference := range checked.ReferenceMap() {
		if reference.Name == cel.OldScopedVarName {
			return true
		}
	}
	return false
}
