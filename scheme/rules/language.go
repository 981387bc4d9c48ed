package rules

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	admissioncel "k8s.io/apiserver/pkg/admission/plugin/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/utils/lru"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/rules/internal/celvalue"
	"github.com/kindscope/kindscope/scheme/rules/internal/crdrule"
)

func structuralOf(schema []byte) (*structural.Structural, error) {
	var versioned apiextensionsv1.JSONSchemaProps
	var internal apiextensions.JSONSchemaProps
	if err := json.Unmarshal(schema, &versioned); err != nil {
		return nil, err
	}
	if err := scheme.Convert(&versioned, &internal, nil); err != nil {
		return nil, err
	}
	return structural.NewStructural(&internal)
}

// estimated caches estimates by a schema's JSON. A CRD's versions often share
// a schema, and the workbench asks again after each edit of its object.
var estimated = lru.New(8)

func (rules) EstimateRules(schema []byte) ([]server.RuleEstimate, error) {
	if known, isKnown := estimated.Get(string(schema)); isKnown {
		return known.([]server.RuleEstimate), nil
	}
	defer hold(settings{})()
	shape, err := structuralOf(schema)
	if err != nil {
		return nil, err
	}
	estimates := crdrule.Estimate(shape)
	estimated.Add(string(schema), estimates)
	return estimates, nil
}

func (rules) CompileTrial(target gate.Target, schema []byte, trial server.Trial) protocol.Tried {
	defer hold(settings{Target: target, oldCEL: true})()
	shape, err := structuralOf(schema)
	if err != nil {
		return protocol.Tried{Failure: err.Error()}
	}
	return crdrule.NewSet(shape).Try(context.Background(), trial.Field, trial.Expression, nil, nil)
}

func (rules) Escape(name string) (string, bool) { return apiservercel.Escape(name) }

func (rules) Methods(minor int, receiver string) (methods []protocol.Completion) {
	env, err := language(minor)
	if err != nil {
		return nil
	}
	signatures := map[string]string{}
	for name, function := range env.Functions() {
		for _, overload := range function.OverloadDecls() {
			if arguments := overload.ArgTypes(); overload.IsMemberFunction() && arguments[0].TypeName() == receiver && signatures[name] == "" {
				signatures[name] = signatureOf(arguments[1:], overload.ResultType())
			}
		}
	}
	for _, macro := range env.Macros() {
		if macro.IsReceiverStyle() && !strings.HasPrefix(macro.Function(), "opt") && macro.Function() != "bind" && (receiver == "list" || receiver == "map") {
			signatures[macro.Function()] = "(x, …)"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(signatures)) {
		method := protocol.Completion{Label: name, Insert: name + "(", Detail: signatures[name]}
		if strings.HasPrefix(method.Detail, "()") {
			method.Insert += ")"
		}
		methods = append(methods, method)
	}
	return methods
}

func signatureOf(arguments []*types.Type, result *types.Type) string {
	names := make([]string, len(arguments))
	for i, argument := range arguments {
		names[i] = celvalue.TypeName(argument)
	}
	return "(" + strings.Join(names, ", ") + ") → " + celvalue.TypeName(result)
}

func (rules) PolicyVariableSchemas() map[string][]byte {
	request, _ := json.Marshal(schemaOf(admissioncel.BuildRequestType()))
	namespace, _ := json.Marshal(schemaOf(admissioncel.BuildNamespaceType()))
	return map[string][]byte{"request": request, "namespaceObject": namespace}
}

// schemaOf describes a type of CEL in OpenAPI's terms.
func schemaOf(declared *apiservercel.DeclType) map[string]any {
	switch {
	case declared.IsList():
		return map[string]any{"type": "array", "items": schemaOf(declared.ElemType)}
	case declared.IsMap():
		return map[string]any{"type": "object", "additionalProperties": schemaOf(declared.ElemType)}
	case declared.IsObject():
		properties := map[string]any{}
		for name, field := range declared.Fields {
			properties[name] = schemaOf(field.Type)
		}
		return map[string]any{"type": "object", "properties": properties}
	}
	return map[string]any{"type": map[string]string{"string": "string", "bool": "boolean", "int": "integer"}[declared.TypeName()]}
}
