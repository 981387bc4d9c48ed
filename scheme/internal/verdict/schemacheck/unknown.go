package schemacheck

import (
	"fmt"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// unknown reports a field that its parent doesn't have, with the likeliest cause.
func (c *visitor) unknown(path fieldpath.Path, parent *openapi.Schema, typed bool) {
	key, doc, base := path.Key(), c.object.Document, c.object.Base
	found := c.add(diag.UnknownField, path, typed, "")
	problem := c.object.KeyProblem(diag.UnknownField, path, "unknown field")
	problem.By = diag.BySchema
	defer func() { found.Problem = problem }()
	if len(c.problems) > maxAdvised {
		return
	}

	value, _ := path.Get(c.object.Value)
	near := spelling.Nearest(key, parent.FieldNames())
	home := c.homeAbove(path, value)
	if home == nil && near == "" {
		home = c.homeBelow(path.Parent(), parent, key, value)
	}
	switch {
	case manifest.Invisible(key) != "":
		problem.Message += ": its name contains an invisible " + manifest.Invisible(key) + "; retype it, and indent with ordinary spaces"
		if _, taken := path.Parent().Child(manifest.Visible(key)).Get(c.object.Value); !taken && parent.Field(manifest.Visible(key)) != nil {
			// A space at the start may have been meant to indent the key.
			problem.Offer(doc.RenameKey(base.Child(path...), manifest.Visible(key)).SafeIf(strings.TrimSpace(key) == key))
		}
	case len(path) == 1 && key == "sops":
		problem.Message += ": " + manifest.Encrypted
	case near != "" && (home == nil || strings.EqualFold(near, key)):
		problem.Message += "; did you mean `" + near + "`?"
		if _, taken := path.Parent().Child(near).Get(c.object.Value); !taken {
			found.Target = path.Parent().Child(near)
			problem.Offer(doc.RenameKey(base.Child(path...), near))
		}
	case home != nil:
		problem.Message += fmt.Sprintf(" here: `%s` belongs %s", key, directions(path.Parent(), home))
		if _, taken := home.Child(key).Get(c.object.Value); !taken {
			found.Target = home.Child(key)
			problem.Offer(doc.Move(base.Child(path...), base.Child(home...)))
		}
	}
}

func directions(from, to fieldpath.Path) string {
	where := "under `" + to.String() + "`"
	if len(to) == 0 {
		where = "at the top level"
	}
	if !from.Within(to) {
		return where
	}
	levels := len(from) - len(to)
	if words := []string{"one level", "two levels", "three levels"}; levels <= len(words) {
		return words[levels-1] + " up, " + where
	}
	return fmt.Sprintf("%d levels up, %s", levels, where)
}

func fits(schema *openapi.Schema, value any) bool {
	if schema == nil {
		return false
	}
	switch value.(type) {
	case map[string]any:
		return schema.Type == "object"
	case []any:
		return schema.Type == "array"
	}
	return value == nil || schema.Type != "object" && schema.Type != "array"
}

// homeAbove finds the nearest ancestor whose schema has a field of this name and shape that isn't set yet.
func (c *visitor) homeAbove(path fieldpath.Path, value any) fieldpath.Path {
	for length := len(path) - 2; length >= 0; length-- {
		home := path[:length:length]
		if _, taken := home.Child(path.Key()).Get(c.object.Value); !taken && fits(c.root.At(home).Field(path.Key()), value) {
			return home
		}
	}
	return nil
}

// homeBelow looks for the field a few levels down, first in the maps that the user wrote. A
// map that they didn't write counts only if it is one level down and is the only candidate.
func (c *visitor) homeBelow(path fieldpath.Path, parent *openapi.Schema, key string, value any) fieldpath.Path {
	const reach = 4
	var home fieldpath.Path
	written, _ := path.Get(c.object.Value)
	fieldpath.Walk(written, func(below fieldpath.Path, child any) bool {
		fields, isMap := child.(map[string]any)
		if _, taken := fields[key]; isMap && !taken && fits(parent.At(below).Field(key), value) && (home == nil || len(path)+len(below) < len(home)) {
			home = path.Child(below...)
		}
		return len(below) < reach
	})
	if home != nil {
		return home
	}
	for _, name := range parent.FieldNames() {
		if name != "status" && fits(parent.Field(name).Field(key), value) {
			if home != nil {
				return nil
			}
			home = path.Child(name)
		}
	}
	return home
}
