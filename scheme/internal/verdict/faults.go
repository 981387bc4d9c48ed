package verdict

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/check"
	"github.com/kindscope/kindscope/scheme/internal/document"
	"github.com/kindscope/kindscope/scheme/internal/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/server"
)

var (
	// fieldInDetail finds the path in the errors of custom resources that have none of their own.
	fieldInDetail = regexp.MustCompile(`^"([^"]+)" must |\) in (\S+)$`)
	inBody        = regexp.MustCompile(`^\S* in body `)
	usedRegex     = regexp.MustCompile(`,? ?\(?regex used for validation is '.*'\)`)
	quoted        = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	celNoise      = regexp.MustCompile(`ERROR: <input>:\d+:(\d+): |\n \|.*`)
	octalDigits   = regexp.MustCompile(`^[1-7][0-7]{2}$`)
	// shownValue is how a Status's cause begins: the value, then a colon.
	shownValue = regexp.MustCompile(`^("(?:[^"\\]|\\.)*"|\[.*?\]|\{.*\}|-?\d+|null)(: |$)`)
)

func hasNoField(fault server.Fault) bool { return fault.Field == "" || fault.Field == "<nil>" }

// reportFaults words each of the server's causes. Where the schema found the same fault, its plainer
// message and its fix are used, once, with every field and text of the server's kept.
func (h *hearing) reportFaults(faults []server.Fault, findings []check.Finding, mended mending) {
	first := len(h.out.Problems)
	for _, fault := range faults {
		if h.full(protocol.Error) {
			return
		}
		named := fault.Field
		if match := fieldInDetail.FindStringSubmatch(fault.Detail); hasNoField(fault) && match != nil {
			named = match[1] + match[2]
		} else if hasNoField(fault) {
			named = ""
		}
		path := locate(mended.value, named, fault.Value)
		// An unsupported strategy is reported on the whole struct, and it is its type that is wrong.
		if _, typed := path.Child("type").Get(mended.value); typed && fault.Type == field.ErrorTypeNotSupported {
			path = path.Child("type")
		}
		if mended.hides(path) {
			continue
		}
		path = mended.original(path)
		if fault.Type == field.ErrorTypeRequired && slices.ContainsFunc(h.out.Problems[:first], func(p protocol.Problem) bool {
			return p.By == protocol.ByKubectl && p.Field == named
		}) {
			continue
		}
		problem := h.word(fault, path)
		if at := slices.IndexFunc(findings, func(f check.Finding) bool { return sameFault(f, fault, path) }); at >= 0 {
			problem = findings[at].Problem
		}
		problem.By, problem.Original, problem.Field = protocol.ByServer, fault.Text, cmp.Or(named, path.String(), fault.Field)
		twin := slices.IndexFunc(h.out.Problems[first:], func(p protocol.Problem) bool { return p.Field == problem.Field && p.Text() == problem.Text() })
		if twin < 0 {
			h.report(problem)
		} else if earlier := &h.out.Problems[first+twin]; !strings.Contains(earlier.Original, fault.Text) {
			earlier.Original += "\n" + fault.Text
		}
	}
}

// sameFault pairs a finding with a cause that the server's own schema validator gave for a custom resource.
func sameFault(finding check.Finding, fault server.Fault, path fieldpath.Path) bool {
	if finding.GoTyped || !slices.Equal(finding.Path, path) {
		return false
	}
	switch finding.Class {
	case check.Mistyped:
		return true
	case check.Missing:
		return fault.Type == field.ErrorTypeRequired && fault.Detail == ""
	case check.Constraint:
		return fault.Type == field.ErrorTypeDuplicate || hasNoField(fault) && fieldInDetail.MatchString(fault.Detail)
	}
	return false
}

func (h *hearing) word(fault server.Fault, path fieldpath.Path) protocol.Problem {
	problem := h.object.Problem(protocol.Error, path, "")
	if len(path) > 0 && fault.Value != nil && path[len(path)-1] == fault.Value {
		problem = h.object.KeyProblem(protocol.Error, path, "")
	}
	written, _ := path.Get(h.object.Value)
	detail := plainDetail(fault)
	subject := ""
	if fault.Value != nil && (fault.Value == written || fault.Value == path.Key()) && !strings.Contains(detail, fieldpath.Show(fault.Value)) {
		subject = fieldpath.Show(fault.Value) + " "
	}
	lead := ""
	switch fault.Type {
	case field.ErrorTypeRequired:
		if !strings.Contains(detail, "required") && !strings.Contains(detail, "must be specified") {
			lead = "is required"
		}
	case field.ErrorTypeNotSupported:
		if allowed := quotedStrings(fault.Detail); len(allowed) > 0 && strings.HasPrefix(fault.Detail, "supported values") {
			problem.Message, problem.Fix = check.NotAllowed(h.object, path, cmp.Or(fault.Value, written), allowed)
			return problem
		}
		lead = subject + "isn't supported"
	case field.ErrorTypeDuplicate:
		if lead = subject + "is a duplicate"; subject == "" && written != nil {
			lead = fieldpath.Show(written) + " is a duplicate"
		}
	case field.ErrorTypeNotFound:
		lead = subject + "wasn't found"
		if strings.HasPrefix(path.Fields(), "spec") && slices.Contains(path, any("volumeMounts")) {
			detail = "no valid entry of `volumes` has this name"
		}
	case field.ErrorTypeForbidden:
		lead = "isn't allowed"
	case field.ErrorTypeTooLong:
		lead = "is too long"
	case field.ErrorTypeTooMany:
		lead = "has too many items"
	default:
		if subject != "" || detail == "" {
			lead = subject + "is invalid"
		}
	}
	problem.Message = strings.TrimSuffix(strings.TrimPrefix(lead+": "+detail, ": "), ": ")
	h.addAdvice(&problem, fault, path)
	return problem
}

// plainDetail takes regular expressions, Go values and repeated paths out of the server's words.
func plainDetail(fault server.Fault) string {
	detail := fault.Detail
	if fault.Value == nil && strings.HasSuffix(fault.Text, fault.Type.String()+": "+detail) && fault.Type != field.ErrorTypeForbidden {
		detail = shownValue.ReplaceAllString(detail, "")
	}
	detail = usedRegex.ReplaceAllStringFunc(inBody.ReplaceAllString(detail, ""), func(match string) string {
		if strings.Contains(match[:3], "(") {
			return ""
		}
		return ")"
	})
	detail = strings.ReplaceAll(celNoise.ReplaceAllString(detail, ""), "\n", "; ")
	return strings.NewReplacer(",  or ", ", or ", ", )", ")", ",)", ")").Replace(detail)
}

func quotedStrings(text string) (values []string) {
	for _, match := range quoted.FindAllString(text, -1) {
		if value, err := strconv.Unquote(match); err == nil {
			values = append(values, value)
		}
	}
	return values
}

// addAdvice adds the fix for the mistakes whose cause the server's words hide.
func (h *hearing) addAdvice(problem *protocol.Problem, fault server.Fault, path fieldpath.Path) {
	doc, at := h.object.Document, h.object.Base.Child(path...)
	text, _ := fault.Value.(string)
	switch digits := fmt.Sprint(fault.Value); {
	case strings.Contains(fault.Detail, "(octal)") && octalDigits.MatchString(digits) && doc.Source(at) == digits:
		meant := "0" + digits
		if doc.Format != document.YAML {
			mode, _ := strconv.ParseInt(digits, 8, 0)
			meant = strconv.FormatInt(mode, 10)
		}
		problem.Message += fmt.Sprintf(". `%s` is decimal; write `%s`", digits, meant)
		problem.Fix = doc.ReplaceSource(at, "Change to "+meant, meant)
	case strings.Contains(fault.Detail, "lowercase RFC 1123") && text != strings.ToLower(text) && !strings.ContainsAny(text, " _") && path.Key() != text:
		problem.Fix = doc.ReplaceString(at, strings.ToLower(text))
	case strings.Contains(fault.Detail, "admin-access"):
		problem.Message += " (Kindscope supposes a namespace without labels)"
	}
}

// reportWarnings places each of the server's warnings, most of which start with a field.
func (h *hearing) reportWarnings(warnings []string, mended mending) {
	for _, warning := range warnings[:min(len(warnings), maxProblems)] {
		named, message, _ := strings.Cut(warning, ": ")
		var offending any
		if values := quotedStrings(warning); len(values) > 0 {
			offending = values[0]
		}
		path := locate(mended.value, named, offending)
		if _, found := path[:min(len(path), 1)].Get(mended.value); !found || message == "" || strings.Contains(named, " ") {
			named, message, path = "", warning, nil
			if offending != nil {
				path = holding(mended.value, nil, offending)
			}
		}
		problem := h.object.Problem(protocol.Warning, mended.original(path), message)
		problem.By, problem.Original, problem.Field = protocol.ByServer, warning, cmp.Or(named, problem.Field)
		h.report(problem)
	}
}
