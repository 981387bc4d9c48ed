package placeholder

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// Unknowns are the places in an object whose values aren't known.
type Unknowns struct {
	object *manifest.Object
	// value is the object without its SOPS block.
	value     map[string]any
	paths     []fieldpath.Path
	encrypted bool
	// older are the unknown values of the manifest that the object is applied over, or nil.
	older *Unknowns
}

// Find returns an object's unknown values, or nil if it has none.
func Find(object *manifest.Object) *Unknowns {
	encrypted := willBeDecrypted(object)
	if !encrypted && !object.Document.IsSubstituted() {
		return nil
	}
	u := &Unknowns{object: object, value: maps.Clone(object.Value), encrypted: encrypted}
	if encrypted {
		delete(u.value, sopsKey)
	}
	fieldpath.Walk(u.value, func(path fieldpath.Path, value any) bool {
		text, _ := value.(string)
		unknown := hasToken(text) || encrypted && IsEncrypted(text) || hasToken(path.Key())
		if unknown {
			u.paths = append(u.paths, path)
		}
		return !unknown
	})
	if len(u.paths) == 0 && !encrypted {
		return nil
	}
	return u
}

// FindInApply is Find for an object that is applied over an older manifest, which may have unknown values too.
func FindInApply(object, older *manifest.Object) *Unknowns {
	u := Find(object)
	if older == nil {
		return u
	}
	inOlder := Find(older)
	if u == nil && inOlder != nil {
		u = &Unknowns{object: object, value: object.Value}
	}
	if u != nil {
		u.older = inOlder
	}
	return u
}

// Malformed has an error for each value with an expression that Flux can't read.
func (u *Unknowns) Malformed() []diag.Problem {
	problems := []diag.Problem{}
	for _, path := range u.paths {
		value, _ := path.Get(u.value)
		if text, _ := value.(string); strings.Contains(text, malformed) || strings.Contains(path.Key(), malformed) {
			problems = append(problems, u.malformedAt(path))
		}
	}
	return problems
}

// malformedAt marks the expression's own line, since the value is often a long script.
func (u *Unknowns) malformedAt(path fieldpath.Path) diag.Problem {
	problem := u.object.Problem(diag.BadVariable, path, "Flux can't read this `${...}` expression; write `$${` to keep it as text")
	for i, line := range u.object.Document.Lines()[problem.Line-1:] {
		if before, _, found := strings.Cut(line, malformed); found {
			exact := u.object.Document.Problem(problem.Code, diag.At(problem.Line+i, utf8.RuneCountInString(before)+1, len(malformed)), problem.Message)
			exact.Path, exact.Field = problem.Path, problem.Field
			return exact
		}
	}
	return problem
}

// HideKind reports whether the kind or the apiVersion is itself an unknown value.
func (u *Unknowns) HideKind() bool {
	return IsUnknown(u.object.GVK.Kind) || IsUnknown(u.object.GVK.APIVersion())
}

// Note says what wasn't checked.
func (u *Unknowns) Note() diag.Problem {
	if len(u.paths) == 0 && !u.encrypted {
		return u.object.Problem(diag.UnknownValue, nil, "the previous manifest of this object has unknown values, so Kindscope didn't check whether they are allowed to change")
	}
	if len(u.paths) == 0 {
		return u.object.KeyProblem(diag.UnknownValue, fieldpath.Path{sopsKey}, "the object was checked as if SOPS had decrypted it; kubectl refuses it until it is decrypted")
	}
	const few = 4
	var names []string
	for _, path := range u.paths[:min(len(u.paths), few)] {
		names = append(names, "`"+path.String()+"`")
	}
	if len(u.paths) > few {
		names[few-1] = fmt.Sprintf("%d more", len(u.paths)-few+1)
	}
	why := "contains a placeholder"
	if u.encrypted {
		why = "is encrypted with SOPS, and must be decrypted before kubectl sees it"
	}
	note := u.object.Problem(diag.UnknownValue, u.paths[0], fmt.Sprintf("the object %s; anything that depends on %s wasn't checked", why, spelling.Join(names, "and")))
	note.Path = ""
	return note
}

// Check runs the checks on an object with made-up values, and returns its problems.
type Check func(Trial) []diag.Problem

// Certain returns the problems that occur whatever the unknown values are: those that aren't about an unknown value, and
// whose message stays the same when the values change. Schema, which may be nil, gives the made-up values their types.
func (u *Unknowns) Certain(schema *openapi.Schema, check Check) []diag.Problem {
	problems := slices.DeleteFunc(check(u.trial(schema, 0)), u.isAbout(schema))
	keepThoseOf := func(trial Trial) {
		again := check(trial)
		problems = slices.DeleteFunc(problems, func(p diag.Problem) bool {
			return !slices.ContainsFunc(again, func(q diag.Problem) bool { return p.Code == q.Code && p.Path == q.Path && p.Message == q.Message })
		})
	}
	for round := 1; round < u.rounds(schema) && len(problems) > 0; round++ {
		keepThoseOf(u.trial(schema, round))
	}
	// Also try the values that the problems are about. For example, a mount is only valid if an unknown volume has exactly its name.
	for _, value := range u.blamedValues(problems) {
		keepThoseOf(Trial{u.equalTo(schema, value), u.trial(schema, 0).Older})
	}
	return problems
}

// isAbout tests whether a problem is at or under an unknown value, or where a CEL rule reads one.
func (u *Unknowns) isAbout(schema *openapi.Schema) func(diag.Problem) bool {
	unknown, ruled := map[string]bool{}, map[string]bool{}
	paths := u.paths
	if u.older != nil {
		paths = slices.Concat(paths, u.older.paths)
	}
	for _, path := range paths {
		unknown[path.String()] = true
		for depth := range path {
			if node := schema.At(path[:depth]); node != nil {
				for _, rule := range node.Rules {
					ruled[path[:depth].String()] = ruled[path[:depth].String()] || strings.Contains(rule.Rule, path.Key()) || node.Field(path.Key()) == nil && depth == len(path)-1
				}
			}
		}
	}
	return func(p diag.Problem) bool {
		for end := range len(p.Path) + 1 {
			if (end == len(p.Path) || p.Path[end] == '.' || p.Path[end] == '[') && unknown[p.Path[:end]] {
				return true
			}
		}
		// A warning that names no field, such as the one about a TLS Secret's key pair, may be about any field.
		return ruled[p.Path] && p.By == diag.ByServer || p.Code == diag.ServerWarning && p.Path == ""
	}
}

// blamedValues are the first few scalars that problems point at.
func (u *Unknowns) blamedValues(problems []diag.Problem) (values []any) {
	const most = 8
	if len(problems) == 0 {
		return nil
	}
	fieldpath.Walk(u.value, func(path fieldpath.Path, value any) bool {
		switch value.(type) {
		case string, int64:
			if spelled := path.String(); !slices.Contains(values, value) && slices.ContainsFunc(problems, func(p diag.Problem) bool { return p.Path == spelled }) {
				values = append(values, value)
			}
		}
		return len(values) < most
	})
	return values
}
