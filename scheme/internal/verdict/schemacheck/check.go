// Package schemacheck compares an object with its schema, and says in plain words what is wrong and how to fix it.
package schemacheck

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// Problem is one mismatch between an object and its schema, with the information that is needed to repair it.
type Problem struct {
	diag.Problem
	At fieldpath.Path
	// GoTyped is set where the server decodes into a Go type, so its own code decides rather than the schema.
	GoTyped bool
	// Meant is the value that was probably meant, and Target where an unknown field probably belongs.
	Meant  any
	Target fieldpath.Path
}

// Undecodable reports whether a server would stop at the problem, before it validates.
func (p Problem) Undecodable() bool {
	return p.Code == diag.UnknownField || p.Code == diag.WrongType && p.GoTyped
}

// maxProblems limits the time spent on a large object of the wrong kind.
const maxProblems = 200

// maxAdvised is how many problems get a search for the cause of an unknown field.
const maxAdvised = 20

type visitor struct {
	object   *manifest.Object
	root     *openapi.Schema
	scope    Scope
	problems []Problem
}

// Scope is how much of a schema is checked.
type Scope int

// The scopes. Like a server, the check first removes unknown fields and nulls, then applies defaults, and then validates.
const (
	Whole Scope = iota
	// FieldNames only finds unknown fields, which avoids compiling the schema.
	FieldNames
)

func (c *visitor) add(code diag.Code, path fieldpath.Path, typed bool, message string) *Problem {
	problem := c.object.Problem(code, path, message)
	problem.By = diag.BySchema
	c.problems = append(c.problems, Problem{At: path, GoTyped: typed, Problem: problem})
	return &c.problems[len(c.problems)-1]
}

// visit prunes and defaults a value. It validates each shared type separately, so only the types in use are compiled.
func (c *visitor) visit(path fieldpath.Path, value any, schema *openapi.Schema, typed, isRoot bool) (err error) {
	if schema == nil || value == nil || len(c.problems) >= maxProblems {
		return nil
	}
	if schema.Definition != "" {
		typed = schema.GoTyped()
	}
	switch value := value.(type) {
	case map[string]any:
		c.prepare(path, value, schema, typed)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			err = errors.Join(err, c.visit(path.Child(key), value[key], schema.Child(key), typed, false))
		}
	case []any:
		for i := range value {
			if item := schema.Item(); value[i] == nil && item != nil && !typed && !item.Nullable {
				value[i] = Default(item, false)
			}
			err = errors.Join(err, c.visit(path.Child(i), value[i], schema.Item(), typed, false))
		}
	case string:
		if (schema.Format == openapi.FormatQuantity || schema.IntOrString && !typed) && isHugeQuantity(value) {
			found := c.add(diag.Limit, path, typed, fmt.Sprintf("a quantity's digits and exponent are limited to %d in Kindscope", maxQuantityDigits))
			found.By = diag.ByKindscope
			return nil
		}
	}
	if c.scope == Whole && (isRoot || schema.Definition != "") {
		err = errors.Join(err, c.validate(path, value, schema, typed))
	}
	return err
}

func (c *visitor) prepare(path fieldpath.Path, fields map[string]any, schema *openapi.Schema, typed bool) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		child := schema.Child(key)
		switch {
		case child == nil && schema.Closed():
			if len(c.problems) < maxProblems {
				c.unknown(path.Child(key), schema, typed)
			}
			delete(fields, key)
		case child != nil && fields[key] == nil && !child.Nullable:
			delete(fields, key)
		}
	}
	if c.scope == FieldNames {
		return
	}
	for name := range schema.Properties {
		if _, set := fields[name]; !set {
			if value := Default(schema.Field(name), typed); value != nil {
				fields[name] = value
			}
		}
	}
}

func compile(schema *openapi.Schema) (*jsonschema.Schema, error) {
	schema = schema.Shared()
	if compiled, done := schema.Compiled.Load().(*jsonschema.Schema); done {
		return compiled, nil
	}
	const name = "mem://schema.json"
	compiler := jsonschema.NewCompiler()
	compiler.Draft, compiler.AssertFormat, compiler.Formats = jsonschema.Draft7, true, formats
	compiler.LoadURL = func(url string) (io.ReadCloser, error) { return nil, fmt.Errorf("%s is outside the schema", url) }
	translated := Translator{Shared: func(*openapi.Schema) any { return true }}.Translate(schema)
	if err := compiler.AddResource(name, bytes.NewReader(manifest.Encode(translated))); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(name)
	if err == nil {
		schema.Compiled.Store(compiled)
	}
	return compiled, err
}

func (c *visitor) validate(base fieldpath.Path, value any, schema *openapi.Schema, typed bool) error {
	compiled, err := compile(schema)
	if err != nil {
		return fmt.Errorf("the schema isn't valid: %w", err)
	}
	var failure *jsonschema.ValidationError
	if err := compiled.Validate(value); !errors.As(err, &failure) {
		return err
	}
	leaves := leavesOf(failure)
	slices.SortFunc(leaves, func(a, b *jsonschema.ValidationError) int {
		return strings.Compare(a.InstanceLocation+" "+a.KeywordLocation, b.InstanceLocation+" "+b.KeywordLocation)
	})
	for _, leaf := range leaves[:min(len(leaves), maxProblems)] {
		inner := pointerPath(leaf.InstanceLocation, value)
		found, _ := inner.Get(value)
		c.explain(failed{path: base.Child(inner...), value: found, schema: schema.At(inner), typed: typed, keyword: keywordOf(leaf), fallback: leaf.Message})
	}
	return nil
}

func keywordOf(failure *jsonschema.ValidationError) string {
	return failure.KeywordLocation[strings.LastIndexByte(failure.KeywordLocation, '/')+1:]
}

// leavesOf returns the innermost failures. It stops at anyOf and oneOf, since the failures of their branches contradict each other.
func leavesOf(failure *jsonschema.ValidationError) (leaves []*jsonschema.ValidationError) {
	if keyword := keywordOf(failure); len(failure.Causes) == 0 || keyword == "anyOf" || keyword == "oneOf" {
		return append(leaves, failure)
	}
	for _, cause := range failure.Causes {
		leaves = append(leaves, leavesOf(cause)...)
	}
	return leaves
}

func pointerPath(pointer string, value any) (path fieldpath.Path) {
	for _, token := range strings.Split(pointer, "/")[1:] {
		if unescaped, err := url.PathUnescape(token); err == nil {
			token = unescaped
		}
		var step any = strings.NewReplacer("~1", "/", "~0", "~").Replace(token)
		if _, isList := value.([]any); isList {
			step, _ = strconv.Atoi(token)
		}
		path = append(path, step)
		value, _ = fieldpath.Path{step}.Get(value)
	}
	return path
}
