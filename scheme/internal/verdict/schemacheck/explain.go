package schemacheck

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// failed is one keyword that a value doesn't meet. Schema is nil inside a branch that names no field.
type failed struct {
	path              fieldpath.Path
	value             any
	schema            *openapi.Schema
	typed             bool
	keyword, fallback string
}

func (c *visitor) explain(f failed) {
	before := len(c.problems)
	switch {
	case f.schema == nil:
	case f.keyword == "type":
		c.mistyped(f)
	case f.keyword == "format":
		c.misformatted(f)
	case f.keyword == "required":
		c.missing(f)
	case f.keyword == "enum" && len(f.schema.Enum) > 0:
		var allowed []string
		for _, value := range f.schema.Enum {
			allowed = append(allowed, fmt.Sprint(value))
		}
		found := c.add(diag.UnsupportedValue, f.path, f.typed, "")
		NotAllowed(&found.Problem, c.object, f.path, f.value, allowed)
	case f.keyword == "uniqueItems":
		list, _ := f.value.([]any)
		for i, item := range list {
			if slices.ContainsFunc(list[:i], func(earlier any) bool { return reflect.DeepEqual(earlier, item) }) {
				c.add(diag.DuplicateValue, f.path.Child(i), f.typed, fieldpath.Show(item)+" is already in this list, which is a set")
			}
		}
	default:
		if message := constraint(f); message != "" {
			c.add(diag.InvalidValue, f.path, f.typed, message)
		}
	}
	if len(c.problems) == before {
		c.add(diag.InvalidValue, f.path, f.typed, f.fallback)
	}
}

// NotAllowed writes the message for a value that isn't one of the allowed values, and offers a fix if it is close to one.
func NotAllowed(problem *diag.Problem, object *manifest.Object, path fieldpath.Path, value any, allowed []string) {
	named := slices.Clone(allowed)
	if at := slices.Index(named, ""); at >= 0 {
		named[at] = `""`
	}
	problem.Message = fmt.Sprintf("%s isn't allowed; use %s", fieldpath.Show(value), spelling.Names(named, "or"))
	text, _ := value.(string)
	if near := spelling.Nearest(text, allowed); near != "" {
		problem.Message += ". Did you mean `" + near + "`?"
		problem.Offer(object.Document.ReplaceString(object.Base.Child(path...), near))
	}
}

func (c *visitor) missing(f failed) {
	fields, _ := f.value.(map[string]any)
	for _, name := range f.schema.Required {
		if _, set := fields[name]; set {
			continue
		}
		message := "is required but missing"
		if _, written := f.path.Child(name).Get(c.object.Value); written {
			message = "is required, and an empty value counts as missing"
		}
		c.add(diag.Required, f.path.Child(name), f.typed, message)
	}
}

func wanted(schema *openapi.Schema) string {
	switch {
	case schema.IntOrString:
		return "a whole number or a string"
	case schema.Format == openapi.FormatQuantity:
		return "a quantity such as `500m` or `128Mi`"
	}
	names := map[string]string{"object": "a map", "array": "a list", "integer": "a whole number", "boolean": "`true` or `false`"}
	return cmp.Or(names[schema.Type], "a "+schema.Type)
}

func (c *visitor) mistyped(f failed) {
	at, doc := c.object.Base.Child(f.path...), c.object.Document
	found := c.add(diag.WrongType, f.path, f.typed, fmt.Sprintf("must be %s, not %s", wanted(f.schema), fieldpath.TypeName(f.value)))
	problem := &found.Problem
	switch value := f.value.(type) {
	case bool, int64, float64:
		if f.schema.Type != "string" && !f.schema.IntOrString {
			problem.Message = fmt.Sprintf("must be %s, not `%v`", wanted(f.schema), value)
			break
		}
		text := cmp.Or(doc.Source(at), fmt.Sprint(value))
		problem.Message = fmt.Sprintf("must be %s, but `%s` is read as %s; quote it: `%q`", wanted(f.schema), text, fieldpath.TypeName(value), text)
		found.Meant = text
		// Where base64 is wanted, the quoted text would be decoded into something else.
		problem.Offer(doc.ReplaceSource(at, diag.QuoteTitle, strconv.Quote(text)).SafeIf(f.schema.Format != "byte"))
	case string:
		bare := manifest.Decode([]byte(`{"":` + value + `}`))[""]
		_, isWhole := bare.(int64)
		if isWhole && f.schema.Type == "integer" || fieldpath.TypeName(bare) == "a "+f.schema.Type && f.schema.Type != "string" {
			problem.Message += "; remove the quotes"
			found.Meant = bare
			problem.Offer(doc.ReplaceSource(at, "Remove the quotes", value).SafeIf(true))
		} else if item := f.schema.Item(); item != nil && item.Type == "string" {
			problem.Message += "; put it in brackets, or on its own line after `- `"
			found.Meant = []any{value}
			// Several words may be meant as several items.
			problem.Offer(doc.ReplaceSource(at, "Make it a list", "["+fieldpath.JSON(value)+"]").SafeIf(value != "" && !strings.ContainsAny(value, " ,;\t\n[")))
		} else if f.schema.Type == "object" && strings.Contains(value, ":") {
			problem.Message += "; a key needs a space after its colon"
		}
	case map[string]any:
		if f.schema.Type == "array" {
			problem.Message += "; start each item with `- `"
		}
	case []any:
		if f.schema.Type == "object" {
			problem.Message += "; remove the `- ` before its keys"
		}
	}
}

func (c *visitor) misformatted(f failed) {
	found := c.add(diag.WrongType, f.path, f.typed, "")
	shown := fieldpath.Show(f.value)
	switch formatOf(f.schema) {
	case openapi.FormatQuantity:
		found.Message = shown + " isn't a quantity: write a number and a suffix such as `m`, `M`, `Mi` or `Gi`"
		if meant := meantQuantity(fmt.Sprint(f.value)); meant != "" {
			found.Message += ". Did you mean `" + meant + "`?"
			found.Meant = meant
			// `MiB` can only mean `Mi`, while `MB` is used for both `M` and `Mi`.
			written := strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(fmt.Sprint(f.value), " ", "")), "b")
			found.Offer(c.object.Document.ReplaceString(c.object.Base.Child(f.path...), meant).SafeIf(strings.HasSuffix(meant, "i") && strings.EqualFold(written, meant)))
		}
	case "byte":
		// The value isn't repeated, since it is often a secret.
		found.Message = "isn't valid base64; encode it"
		if c.object.GVK.Kind == "Secret" {
			found.Message += ", or put the plain text under `stringData`"
		}
	case "date-time":
		found.Message = shown + " isn't a timestamp such as `2030-05-01T12:00:00Z`"
	default:
		found.Message = fmt.Sprintf("%s doesn't fit in an %s", shown, formatOf(f.schema))
	}
}

func constraint(f failed) string {
	switch f.keyword {
	case "pattern":
		return fmt.Sprintf("%s doesn't match the pattern `%s`", fieldpath.Show(f.value), f.schema.Pattern)
	case "not":
		return "matches the schema under `not`, so it isn't allowed"
	case "anyOf":
		return "must have at least one of " + alternatives(f.schema.AnyOf)
	case "oneOf":
		return "must have exactly one of " + alternatives(f.schema.OneOf)
	}
	for _, bound := range f.schema.Bounds() {
		if bound.Value == nil || !strings.HasSuffix(f.keyword, bound.Keyword[1:]) {
			continue
		}
		limit := map[[2]bool]string{{true, false}: "at least", {false, false}: "at most", {true, true}: "more than", {false, true}: "less than"}
		words := limit[[2]bool{bound.Lower, bound.Exclusive}]
		if unit := map[string]string{"Length": "character", "Items": "item", "Properties": "key"}[bound.Keyword[3:]]; unit != "" {
			return fmt.Sprintf("must have %s %s", words, spelling.Count(int(*bound.Value), unit))
		}
		return fmt.Sprintf("must be %s %s, not %s", words, fieldpath.Show(*bound.Value), fieldpath.Show(f.value))
	}
	return ""
}

func alternatives(branches []*openapi.Schema) string {
	var names []string
	for _, branch := range branches {
		if len(branch.Required) == 0 {
			return "the forms that the schema allows"
		}
		names = append(names, strings.Join(branch.Required, "` with `"))
	}
	return spelling.Names(names, "or")
}
