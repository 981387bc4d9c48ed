package rules

import (
	"slices"
	"sync"

	"github.com/google/cel-go/cel"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

const admissionGroup = "admissionregistration.k8s.io"

// hasExpressions reports whether a group's objects contain CEL expressions that Kubernetes' version emulation doesn't cover.
func hasExpressions(group string) bool { return group == admissionGroup || group == "resource.k8s.io" }

var languages sync.Map

// language returns the CEL environment that a release uses for new expressions, which is that of the
// release before it. The variables are untyped, since Kubernetes' own validation has checked the types.
func language(minor int) (*cel.Env, error) {
	loaded, _ := languages.LoadOrStore(minor, sync.OnceValues(func() (*cel.Env, error) {
		var variables []cel.EnvOption
		for _, name := range []string{"object", "oldObject", "request", "params", "namespaceObject", "authorizer", "variables", "device"} {
			variables = append(variables, cel.Variable(name, cel.DynType))
		}
		return environment.MustBaseEnvSet(version.MajorMinor(1, uint(minor-1))).NewExpressionsEnv().Extend(variables...)
	}))
	return loaded.(func() (*cel.Env, error))()
}

func compileOn(minor int, expression string) error {
	env, err := language(minor)
	if err != nil {
		return err
	}
	_, issues := env.Compile(expression)
	return issues.Err()
}

// newerExpressions rejects the expressions of a policy, a webhook or a device selector that only a later release can compile.
func newerExpressions(object, live map[string]any, minor int) (causes field.ErrorList) {
	fieldpath.Walk(object, func(path fieldpath.Path, value any) bool {
		expression, isText := value.(string)
		if !isText || !slices.Contains([]string{"expression", "messageExpression", "valueExpression"}, path.Key()) ||
			fieldpath.AnyScalar(live, func(stored any) bool { return stored == expression }) {
			return len(path) == 0 || path[0] != "metadata"
		}
		if err := compileOn(minor, expression); err != nil && compileOn(gate.Newest, expression) == nil {
			causes = append(causes, &field.Error{Type: field.ErrorTypeInvalid, Field: path.String(), BadValue: expression, Detail: "compilation failed: " + err.Error()})
		}
		return false
	})
	return causes
}
