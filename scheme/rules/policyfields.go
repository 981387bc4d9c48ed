package rules

import (
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// narrowToRead finds a more precise field for a policy's denial than blame could. Removing a field changes nothing
// if it is already missing or its default is denied too, so this uses the fields that the failed expression reads.
func narrowToRead(blamed fieldpath.Path, policy *server.PolicyExpression, object map[string]any) fieldpath.Path {
	if policy == nil {
		return blamed
	}
	reader := fieldReader{object: object, variables: policy.Variables}
	reader.readText(policy.Text)
	// Removing a map's only key also removes the map, and it may be the map that the expression reads.
	isRead := slices.ContainsFunc(reader.paths, func(path fieldpath.Path) bool { return path.Within(blamed) })
	isParent := func(path fieldpath.Path) bool { return slices.Equal(path, blamed.Parent()) }
	if !isRead && len(blamed.Parent().Map(object)) == 1 && slices.ContainsFunc(reader.paths, isParent) {
		blamed = blamed.Parent()
	}
	best, bestDepth := blamed, 0
	for _, path := range reader.paths {
		depth := len(path)
		for _, exists := path[:depth].Get(object); !exists; _, exists = path[:depth].Get(object) {
			depth--
		}
		// Prefer later paths: in `a || b`, the first operand usually only selects the objects that the rule applies to.
		if path.Within(blamed) && depth >= bestDepth {
			best, bestDepth = path[:min(depth+1, len(path))], depth
		}
	}
	return best
}

// fieldReader lists the fields of `object` that a CEL expression reads, in their order.
type fieldReader struct {
	object    map[string]any
	variables map[string]string
	paths     []fieldpath.Path
	// open are the variables that are being read.
	open []string
}

// bindings maps each variable of a macro to the field that it refers to.
type bindings map[any]fieldpath.Path

func (f *fieldReader) readText(text string) (_ fieldpath.Path, isField bool) {
	// An expression that can't be parsed reads no fields.
	expression, _ := rules{}.ParseRule(text)
	return f.read(expression, bindings{"object": {}})
}

// read returns the field that an expression is, if it is one.
func (f *fieldReader) read(e server.Expression, bound bindings) (path fieldpath.Path, isField bool) {
	var step any
	switch {
	case e.Op == server.Variable:
		path, isField = bound[e.Value]
		return path, isField
	case e.Op == server.Select && e.Args[0].Op == server.Variable && e.Args[0].Value == "variables":
		return f.readVariable(e.Value.(string))
	case e.Op == server.Select:
		step = e.Value
	case slices.Contains([]string{"_[_]", "_[?_]", "_?._"}, e.Op) && e.Args[1].Op == server.Constant:
		if step = e.Args[1].Value; fieldpath.TypeName(step) == "a number" {
			step = int(step.(float64))
		}
	case slices.Contains([]string{"all", "exists", "exists_one", "map", "filter"}, e.Op) && len(e.Args) > 2:
		f.readMacro(e, bound)
		return nil, false
	}
	for i, argument := range e.Args {
		if parent, isParent := f.read(argument, bound); i == 0 && isParent && step != nil {
			path, isField = parent.Child(step), true
			f.paths = append(f.paths, path)
		}
	}
	return path, isField
}

func (f *fieldReader) readVariable(name string) (_ fieldpath.Path, isField bool) {
	if slices.Contains(f.open, name) || len(f.open) > 4 {
		return nil, false
	}
	f.open = append(f.open, name)
	defer func() { f.open = f.open[:len(f.open)-1] }()
	return f.readText(f.variables[name])
}

// readMacro descends into a list only if it has one item. In a longer list, only blame can tell which item fails.
func (f *fieldReader) readMacro(e server.Expression, bound bindings) {
	inner := bindings{}
	for name, path := range bound {
		if name != e.Args[1].Value {
			inner[name] = path
		}
	}
	list, isField := f.read(e.Args[0], bound)
	value, _ := list.Get(f.object)
	if items, _ := value.([]any); isField && len(items) == 1 {
		inner[e.Args[1].Value] = list.Child(0)
	}
	for _, argument := range e.Args[2:] {
		f.read(argument, inner)
	}
}
