package verdict

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/catalog"
	"github.com/kindscope/kindscope/scheme/internal/check"
	"github.com/kindscope/kindscope/scheme/internal/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
	"github.com/kindscope/kindscope/scheme/internal/release"
	"github.com/kindscope/kindscope/scheme/internal/server"
)

const (
	unknowable = "Admission plugins, webhooks, quotas, existing objects and address allocation can't be known offline."
	// maxBody is the server's limit on a request.
	maxBody = 3 << 20
	// firstWithStrictDecoding is the first release that checks fields itself, rather than leaving it to kubectl.
	firstWithStrictDecoding = 25
)

func (j *Judge) creator(entry *catalog.Entry) (server.Creator, error) {
	type load = func() (server.Creator, error)
	cached, known := j.creators.Load(entry)
	if !known {
		cached, _ = j.creators.LoadOrStore(entry, sync.OnceValues(func() (server.Creator, error) {
			switch {
			case j.Rules == nil:
				return nil, errors.New("the server's rules aren't loaded")
			case entry.CRD != nil:
				return j.Rules.Custom(entry.CRD.Raw, entry.Version)
			case j.Catalog.BuiltIn(entry.Group):
				return j.Rules.BuiltIn(entry.GVK)
			}
			return nil, errors.New("the server's rules need the kind's CRD")
		}))
	}
	return cached.(load)()
}

// schemaCheck is the result of comparing the object with its schema.
type schemaCheck struct {
	catalog.Schema
	findings []check.Finding
	// err is why there was no check.
	err error
}

func (h *hearing) checkSchema() (result schemaCheck) {
	if result.Schema, result.err = h.Catalog.Schema(h.entry); result.err == nil && result.Root == nil {
		result.err = errors.New("no schema is loaded for this kind; load its CRD, or the cluster's OpenAPI")
	}
	if result.err == nil {
		result.findings, result.err = check.Object(h.object, result.Root)
	}
	for i, finding := range result.findings {
		if finding.Class != check.Unknown || i >= check.MaxAdvised {
			continue
		}
		// That the field is real in another version or release outweighs any guess at a slip.
		if where := h.whereElse(finding.Path, finding.Target == nil); where != "" {
			result.findings[i].Problem.Message, result.findings[i].Problem.Fix, result.findings[i].Target = "unknown field"+where, nil, nil
		}
	}
	return result
}

// validate runs the rules first, and the schema only where it adds something: without rules, on
// another release, where kubectl checks for itself, or to explain a refusal.
func (h *hearing) validate() {
	h.out.Verdict, h.out.Unknowable = protocol.Accepted, unknowable
	h.warnOfMetadata()
	if len(h.entry.Verbs) > 0 && !slices.Contains(h.entry.Verbs, "create") {
		h.refuse(fieldpath.Path{"kind"}, fmt.Sprintf("`%s` can't be created, only read", h.entry.Qualified()), "the server does not allow this method on the requested resource")
	}
	body := h.object.Body()
	if h.entry.Kind != h.object.GVK.Kind {
		respelled := maps.Clone(h.object.Value)
		respelled["kind"] = h.entry.Kind
		body = manifest.Encode(respelled)
	}
	if len(body) > maxBody {
		h.out.CheckedBy, h.out.Basis = protocol.CheckedByRules, "Decided by the server's limit on a request; nothing else was checked."
		h.refuse(nil, "as JSON this object is larger than the 3 MB that a server takes in one request", fmt.Sprintf("Request entity too large: limit is %d", maxBody))
		return
	}
	schema := sync.OnceValue(h.checkSchema)
	if h.kubectlChecks() {
		h.checkAsKubectl(schema().Root)
	}
	create, whyNot := h.creator(h.entry)
	if whyNot == nil && HoldsHugeQuantity(h.object.Value) && slices.ContainsFunc(schema().findings, func(f check.Finding) bool { return f.Class == check.PastLimit }) {
		whyNot = errors.New("the rules weren't run on a value past the limit")
	}
	if whyNot == nil {
		whyNot = h.applyRules(create, body, schema)
	}
	if whyNot != nil {
		h.applySchema(schema(), whyNot)
	}
}

func (h *hearing) refuse(path fieldpath.Path, message, original string) {
	problem := h.object.Problem(protocol.Error, path, message)
	problem.By, problem.Original = protocol.ByServer, original
	h.report(problem)
}

func (h *hearing) kubectlChecks() bool {
	return h.object.InList || release.Number(h.Catalog.Release.Name) < firstWithStrictDecoding
}

// HoldsHugeQuantity reports whether any string in a value would be past the limit, were it a quantity.
func HoldsHugeQuantity(value any) bool {
	return fieldpath.Holds(value, func(scalar any) bool {
		text, _ := scalar.(string)
		return check.HugeQuantity(text)
	})
}

// applySchema gives the verdict of the schema alone. A Go type's schema only describes it: the
// server may take a missing field for its zero value, and drops status unread.
func (h *hearing) applySchema(schema schemaCheck, whyNoRules error) {
	if schema.err != nil {
		h.out.Verdict, h.out.Basis = protocol.Unchecked, "Not checked: "+schema.err.Error()+"."
		h.report(h.object.Problem(protocol.Note, fieldpath.Path{"kind"}, "not checked: "+schema.err.Error()))
		return
	}
	h.out.CheckedBy = protocol.CheckedBySchema
	h.out.Basis = fmt.Sprintf("Only the schema was checked, that of %s: %v. A server checks more.", schema.Origin, whyNoRules)
	for _, finding := range schema.findings {
		if h.reportedAt(finding.Path) && finding.Class == check.Missing || explainedByUnknown(finding, schema.findings) {
			continue
		}
		switch undecodable := finding.Class == check.Unknown || finding.Class == check.PastLimit || finding.Class == check.Mistyped && finding.GoTyped; {
		case !undecodable && finding.Path.Within(fieldpath.Path{"status"}) && h.dropsStatus():
			finding.Problem.Severity = protocol.Warning
		case finding.Class == check.Missing && (finding.GoTyped || schema.Lossy):
			finding.Problem.Severity = protocol.Warning
			finding.Problem.Message += "; the server refuses that unless it has a default or allows an empty value"
		}
		h.report(finding.Problem)
	}
}

func (h *hearing) dropsStatus() bool {
	return slices.ContainsFunc(h.entry.Subresources, func(s protocol.Subresource) bool { return s.Name == "status" })
}

// explainedByUnknown reports whether a field is missing only because it was misspelled or misplaced.
func explainedByUnknown(finding check.Finding, all []check.Finding) bool {
	return finding.Class == check.Missing && slices.ContainsFunc(all, func(other check.Finding) bool { return slices.Equal(other.Target, finding.Path) })
}

func (h *hearing) reportedAt(path fieldpath.Path) bool {
	return slices.ContainsFunc(h.out.Problems, func(p protocol.Problem) bool { return p.Severity == protocol.Error && p.Path == path.String() })
}
