package verdict

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/check"
	"github.com/kindscope/kindscope/scheme/internal/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
	"github.com/kindscope/kindscope/scheme/internal/release"
	"github.com/kindscope/kindscope/scheme/internal/server"
)

// applyRules gives the verdict of Kubernetes' own code, or says why that can't judge this object.
func (h *hearing) applyRules(create server.Creator, body []byte, schema func() schemaCheck) error {
	request := server.Request{
		Resource: h.entry.Resource, Namespace: h.namespace(), Body: body, Now: h.Now(), NameSuffix: h.NameSuffix, Trace: h.trace,
		Store: h.Depth == protocol.DryRun || !fieldpath.IsEmpty(h.object.Value["status"]) || isCRD(h.entry.GVK),
	}
	// A version that is off by default has no recorded warning.
	if h.entry.CRD == nil && !h.Catalog.Release.Serves(h.entry.GVK) {
		request.DeprecatedBy = release.Number(h.Catalog.Release.Name)
	}
	outcome := create(request)
	// On another release, its schema decides which fields exist.
	foreign := !h.Catalog.Is(h.Rules.Release())
	var findings, undecodable []check.Finding
	if outcome.Rejected() || foreign && h.entry.CRD == nil {
		findings = schema().findings
	}
	if foreign || outcome.Undecodable != "" || len(outcome.Unknown) > 0 {
		undecodable = slices.DeleteFunc(slices.Clone(findings), func(f check.Finding) bool {
			return f.Class != check.Unknown && (f.Class != check.Mistyped || !f.GoTyped)
		})
	}
	if foreign && outcome.Undecodable != "" && len(undecodable) == 0 && schema().err == nil {
		return errors.New("the rules of " + h.Rules.Release() + " can't decode this object")
	}
	h.reportUndecodable(undecodable, outcome)

	// A server stops at a decoding error. With those faults mended, the later stages can speak too.
	mended := mend(h.object.Value, undecodable)
	if len(undecodable) > 0 {
		mended.value["kind"] = h.entry.Kind
		request.Body, request.Trace = manifest.Encode(mended.value), nil
		if namespace, _ := metadataPath.Child("namespace").Get(mended.value); h.entry.Namespaced && !fieldpath.IsEmpty(namespace) {
			request.Namespace = fmt.Sprint(namespace)
		}
		outcome = create(request)
	}
	first := len(h.out.Problems)
	if outcome.Undecodable != "" && len(undecodable) == 0 {
		h.reportDecodingError(outcome.Undecodable)
	}
	for _, field := range outcome.Unknown {
		path := locate(mended.value, field, nil)
		if known := foreign && h.entry.CRD == nil && schema().Root.At(path) != nil; !known && !mended.hides(path) {
			problem := h.object.KeyProblem(protocol.Error, mended.original(path), "unknown field")
			problem.By, problem.Field, problem.Original = protocol.ByServer, field, fmt.Sprintf("strict decoding error: unknown field %q", field)
			h.report(problem)
		}
	}
	h.reportFaults(outcome.Faults, findings, mended)
	h.reportWarnings(outcome.Warnings, mended)
	if !outcome.Rejected() && len(undecodable) == 0 {
		h.warnOfDropped(outcome)
	}
	h.conclude(outcome, first, foreign, schema)
	return nil
}

// conclude says what decided. Problems from first on are findings of the rules.
func (h *hearing) conclude(outcome server.Outcome, first int, foreign bool, schema func() schemaCheck) {
	rulesRelease := h.Rules.Release()
	h.out.CheckedBy, h.out.Basis = protocol.CheckedByRules, "Decided by the API server's own code, of Kubernetes "+rulesRelease
	if h.Depth == protocol.DryRun {
		h.out.Stored = outcome.Stored
	}
	if h.entry.CRD != nil {
		h.out.Basis += ", with the CRD " + h.entry.CRD.Name()
	} else if foreign {
		for i := first; i < len(h.out.Problems); i++ {
			h.out.Problems[i].Message += " (a rule of " + rulesRelease + ")"
		}
		h.out.Basis = fmt.Sprintf("Fields were checked against the schema of %s. The rules are those of Kubernetes %s, and that server's may differ", schema().Origin, rulesRelease)
		if schema().err != nil {
			h.out.Basis = fmt.Sprintf("Decided by the rules of Kubernetes %s alone, and this server's may differ", rulesRelease)
		}
		h.reportNewerValues(schema())
	}
	h.out.Basis += "."
}

// reportNewerValues reports values that the rules' release allows but this release's enum lacks.
func (h *hearing) reportNewerValues(schema schemaCheck) {
	for _, finding := range schema.findings {
		if finding.Class == check.NotInEnum && !h.reportedAt(finding.Path) && !finding.Path.Within(fieldpath.Path{"status"}) {
			h.report(finding.Problem)
		}
	}
}

func (h *hearing) reportUndecodable(findings []check.Finding, outcome server.Outcome) {
	for _, finding := range findings {
		problem := finding.Problem
		problem.By, problem.Original = protocol.ByServer, outcome.Undecodable
		if finding.Class == check.Unknown {
			problem.Original = fmt.Sprintf("strict decoding error: unknown field %q", problem.Field)
			if h.kubectlChecks() {
				problem.By, problem.Original = protocol.ByKubectl, fmt.Sprintf("error validating data: unknown field %q", finding.Path.Key())
			}
		} else if finding.Path.Within(metadataPath) && !h.object.InList {
			if err := h.metadataError(); err != nil {
				problem.By, problem.Original = protocol.ByKubectl, err.Error()
			}
		}
		h.report(problem)
	}
}

var goTypeError = regexp.MustCompile(`cannot unmarshal (\w+).* into Go struct field \S*\.(\S+) of type`)

// reportDecodingError handles the rare value that its Go type refuses although the schema allows it,
// as inside a CRD's `items`. Go's errors name only the last key reliably, or else quote the value.
func (h *hearing) reportDecodingError(text string) {
	var path fieldpath.Path
	message := "the server can't decode this: " + strings.TrimPrefix(text, "json: ")
	if field, _, found := strings.Cut(text, ": Invalid value"); found {
		path = locate(h.object.Value, field, nil)
	}
	mistyped := goTypeError.FindStringSubmatch(text)
	typeNames := map[string]string{"string": "a string", "number": "a number", "bool": "a boolean", "array": "a list", "object": "a map"}
	fieldpath.Walk(h.object.Value, func(at fieldpath.Path, value any) bool {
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
	h.refuse(path, message, text)
}

// mending is an object with its undecodable parts corrected or taken out.
type mending struct {
	value map[string]any
	// moved are findings whose field now stands at its Target; removed are paths that are gone.
	moved   []check.Finding
	removed []fieldpath.Path
}

func mend(value map[string]any, findings []check.Finding) mending {
	if len(findings) == 0 {
		return mending{value: value}
	}
	m := mending{value: runtime.DeepCopyJSON(value)}
	for _, finding := range findings {
		if finding.Meant != nil {
			finding.Path.Set(m.value, finding.Meant)
			continue
		}
		if misplaced, found := finding.Path.Get(m.value); found && finding.Target != nil {
			if _, hasParent := finding.Target.Parent().Get(m.value); hasParent {
				finding.Target.Set(m.value, misplaced)
				m.moved = append(m.moved, finding)
			} else {
				m.removed = append(m.removed, finding.Target.Parent())
			}
		}
		finding.Path.Delete(m.value)
		m.removed = append(m.removed, finding.Path)
	}
	return m
}

// hides reports whether a fault at a path may be the work of mending.
func (m mending) hides(path fieldpath.Path) bool {
	return slices.ContainsFunc(m.removed, func(removed fieldpath.Path) bool {
		return path.Within(removed) || len(removed) > 1 && slices.Equal(path, removed.Parent())
	})
}

// original is where a path of the mended object stands in the user's.
func (m mending) original(path fieldpath.Path) fieldpath.Path {
	for _, finding := range m.moved {
		if path.Within(finding.Target) {
			return finding.Path.Child(path[len(finding.Target):]...)
		}
	}
	return path
}
