// Package celrule proves that a CRD's new CEL rule is true for every object that its old schema accepted. A proof
// is always correct, but the search is incomplete, so a failure only means that the rule might reject something.
package celrule

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/pattern"
)

type expression = server.Expression

// Field is the schema of one value before and after a change.
type Field struct{ Before, After *openapi.Schema }

// maxCases bounds how many combinations of set and unset fields one proof tries.
const maxCases = 4096

// Follows reports whether a rule is true whenever the old rules are. Variables has the schemas of `self` and the like.
func Follows(rule server.Expression, old []server.Expression, variables map[string]Field) bool {
	premise := constant(true)
	for _, other := range old {
		premise = call(and, premise, other)
	}
	room := maxCases
	return prove(premise, rule, scope{variables: variables, set: map[string]bool{}}, &room)
}

// prove tries the rule with a field set and with it unset, for as many fields as it takes.
func prove(premise, goal expression, s scope, room *int) bool {
	premise, goal = s.simplify(premise), s.simplify(goal)
	if implies(positive(premise, false), positive(goal, false)) {
		return true
	}
	field := s.undecided(goal)
	if *room--; field == "" || *room < 0 {
		return false
	}
	for _, set := range []bool{false, true} {
		branch := scope{variables: s.variables, set: maps.Clone(s.set)}
		if branch.set[field] = set; !prove(premise, goal, branch, room) {
			return false
		}
	}
	return true
}

var opposites = map[string]string{and: or, or: and, equal: unequal, unequal: equal, less: atLeast, atLeast: less, greater: atMost, atMost: greater}

// positive moves negations inward, so that a proof can reason about "is true" and ignore evaluation errors.
func positive(e expression, negated bool) expression {
	op := e.Op
	if negated && opposites[op] != "" {
		op = opposites[op]
	}
	switch {
	case op == not:
		return positive(e.Args[0], !negated)
	case op == and, op == or:
		return call(op, positive(e.Args[0], negated), positive(e.Args[1], negated))
	case op == choice:
		return call(or, call(and, positive(e.Args[0], false), positive(e.Args[1], negated)), call(and, positive(e.Args[0], true), positive(e.Args[2], negated)))
	case op == greater, op == atLeast:
		return call(map[string]string{greater: less, atLeast: atMost}[op], e.Args[1], e.Args[0])
	case negated && opposites[op] == "" && op != failure:
		return call(not, e)
	}
	e.Op = op
	return e
}

func implies(a, b expression) bool {
	same := reflect.DeepEqual
	switch {
	case is(a, false), a.Op == failure, is(b, true), same(a, b):
		return true
	case b.Op == and:
		return implies(a, b.Args[0]) && implies(a, b.Args[1])
	case a.Op == or:
		return implies(a.Args[0], b) && implies(a.Args[1], b)
	case a.Op == in && a.Args[1].Op == server.List:
		return !slices.ContainsFunc(a.Args[1].Args, func(item expression) bool { return !implies(call(equal, a.Args[0], item), b) })
	case a.Op == and && (implies(a.Args[0], b) || implies(a.Args[1], b)), b.Op == or && (implies(a, b.Args[0]) || implies(a, b.Args[1])):
		return true
	case a.Op == equal && b.Op == in && b.Args[1].Op == server.List:
		return slices.ContainsFunc(b.Args[1].Args, func(item expression) bool { return same(a, call(equal, b.Args[0], item)) })
	case a.Op == b.Op && (a.Op == "all" || a.Op == "exists") && len(a.Args) == 3 && len(b.Args) == 3:
		return same(a.Args[:2], b.Args[:2]) && implies(positive(a.Args[2], false), positive(b.Args[2], false))
	case len(a.Args) != 2 || len(b.Args) != 2:
		return false
	case a.Op == "matches" && b.Op == "matches":
		return same(a.Args[0], b.Args[0]) && matchesMore(a.Args[1], b.Args[1])
	case (a.Op == less || a.Op == atMost || a.Op == equal) && (b.Op == less || b.Op == atMost):
		left, right := order(b.Args[0], a.Args[0]), order(a.Args[1], b.Args[1])
		return left <= 0 && right <= 0 && (b.Op == atMost || a.Op == less || left+right < 0)
	}
	return false
}

// order is -1 when a is less than b, 0 when they are the same, and otherwise 1.
func order(a, b expression) int {
	first, firstKnown := number(a)
	second, secondKnown := number(b)
	switch {
	case reflect.DeepEqual(a, b):
		return 0
	case firstKnown && secondKnown && first < second:
		return -1
	}
	return 1
}

func matchesMore(old, current expression) bool {
	narrow, narrowKnown := old.Value.(string)
	wide, wideKnown := current.Value.(string)
	if old.Op != server.Constant || current.Op != server.Constant || !narrowKnown || !wideKnown {
		return false
	}
	_, err := pattern.OnlyIn(narrow, wide, 0)
	return errors.Is(err, pattern.ErrNone)
}
