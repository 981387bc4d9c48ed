package exchange

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

// Repair is a repaired copy of an object, in which the undecodable parts have been corrected or removed.
type Repair struct {
	Value map[string]any
	// moved are the problems whose field was moved to their Target. removed are the paths that were deleted.
	moved   []schemacheck.Problem
	removed []fieldpath.Path
	// lossy is set when the value of a real field was removed, which other fields may depend on.
	lossy bool
}

func repair(value map[string]any, problems []schemacheck.Problem) Repair {
	m := Repair{Value: runtime.DeepCopyJSON(value)}
	for _, problem := range problems {
		if problem.Meant != nil {
			problem.At.Set(m.Value, problem.Meant)
			continue
		}
		if misplaced, found := problem.At.Get(m.Value); found && problem.Target != nil {
			if _, hasParent := problem.Target.Parent().Get(m.Value); hasParent {
				problem.Target.Set(m.Value, misplaced)
				m.moved = append(m.moved, problem)
			} else {
				m.removed, m.lossy = append(m.removed, problem.Target.Parent()), true
			}
		}
		problem.At.Delete(m.Value)
		m.removed, m.lossy = append(m.removed, problem.At), m.lossy || problem.Code == diag.WrongType
	}
	return m
}

// Touched reports whether the repair removed a path, or one of its fields.
func (m Repair) Touched(path fieldpath.Path) bool {
	return slices.ContainsFunc(m.removed, func(removed fieldpath.Path) bool {
		return path.Within(removed) || len(removed) > 1 && slices.Equal(path, removed.Parent())
	})
}

// MayExplain reports whether the repair may itself have produced a cause at a path. Once
// a value has been removed, that is true of any cause that relates one field to another.
func (m Repair) MayExplain(cause server.Cause, path fieldpath.Path) bool {
	relates := cause.Type == field.ErrorTypeNotFound || cause.Type == field.ErrorTypeForbidden || cause.Type == field.ErrorTypeInvalid && cause.Value == nil
	return m.Touched(path) || m.lossy && relates
}

// Original converts a path in the repaired object to the path in the user's object.
func (m Repair) Original(path fieldpath.Path) fieldpath.Path {
	for _, problem := range m.moved {
		if path.Within(problem.Target) {
			return problem.At.Child(path[len(problem.Target):]...)
		}
	}
	return path
}
