package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/schemacheck"
)

var causes = &Analyzer{
	Name: "causes", Doc: "turns each of the server's causes into one problem, keeping the server's fields and messages", Needs: Response,
	Run: func(p *Pass) {
		var problems []diag.Problem
		for _, cause := range p.Exchange.Causes {
			if len(problems) >= maxProblems {
				break
			}
			if cause.Reason != server.Invalid {
				continue
			}
			path := placeCause(p, cause)
			if p.Exchange.MayExplain(cause, path) {
				continue
			}
			problem := p.withEnd(problemOf(p, cause, p.Exchange.Original(path)), p.Exchange.Original(path))
			duplicate := slices.IndexFunc(problems, func(other diag.Problem) bool { return other.Field == problem.Field && other.Text() == problem.Text() })
			if duplicate < 0 {
				problems = append(problems, problem)
			} else {
				problems[duplicate].Absorb(problem)
			}
		}
		for _, problem := range problems {
			p.Report(problem)
		}
	},
}

func placeCause(p *Pass, cause server.Cause) fieldpath.Path {
	if cause.Path != nil {
		return cause.Path
	}
	named, _ := fieldOf(cause)
	if named == "" && cause.Type == field.ErrorTypeTooLong && p.Entry.Kind == "ConfigMap" {
		// The limit applies to data and binaryData together, so the server names neither.
		named = "binaryData"
		if p.Object.Value["data"] != nil {
			named = "data"
		}
	}
	// The server sets the status. A manifest causes this error by leaving out a version that was once stored.
	if strings.HasPrefix(named, "status.storedVersions") && openapi.IsCRD(p.Entry.GVK) && p.Subresource == "" {
		return fieldpath.Path{"spec", "versions"}
	}
	path := p.Exchange.Locate(named, cause.Value)
	// The server reports an unsupported strategy on the whole struct, but the mistake is in its type field.
	if _, typed := path.Child("type").Get(p.Exchange.Value); typed && cause.Type == field.ErrorTypeNotSupported {
		return path.Child("type")
	}
	return path
}

// problemOf turns a cause into a problem. If the schema check found the same mistake, it uses that clearer message and its fix.
func problemOf(p *Pass, cause server.Cause, path fieldpath.Path) diag.Problem {
	problem := word(p.Object, cause, path)
	advise(&problem, p.Object, cause, path)
	if p.Entry.CRD != nil {
		if at := slices.IndexFunc(p.Schema().Problems, func(found schemacheck.Problem) bool { return isSame(found, cause, path) }); at >= 0 {
			problem = p.Schema().Problems[at].Problem
		}
	}
	named, _ := fieldOf(cause)
	explainLeftover(p, cause, &problem)
	problem.By, problem.Original, problem.Field = diag.ByServer, cause.Text, cmp.Or(named, path.String(), cause.Field)
	return problem
}

// isSame pairs the schema's problem with a cause that the server's own schema validator gave for a custom resource.
func isSame(found schemacheck.Problem, cause server.Cause, path fieldpath.Path) bool {
	if found.GoTyped || !slices.Equal(found.At, path) {
		return false
	}
	switch _, inDetail := fieldOf(cause); found.Code {
	case diag.WrongType:
		return true
	case diag.Required:
		return cause.Type == field.ErrorTypeRequired && cause.Detail == ""
	case diag.InvalidValue, diag.DuplicateValue:
		return cause.Type == field.ErrorTypeDuplicate || inDetail
	}
	return false
}

func word(object *manifest.Object, cause server.Cause, path fieldpath.Path) diag.Problem {
	problem := object.Problem(diag.InvalidValue, path, "")
	if len(path) > 0 && cause.Value != nil && path[len(path)-1] == cause.Value {
		problem = object.KeyProblem(diag.InvalidValue, path, "")
	}
	written, _ := path.Get(object.Value)
	detail := plainDetail(cause)
	subject := ""
	if cause.Value != nil && (cause.Value == written || cause.Value == path.Key()) && !strings.Contains(detail, fieldpath.Show(cause.Value)) {
		subject = fieldpath.Show(cause.Value) + " "
	}
	lead := ""
	switch cause.Type {
	case field.ErrorTypeRequired:
		if problem.Code = diag.Required; !saysRequired(detail) {
			lead = "is required"
		}
	case field.ErrorTypeNotSupported:
		problem.Code, lead = diag.UnsupportedValue, subject+"isn't supported"
		if allowed := supportedValues(cause); len(allowed) > 0 {
			schemacheck.NotAllowed(&problem, object, path, cmp.Or(cause.Value, written), allowed)
			return problem
		}
	case field.ErrorTypeDuplicate:
		if problem.Code, lead = diag.DuplicateValue, subject+"is a duplicate"; subject == "" && written != nil {
			lead = fieldpath.Show(written) + " is a duplicate"
		}
	case field.ErrorTypeNotFound:
		if problem.Code, lead = diag.NotFound, subject+"wasn't found"; slices.Contains(path, any("volumeMounts")) {
			detail = "no valid entry of `volumes` has this name"
		}
	case field.ErrorTypeForbidden:
		problem.Code, lead = diag.Forbidden, "isn't allowed"
	case field.ErrorTypeTooLong:
		problem.Code, lead = diag.TooLarge, "is too long"
		if _, isMap := written.(map[string]any); isMap {
			lead = "is too large in total"
		}
	case field.ErrorTypeTooMany:
		problem.Code, lead = diag.TooLarge, "has too many items"
	case field.ErrorTypeTypeInvalid:
		problem.Code = diag.WrongType
		fallthrough
	default:
		if subject != "" || detail == "" {
			lead = subject + "is invalid"
		}
	}
	problem.Message = strings.TrimSuffix(strings.TrimPrefix(lead+": "+detail, ": "), ": ")
	return problem
}
