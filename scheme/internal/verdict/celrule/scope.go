package celrule

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// scope is what is known of the object in one case of a proof.
type scope struct {
	variables map[string]Field
	// set says, by path, which optional fields this case assumes to be set.
	set map[string]bool
}

// reference is a variable, or a field below one.
type reference struct {
	Field
	path string
	// decided is set when it is known whether the value is there.
	decided, present bool
	// fixed is the value that a new field takes from its default.
	fixed any
}

// resolve finds the variable or field that an expression names. The result has no path
// if the expression is anything else, or is nested in a value that may be missing.
func (s scope) resolve(e expression) reference {
	name, _ := e.Value.(string)
	if field := s.variables[name]; e.Op == server.Variable && field.Before != nil && field.After != nil {
		return reference{Field: field, path: name, decided: true, present: true}
	}
	if e.Op != server.Select {
		return reference{}
	}
	holder := s.resolve(e.Args[0])
	if !holder.present || holder.Before == nil || holder.After.Field(name) == nil {
		return reference{}
	}
	r := reference{Field: Field{holder.Before.Field(name), holder.After.Field(name)}, path: holder.path + "." + name}
	value, defaulted := r.After.DefaultValue()
	switch {
	case r.Before == nil && holder.Before.Closed():
		r.decided, r.present, r.fixed = true, defaulted, value
	case r.Before == nil || r.Before.Nullable || r.After.Nullable:
		return reference{}
	case defaulted || slices.Contains(holder.Before.Required, name):
		r.decided, r.present = true, true
	default:
		r.present, r.decided = s.set[r.path]
	}
	return r
}

// undecided is the path of the first optional field that an expression reads, or "".
func (s scope) undecided(e expression) string {
	if e.Op == optionalSelect {
		e = selection(e)
	}
	if r := s.resolve(e); r.path != "" && !r.decided {
		return r.path
	}
	for _, argument := range e.Args {
		if path := s.undecided(argument); path != "" {
			return path
		}
	}
	return ""
}

// over is the scope of a macro's body, whose variable runs over a list's items.
func (s scope) over(list expression, variable string) scope {
	inner := scope{variables: maps.Clone(s.variables), set: s.set}
	if _, hides := s.variables[variable]; hides {
		return scope{}
	}
	if r := s.resolve(list); r.Before.Item() != nil && !r.Before.Item().Nullable {
		inner.variables[variable] = Field{r.Before.Item(), r.After.Item()}
	}
	return inner
}

// span returns the minimum and maximum that a number can have.
func (s scope) span(e expression) (least, most float64, known bool) {
	if value, isConstant := number(e); isConstant {
		return value, value, true
	}
	sized := e.Op == "size" && len(e.Args) == 1
	if sized {
		e = e.Args[0]
	}
	var old *openapi.Schema
	if r := s.resolve(e); r.present {
		old = r.Before
	}
	switch {
	case old == nil:
	case sized && (old.Type == "array" || old.Type == "string" && old.Format == ""):
		return *cmp.Or(old.MinLength, old.MinItems, new(0.0)), *cmp.Or(old.MaxLength, old.MaxItems, new(math.Inf(1))), true
	case !sized && (old.Type == "integer" || old.Type == "number"):
		return *cmp.Or(old.Minimum, new(math.Inf(-1))), *cmp.Or(old.Maximum, new(math.Inf(1))), true
	}
	return 0, 0, false
}
