package rules

import (
	"fmt"
	"slices"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/verdict/exchange"
)

// The last releases that used an older wording for the errors of a custom resource.
const (
	// lastWithoutNumberFormats names a number's type, where later ones name its format, such as int32.
	lastWithoutNumberFormats = 35
	// lastWithRuleTypes gives a failed CEL rule's type, where later ones give its value or nothing.
	lastWithRuleTypes = 34
	// lastWithGoValues prints a value as Go does, where later ones use JSON, and has a plural after any number.
	lastWithGoValues = 33
	// lastWithLongerThan has "may not be longer than 5" for "may not be more than 5 bytes".
	lastWithLongerThan = 31
)

// withRefusals adds each release's wording of the rejection to the response, if the request asks for that. It returns causes unchanged.
func (r *run) withRefusals(causes field.ErrorList) field.ErrorList {
	if !r.request.Verbatim || !r.isCustom() || len(causes) == 0 {
		return causes
	}
	types := r.typesOfFailedRules()
	for _, minor := range []int{lastWithLongerThan, lastWithGoValues, lastWithRuleTypes, lastWithoutNumberFormats, server.Newest} {
		worded := slices.Clone(causes)
		if minor <= lastWithoutNumberFormats {
			worded = r.withoutNumberFormats(worded)
		}
		for i, cause := range worded {
			worded[i] = wordedAs(minor, *cause, types)
		}
		text := apierrors.NewInvalid(r.gvk().GroupKind(), metadataOf(r.object).GetName(), worded).Error()
		r.response.Refusals = append(r.response.Refusals, server.Refusal{Until: minor, Text: text})
	}
	return causes
}

// withoutNumberFormats changes the list in place. A value of the wrong type had one cause in older releases, and has two now.
func (r *run) withoutNumberFormats(causes field.ErrorList) field.ErrorList {
	object := contentOf(r.object)
	for i, cause := range causes {
		subject, rest, _ := strings.Cut(cause.Detail, " must be of type ")
		format, _, _ := strings.Cut(rest, ":")
		if wanted := map[string]string{"int32": "integer", "int64": "integer", "float": "number", "double": "number"}[format]; wanted != "" && cause.Type == field.ErrorTypeTypeInvalid {
			given := "number"
			switch value, _ := (exchange.Repair{Value: object}).Locate(cause.Field, nil).Get(object); value.(type) {
			case bool:
				given = "boolean"
			case map[string]any:
				given = "object"
			}
			causes[i] = &field.Error{Type: cause.Type, Field: cause.Field, BadValue: given, Detail: fmt.Sprintf("%s must be of type %s: %q", subject, wanted, given)}
		}
	}
	if !slices.ContainsFunc(causes, func(cause *field.Error) bool { return cause.Type == field.ErrorTypeTypeInvalid }) {
		return causes
	}
	return slices.DeleteFunc(causes, func(cause *field.Error) bool { return strings.HasPrefix(cause.Detail, "Checked value must be of type") })
}

func wordedAs(minor int, cause field.Error, typesOfRules map[string]string) *field.Error {
	if typeName, isRule := typesOfRules[strings.TrimPrefix(cause.Error(), "<nil>: ")]; isRule && minor <= lastWithRuleTypes {
		cause.BadValue = typeName
	}
	if minor > lastWithGoValues {
		return &cause
	}
	if cause.Type == field.ErrorTypeTooLong || cause.Type == field.ErrorTypeTooMany {
		cause.Detail = strings.TrimSuffix(cause.Detail, "s") + "s"
	}
	if limit, isLength := strings.CutPrefix(cause.Detail, "may not be more than "); isLength && cause.Type == field.ErrorTypeTooLong && minor <= lastWithLongerThan {
		cause.Detail = "may not be longer than " + strings.TrimSuffix(limit, " bytes")
	}
	switch value := cause.BadValue.(type) {
	case nil:
		cause.BadValue = "null"
	case map[string]any, []any:
		// An error prints its detail unchanged but encodes its value as JSON, so put Go's formatting of the value in the detail.
		if !slices.Contains([]field.ErrorType{field.ErrorTypeRequired, field.ErrorTypeForbidden, field.ErrorTypeTooLong}, cause.Type) {
			cause.BadValue, cause.Detail = field.OmitValueType{}, strings.TrimSuffix(fmt.Sprintf("%#v: %s", value, cause.Detail), ": ")
		}
	}
	return &cause
}

// typesOfFailedRules maps the text of each failed CEL rule's cause to the type of the field that the rule is on.
func (r *run) typesOfFailedRules() map[string]string {
	c, types := r.kind.(*custom), map[string]string{}
	for _, outcome := range c.eachRule().Evaluate(r.ctx, contentOf(r.object), r.oldContent()) {
		for _, evaluation := range outcome.Evaluations {
			if evaluation.Result == protocol.Fails {
				types[evaluation.Text] = typeAt(c.schema, outcome.Path)
			}
		}
	}
	return types
}

// typeAt follows a path of keywords as far as it names schemas.
func typeAt(schema *structural.Structural, path []any) string {
	switch path[0] {
	case "properties":
		property := schema.Properties[path[1].(string)]
		return typeAt(&property, path[2:])
	case "items":
		return typeAt(schema.Items, path[1:])
	case "additionalProperties":
		return typeAt(schema.AdditionalProperties.Structural, path[1:])
	}
	return schema.Type
}
