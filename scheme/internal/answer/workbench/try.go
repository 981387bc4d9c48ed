package workbench

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

const wholeObject = "the whole object"

func scopeOfField(field string) string { return cmp.Or(field, wholeObject) }
func scopeOfPolicy(name string) string { return "the policy " + name }

// eachField visits the fields that a rule can stand at, spelled as server.Rule.Field is.
func eachField(field string, schema *openapi.Schema, visit func(string, *openapi.Schema)) {
	if schema == nil {
		return
	}
	visit(field, schema)
	for _, name := range schema.FieldNames() {
		if isOwn := field != "" && !schema.Embedded || !slices.Contains([]string{"apiVersion", "kind", "metadata"}, name); isOwn {
			eachField(strings.TrimPrefix(field+"."+name, "."), schema.Field(name), visit)
		}
	}
	if inner := cmp.Or(schema.Item(), schema.Values()); inner != nil && (inner.Type != "" || inner.IntOrString) {
		eachField(field+"[*]", inner, visit)
	}
}

// scopes lists where an expression can be tried. The kind may be nil.
func (w *Workbench) scopes(k *kind) (scopes []string, preferred string) {
	for _, p := range w.defined.policies {
		scopes = append(scopes, scopeOfPolicy(p.Meta("name")))
	}
	if k != nil {
		eachField("", k.schema, func(field string, _ *openapi.Schema) { scopes = append(scopes, scopeOfField(field)) })
	}
	if len(w.defined.policies) == 0 && slices.Contains(scopes, "spec") {
		return scopes, "spec"
	}
	return scopes, append(scopes, "")[0]
}

// scope is one of the scopes: a policy, a field of the kind, or neither when there is none.
type scope struct {
	policy *policy
	field  string
	schema *openapi.Schema
}

func (w *Workbench) scopeNamed(name string, k *kind) (found scope) {
	if scopes, preferred := w.scopes(k); !slices.Contains(scopes, name) {
		name = preferred
	}
	if at := slices.IndexFunc(w.defined.policies, func(p policy) bool { return scopeOfPolicy(p.Meta("name")) == name }); at >= 0 {
		found.policy = &w.defined.policies[at]
	} else if k != nil {
		eachField("", k.schema, func(field string, schema *openapi.Schema) {
			if scopeOfField(field) == name {
				found.field, found.schema = field, schema
			}
		})
	}
	return found
}

// Try evaluates an expression as if it were a rule at a field, or a variable of a policy.
func (w *Workbench) Try(asked protocol.BenchTrial) protocol.Tried {
	const mostShown = 50
	s := w.readObject()
	k := w.kindOf(s)
	at := w.scopeNamed(asked.At, k)
	trial := server.Trial{Field: at.field, Expression: asked.Expression}
	var tried protocol.Tried
	switch {
	case at.policy != nil:
		trial.Policy = at.policy.Meta("name")
	case at.schema == nil:
		return protocol.Tried{Note: "To try an expression, first add a CRD or a policy."}
	default:
		if tried = w.base.Rules.CompileTrial(w.checker.Catalog.Target, k.raw, trial); tried.Failure != "" {
			return tried
		}
	}
	s = w.send(s, &trial)
	if at.policy != nil {
		tried = s.Tried
	} else if k.isOfObject {
		tried.Evaluations = s.Tried.Evaluations
	}
	switch count := len(tried.Evaluations); {
	case count > mostShown:
		tried.Evaluations, tried.Note = tried.Evaluations[:mostShown], "These are the first "+strconv.Itoa(mostShown)+" of "+strconv.Itoa(count)+" results."
	case count > 0 || tried.Failure != "":
	case s.object == nil:
		tried.Note = "There is no object to try it on."
	case !s.IsExplained:
		tried.Note = s.whyUnexplained()
	case at.policy != nil:
		tried.Note = notMatched
	case !k.isOfObject:
		tried.Note = "It didn't run, since the object isn't of this kind and version."
	default:
		tried.Note = "The object has no `" + at.field + "`, so a rule there wouldn't run."
	}
	return tried
}
