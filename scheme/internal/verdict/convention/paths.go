package convention

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

var (
	// step matches one step of a JSONPath: a name, a quoted name, or an index, slice or filter in brackets.
	step = spelling.Pattern(`^(?:\.((?:\\.|[^.\[\\])+)|\.?\['([^'.]*)'\]|\.?\[(\?\(.*?\)|[-\d:*]*)\])`)
	// filtered is the field that a filter compares.
	filtered = spelling.Pattern(`^\?\(\s*@((?:\.[\w-]+)+)`)
)

// shownAs maps a column's type to the types of field that it can show. A type that isn't listed can show any field.
var shownAs = map[string][]string{"integer": {"integer", "number"}, "number": {"integer", "number"}, "boolean": {"boolean"}, "date": {"string"}}

func (r *review) checkPaths(v version) {
	columns, _ := v.path.Child("additionalPrinterColumns").Get(r.object.Value)
	listed, _ := columns.([]any)
	for i, column := range listed {
		r.checkPath(v, v.path.Child("additionalPrinterColumns", i, "jsonPath"), shownAs[fieldpath.Text(column, "type")], "the column stays empty")
	}
	scale := v.path.Child("subresources", "scale")
	r.checkPath(v, scale.Child("specReplicasPath"), []string{"integer"}, "scaling doesn't work")
	r.checkPath(v, scale.Child("statusReplicasPath"), []string{"integer"}, "the scale subresource can't report the replicas")
	r.checkPath(v, scale.Child("labelSelectorPath"), []string{"string"}, "an autoscaler can't find the Pods")
}

// checkPath takes any type of field when types is nil.
func (r *review) checkPath(v version, at fieldpath.Path, types []string, effect string) {
	switch found, missing := follow(v.root.Schema, fieldpath.Text(r.object.Value, at...)); {
	case missing != "":
		r.noteValue(diag.UnknownPath, at, fmt.Sprintf("%s, because %s", effect, missing))
	case found != nil && found != v.root.Schema && found.Type != "" && types != nil && !slices.Contains(types, found.Type):
		r.noteValue(diag.UnknownPath, at, fmt.Sprintf("%s, because this field is of type `%s`, but must be %s", effect, found.Type, spelling.Names(types, "or")))
	}
}

// follow finds the schema that a JSONPath leads to, or says where it leaves the schema. It returns neither when it can't tell.
func follow(schema *openapi.Schema, path string) (found *openapi.Schema, missing string) {
	for rest := path; rest != ""; {
		match := step().FindStringSubmatch(rest)
		if match == nil || schema == nil || schema.Type == "" {
			return nil, ""
		}
		passed, name := strings.TrimSuffix(path, rest), strings.ReplaceAll(match[1]+match[2], `\`, "")
		switch rest = rest[len(match[0]):]; {
		case name == "*":
			return nil, ""
		case name != "" && schema.Child(name) != nil:
			schema = schema.Child(name)
		case name != "" && schema.Type == "object" && !schema.Closed():
			return nil, ""
		case name != "":
			return nil, noSuchField(schema, passed, name)
		case schema.Type != "array":
			return nil, fmt.Sprintf("`%s` isn't a list", passed)
		default:
			schema = schema.Item()
			if filter := filtered().FindStringSubmatch(match[3]); filter != nil {
				if _, missing = follow(schema, filter[1]); missing != "" {
					return nil, fmt.Sprintf("in the items of `%s`, %s", passed, missing)
				}
			}
		}
	}
	return schema, ""
}

func noSuchField(schema *openapi.Schema, passed, name string) string {
	message := fmt.Sprintf("the schema has no `%s.%s`", passed, name)
	if near := spelling.Nearest(name, schema.FieldNames()); near != "" {
		message += "; did you mean `" + near + "`?"
	} else if schema.Type == "array" {
		message += "; a list needs an index or `[*]`"
	}
	return message
}
