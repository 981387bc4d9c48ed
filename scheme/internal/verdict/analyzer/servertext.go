package analyzer

import (
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/verdict/exchange"
)

// This file is the only place that parses the text of the server's messages.

var (
	// fieldInDetail finds the path in the text of a custom resource's error that has no field of its own.
	fieldInDetail = spelling.Pattern(`^"([^"]+)" must |\) in (\S+)$`)
	inBody        = spelling.Pattern(`^\S* in body `)
	usedRegex     = spelling.Pattern(`,? ?\(?regex used for validation is '.*'\)`)
	quoted        = spelling.Pattern(`"(?:[^"\\]|\\.)*"`)
	celNoise      = spelling.Pattern(`ERROR: <input>:\d+:(\d+): |\n \|.*`)
	// shownValue is how a Status's cause begins: the value, then a colon.
	shownValue  = spelling.Pattern(`^("(?:[^"\\]|\\.)*"|\[.*?\]|\{.*\}|-?\d+|null)(: |$)`)
	goTypeError = spelling.Pattern(`cannot unmarshal (\w+).* into Go struct field \S*\.(\S+) of type`)
)

func strictDecodingError(field string) string {
	return fmt.Sprintf("strict decoding error: unknown field %q", field)
}

// fieldOf returns the field that a cause is about, or "". inDetail is set when only the cause's text names it.
func fieldOf(cause server.Cause) (named string, inDetail bool) {
	if cause.Field != "" && cause.Field != "<nil>" && cause.Field != "[]" {
		return cause.Field, false
	}
	if match := fieldInDetail().FindStringSubmatch(cause.Detail); match != nil {
		return match[1] + match[2], true
	}
	return "", false
}

// plainDetail removes regular expressions, Go values and repeated paths from the server's message.
func plainDetail(cause server.Cause) string {
	detail := cause.Detail
	if cause.Value == nil && strings.HasSuffix(cause.Text, cause.Type.String()+": "+detail) && cause.Type != field.ErrorTypeForbidden {
		detail = shownValue().ReplaceAllString(detail, "")
	}
	detail = usedRegex().ReplaceAllStringFunc(inBody().ReplaceAllString(detail, ""), func(match string) string {
		if strings.Contains(match[:3], "(") {
			return ""
		}
		return ")"
	})
	detail = strings.ReplaceAll(celNoise().ReplaceAllString(detail, ""), "\n", "; ")
	return strings.NewReplacer(",  or ", ", or ", ", )", ")", ",)", ")").Replace(detail)
}

// saysRequired reports whether a detail needs no "is required" before it.
func saysRequired(detail string) bool {
	return strings.Contains(detail, "required") || strings.Contains(detail, "must be specified")
}

// supportedValues returns the values that a cause lists as allowed.
func supportedValues(cause server.Cause) []string {
	if list, found := strings.CutPrefix(cause.Detail, "supported values"); found {
		return quotedStrings(list)
	}
	return nil
}

func quotedStrings(text string) (values []string) {
	for _, match := range quoted().FindAllString(text, -1) {
		if value, err := strconv.Unquote(match); err == nil {
			values = append(values, value)
		}
	}
	return values
}

// splitWarning finds the field that most warnings start with, and the first value that one quotes.
func splitWarning(warning string) (named, message string, offending any) {
	if values := quotedStrings(warning); len(values) > 0 {
		offending = values[0]
	}
	if named, message, _ = strings.Cut(warning, ": "); message == "" || strings.Contains(named, " ") {
		return "", warning, offending
	}
	return named, message, offending
}

// placeDecodingError locates the rare value that the schema allows but its Go type can't decode, for
// example inside a CRD's `items`. Go's errors reliably give only the last key, or else quote the value.
func placeDecodingError(object map[string]any, text string) (path fieldpath.Path, message string) {
	message = "the server can't decode this: " + strings.TrimPrefix(text, "json: ")
	if field, _, found := strings.Cut(text, ": Invalid value"); found {
		path = exchange.Repair{Value: object}.Locate(field, nil)
	}
	mistyped := goTypeError().FindStringSubmatch(text)
	typeNames := map[string]string{"string": "a string", "number": "a number", "bool": "a boolean", "array": "a list", "object": "a map"}
	fieldpath.Walk(object, func(at fieldpath.Path, value any) bool {
		quoted, _ := value.(string)
		switch {
		case len(path) > 0:
		case mistyped != nil && (at.Key() == mistyped[2] || at.Parent().Key() == "properties" && mistyped[2] == "properties") &&
			fieldpath.TypeName(value) == typeNames[mistyped[1]]:
			path, message = at, "can't be "+fieldpath.TypeName(value)
		case mistyped == nil && quoted != "" && (strings.Contains(text, fmt.Sprintf("%q", quoted)) || at.Key() == "additionalProperties"):
			path = at
		}
		return len(path) == 0
	})
	return path, message
}
