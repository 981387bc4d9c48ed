package analyzer

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// advise adds a hint and a fix for common mistakes that the server's message doesn't explain. It recognises them by field and value.
func advise(problem *diag.Problem, object *manifest.Object, cause server.Cause, path fieldpath.Path) {
	switch key := path.Key(); {
	case key == "adminAccess" && cause.Type == field.ErrorTypeForbidden:
		problem.Message += " (Kindscope assumes that the namespace has no labels)"
	case cause.Type != field.ErrorTypeInvalid:
	case key == "mode" || key == "defaultMode":
		adviseOctal(problem, object, path)
	case strings.HasSuffix(cause.Field, "template.metadata.labels") && cause.Value == nil:
		adviseSelector(problem, object)
	case slices.Contains([]string{"name", "namespace", "generateName", "hostname", "subdomain", "host"}, key) || strings.HasSuffix(key, "Name"):
		adviseLowerCase(problem, object, path)
	}
}

func adviseOctal(problem *diag.Problem, object *manifest.Object, path fieldpath.Path) {
	doc, at := object.Document, object.Base.Child(path...)
	digits := doc.Source(at)
	mode, err := strconv.ParseUint(digits, 8, 0)
	if err != nil || len(digits) != 3 || digits[0] == '0' {
		return
	}
	meant := "0" + digits
	if doc.Format != document.YAML {
		meant = strconv.FormatUint(mode, 10)
	}
	problem.Message += fmt.Sprintf(". `%s` is decimal; write `%s`", digits, meant)
	problem.Offer(doc.ReplaceSource(at, "Change to "+meant, meant))
}

func adviseLowerCase(problem *diag.Problem, object *manifest.Object, path fieldpath.Path) {
	value, _ := path.Get(object.Value)
	text, _ := value.(string)
	if lower := strings.ToLower(text); lower != text && len(validation.IsDNS1123Subdomain(lower)) == 0 && !slices.Contains(path, any("env")) {
		// Whatever else refers to the name would have to change too.
		problem.Offer(object.Document.ReplaceString(object.Base.Child(path...), lower).SafeIf(false))
	}
}

// adviseSelector names the first label on which a workload's selector and its template disagree, and marks both.
func adviseSelector(problem *diag.Problem, object *manifest.Object) {
	selector, labels := fieldpath.Path{"spec", "selector", "matchLabels"}, fieldpath.Path{"spec", "template", "metadata", "labels"}
	if object.GVK.Kind == "ReplicationController" {
		selector = selector.Parent()
	}
	wanted, given := selector.Map(object.Value), labels.Map(object.Value)
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		want, has := fmt.Sprint(wanted[key]), given[key]
		if has != nil && fmt.Sprint(has) == want {
			continue
		}
		doc, base := object.Document, object.Base
		if has == nil {
			problem.Message = fmt.Sprintf("the selector requires `%s: %s`, but the template has no label `%[1]s`", key, want)
			problem.Offer(doc.AddEntry(base.Child(labels...), key, want))
		} else {
			*problem = object.Problem(problem.Code, labels.Child(key), fmt.Sprintf("the selector requires `%s: %s`, but the template has `%[1]s: %[3]v`", key, want, has))
			problem.Path = labels.String()
			problem.Offer(retitled(doc.ReplaceString(base.Child(labels.Child(key)...), want), "Change the label to "+want))
			problem.Offer(retitled(doc.ReplaceString(base.Child(selector.Child(key)...), fmt.Sprint(has)), fmt.Sprint("Change the selector to ", has)))
		}
		problem.Related = []diag.Related{object.Related(selector.Child(key), fmt.Sprintf("the selector requires `%s: %s`", key, want))}
		return
	}
	if _, found := selector[:2].Get(object.Value); found {
		problem.Related = []diag.Related{object.Related(selector[:2], "this is the selector")}
	}
}

func retitled(fix *diag.Fix, title string) *diag.Fix {
	if fix != nil {
		fix.Title, fix.Safe = title, false
	}
	return fix
}
