package celrule

import (
	"reflect"
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// CEL's operators, and the special values that only simplify produces.
const (
	and, or, not, choice           = "_&&_", "_||_", "!_", "_?_:_"
	equal, unequal, in, plus       = "_==_", "_!=_", "@in", "_+_"
	less, atMost, greater, atLeast = "_<_", "_<=_", "_>_", "_>=_"
	optionalSelect                 = "_?._"
	failure, none, some            = "#error", "#none", "#some"
)

func call(op string, arguments ...expression) expression { return expression{Op: op, Args: arguments} }

func constant(value any) expression {
	if whole, isWhole := value.(int64); isWhole {
		value = float64(whole)
	}
	return expression{Op: server.Constant, Value: value}
}

func is(e expression, value bool) bool { return e.Op == server.Constant && e.Value == value }

func number(e expression) (float64, bool) {
	value, isNumber := e.Value.(float64)
	return value, isNumber
}

func isConstant(e expression) bool { return e.Op == server.Constant }

func isLiteralList(e expression) bool {
	return e.Op == server.List && !slices.ContainsFunc(e.Args, func(item expression) bool { return !isConstant(item) })
}

// selection turns `a.?b` into `a.b`.
func selection(optional expression) expression {
	return expression{Op: server.Select, Value: optional.Args[1].Value, Args: optional.Args[:1]}
}

// simplify evaluates as much of an expression as the scope decides.
func (s scope) simplify(e expression) expression {
	switch {
	case e.Op == "has" && len(e.Args) == 1 && e.Args[0].Op == server.Select:
		if r := s.resolve(e.Args[0]); r.decided {
			return constant(r.present)
		}
		if s.simplify(e.Args[0].Args[0]).Op == failure {
			return call(failure)
		}
		return e
	case len(e.Args) == 3 && e.Args[1].Op == server.Variable && slices.Contains([]string{"all", "exists", "exists_one", "filter", "map"}, e.Op):
		return s.macro(e)
	case len(e.Args) > 3 && e.Args[1].Op == server.Variable:
		// This may be a macro with two variables, whose body must stay as it is.
		return e
	}
	if r := s.resolve(e); r.decided && !r.present {
		return call(failure)
	} else if r.fixed != nil && r.After.Type != "object" && r.After.Type != "array" && r.After.Format == "" {
		return constant(r.fixed)
	}
	e.Args = slices.Clone(e.Args)
	for i := range e.Args {
		e.Args[i] = s.simplify(e.Args[i])
	}
	switch e.Op {
	case and, or:
		return junction(e)
	case choice:
		return chosen(e)
	case optionalSelect, "hasValue", "orValue":
		return s.optional(e)
	}
	if slices.ContainsFunc(e.Args, func(argument expression) bool { return argument.Op == failure }) && e.Op != "optMap" && e.Op != "optFlatMap" && e.Op != "or" {
		return call(failure)
	}
	return s.operation(e)
}

// junction simplifies && and ||. As in CEL, an operand that decides the result overrides an error in the other.
func junction(e expression) expression {
	settling := e.Op == or
	for i, side := range e.Args {
		if is(side, settling) {
			return side
		} else if is(side, !settling) {
			return e.Args[1-i]
		}
	}
	return e
}

func chosen(e expression) expression {
	switch condition := e.Args[0]; {
	case is(condition, true):
		return e.Args[1]
	case is(condition, false):
		return e.Args[2]
	case condition.Op == failure:
		return condition
	}
	return e
}

func (s scope) optional(e expression) expression {
	if len(e.Args) == 0 {
		return e
	}
	switch held := e.Args[0]; {
	case held.Op == failure, held.Op == none && e.Op == optionalSelect:
		return held
	case e.Op == optionalSelect:
		if held.Op == some {
			e.Args[0] = held.Args[0]
		}
		if r := s.resolve(selection(e)); r.present {
			return call(some, s.simplify(selection(e)))
		} else if r.decided {
			return call(none)
		}
	case held.Op != some && held.Op != none:
	case e.Op == "hasValue":
		return constant(held.Op == some)
	case held.Op == some:
		return held.Args[0]
	case len(e.Args) == 2:
		return e.Args[1]
	}
	return e
}

func (s scope) operation(e expression) expression {
	switch {
	case e.Op == not && isConstant(e.Args[0]):
		return constant(is(e.Args[0], false))
	case e.Op == "size" && len(e.Args) == 1 && isLiteralList(e.Args[0]):
		return constant(float64(len(e.Args[0].Args)))
	case len(e.Args) != 2:
		return e
	}
	a, b := e.Args[0], e.Args[1]
	switch {
	case (e.Op == equal || e.Op == unequal) && isConstant(a) && isConstant(b):
		return constant((a.Value == b.Value) == (e.Op == equal))
	case e.Op == in && isConstant(a) && isLiteralList(b):
		return constant(slices.ContainsFunc(b.Args, func(item expression) bool { return item.Value == a.Value }))
	case e.Op == greater, e.Op == atLeast:
		a, b = b, a
	}
	aLeast, aMost, aKnown := s.span(a)
	bLeast, bMost, bKnown := s.span(b)
	switch strict := e.Op == less || e.Op == greater; {
	case !aKnown || !bKnown:
	case e.Op == plus && isConstant(a) && isConstant(b):
		return constant(aLeast + bLeast)
	case !strict && e.Op != atMost && e.Op != atLeast:
	case aMost < bLeast, aMost == bLeast && !strict:
		return constant(true)
	case aLeast > bMost, aLeast == bMost && strict:
		return constant(false)
	}
	return e
}

// macro simplifies a macro's body for an arbitrary item. It also evaluates the
// common idiom for counting set fields, `[has(a), has(b)].exists_one(x, x)`.
func (s scope) macro(e expression) expression {
	list, variable := s.simplify(e.Args[0]), e.Args[1]
	body := s.over(list, variable.Value.(string)).simplify(e.Args[2])
	switch present := s.resolve(list).present; {
	case list.Op == failure:
		return list
	case present && e.Op == "all" && is(body, true), present && e.Op == "exists" && is(body, false):
		return body
	case !isLiteralList(list) || e.Op == "map" || !reflect.DeepEqual(body, variable) && !reflect.DeepEqual(body, call(equal, variable, constant(true))):
		return call(e.Op, list, variable, body)
	}
	kept := slices.DeleteFunc(slices.Clone(list.Args), func(item expression) bool { return !is(item, true) })
	if e.Op == "filter" {
		return call(server.List, kept...)
	}
	return constant(map[string]bool{"all": len(kept) == len(list.Args), "exists": len(kept) > 0, "exists_one": len(kept) == 1}[e.Op])
}
