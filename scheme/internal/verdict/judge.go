// Package verdict says what each object is, and whether kubectl and the server would accept it.
package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/catalog"
	"github.com/kindscope/kindscope/scheme/internal/document"
	"github.com/kindscope/kindscope/scheme/internal/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
	"github.com/kindscope/kindscope/scheme/internal/openapi"
	"github.com/kindscope/kindscope/scheme/internal/server"
)

// Settings are all that a verdict depends on besides the catalog.
type Settings struct {
	// Rules is nil when only schemas can be checked.
	Rules                server.Rules
	Depth                protocol.Depth
	IgnoreMissingSchemas bool
	MaxDocumentBytes     int
	Now                  func() time.Time
	NameSuffix           string
}

// Judge gives verdicts against one catalog. It is safe for concurrent use.
type Judge struct {
	Settings
	Catalog *catalog.Catalog
	// creators has the create path of each kind that has come up.
	creators *sync.Map
}

// NewJudge returns a judge.
func NewJudge(c *catalog.Catalog, settings Settings) *Judge {
	return &Judge{Settings: settings, Catalog: c, creators: &sync.Map{}}
}

// Result is what was found in one document, in its own coordinates.
type Result struct {
	protocol.Findings
	// CRDs are those of its objects that a server would install.
	CRDs []*openapi.CRD
	// Custom is set when the result depends on which CRDs are installed.
	Custom bool
}

// Document judges every object in a document.
func (j *Judge) Document(parsed *document.Parsed) Result {
	objects, problems := manifest.Read(parsed)
	result := Result{Findings: protocol.Findings{Problems: problems}}
	if len(objects) == 0 {
		result.Problems = slices.Concat(parsed.Problems, problems)
	}
	lines := parsed.LineCount()
	for i, object := range objects {
		first, last := 1, lines
		if i > 0 {
			first = object.Line()
		}
		if i+1 < len(objects) {
			last = max(objects[i+1].Line()-1, object.Line())
		}
		for _, problem := range parsed.Problems {
			if first <= problem.Line && problem.Line <= last {
				object.Problems = append(object.Problems, problem)
			}
		}
		judged := j.Object(object, nil)
		judged.EndLine = last
		result.Objects = append(result.Objects, judged)
		result.Custom = result.Custom || judged.Resource == "" || !j.Catalog.BuiltIn(judged.Group)
		if isCRD(object.GVK) && !protocol.HasError(judged.Problems) {
			if crd, err := openapi.ParseCRD(object.Body()); err == nil {
				result.CRDs = append(result.CRDs, crd)
			}
		}
	}
	return result
}

func isCRD(kind protocol.GVK) bool {
	return kind.Kind == openapi.CRDKind && kind.Group == openapi.CRDGroup
}

// InFile moves the findings to their place in a file.
func (r Result) InFile(file string, doc document.Document) protocol.Findings {
	moved := protocol.Findings{Objects: slices.Clone(r.Objects), Problems: doc.ProblemsInFile(file, r.Problems)}
	for i := range moved.Objects {
		object := &moved.Objects[i]
		object.File, object.Line, object.EndLine = file, object.Line+doc.Line-1, object.EndLine+doc.Line-1
		object.Problems = doc.ProblemsInFile(file, object.Problems)
	}
	return moved
}

// hearing is the work on one object.
type hearing struct {
	*Judge
	object *manifest.Object
	entry  *catalog.Entry
	trace  func(protocol.Step)
	out    protocol.Object
	counts map[protocol.Severity]int
}

// Object judges one object. Trace, which may be nil, is told of the server's steps.
func (j *Judge) Object(object *manifest.Object, trace func(protocol.Step)) protocol.Object {
	apiVersion, _ := object.Value["apiVersion"].(string)
	h := hearing{Judge: j, object: object, trace: trace, out: protocol.Object{
		Line: object.Line(), APIVersion: apiVersion, Kind: object.GVK.Kind, Group: object.GVK.Group, Version: object.GVK.Version,
		Name: object.Meta("name"), Namespace: object.Meta("namespace"), Release: j.Catalog.Release.Name,
		Problems: append([]protocol.Problem{}, object.Problems...),
	}}
	if h.identify() {
		h.warnOfNulls()
		if j.Depth == protocol.Identify {
			h.checkMetadata()
		} else {
			h.validate()
		}
	}
	if j.Depth == protocol.Identify {
		h.out.Verdict, h.out.CheckedBy, h.out.Basis = "", "", ""
		if metadata, isMap := object.Value["metadata"].(map[string]any); isMap {
			h.out.Metadata = manifest.Encode(metadata)
		}
	} else if protocol.HasError(h.out.Problems) {
		h.out.Verdict, h.out.Stored = protocol.Rejected, nil
	}
	slices.SortStableFunc(h.out.Problems, func(a, b protocol.Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Text(), b.Text()))
	})
	return h.out
}

// maxProblems is how many problems of one severity an object reports.
const maxProblems = 200

func (h *hearing) report(problem protocol.Problem) {
	if h.full(problem.Severity) {
		return
	}
	if h.counts == nil {
		h.counts = map[protocol.Severity]int{}
	}
	h.counts[problem.Severity]++
	if h.out.Problems = append(h.out.Problems, problem); h.full(problem.Severity) {
		note := h.object.Problem(protocol.Note, nil, fmt.Sprintf("at most %d %ss of one object are shown", maxProblems, problem.Severity))
		h.out.Problems = append(h.out.Problems, note)
	}
}

func (h *hearing) full(severity protocol.Severity) bool { return h.counts[severity] >= maxProblems }

// identify maps the object to its resource, and reports whether there is one.
func (h *hearing) identify() bool {
	kind := h.object.GVK
	if h.entry = h.Catalog.Kind(kind); h.entry == nil {
		h.entry = h.byLowerCaseKind()
	}
	if h.entry == nil {
		problem := h.unknownKind()
		h.out.Verdict, h.out.CheckedBy, h.out.Basis = protocol.Unchecked, protocol.CheckedBySchema, "Decided by the discovery of "+h.Catalog.Name()+", which doesn't have this kind."
		if h.IgnoreMissingSchemas {
			problem.Severity, h.out.CheckedBy, h.out.Basis = protocol.Note, "", "Not checked: the kind is unknown."
		}
		h.report(problem)
		return false
	}
	h.out.Resource, h.out.Namespaced = h.entry.Resource.Resource, h.entry.Namespaced
	if h.out.URL = h.entry.URL(h.namespace()); h.out.Name != "" {
		h.out.URL += "/" + h.out.Name
	}
	if warning := h.entry.Deprecation; warning != "" {
		problem := h.object.Problem(protocol.Warning, fieldpath.Path{"apiVersion"}, warning)
		problem.By, problem.Original = protocol.ByServer, warning
		h.report(problem)
	}
	return true
}

// namespace is the one that kubectl puts in the URL.
func (h *hearing) namespace() string {
	if !h.entry.Namespaced {
		return ""
	}
	return cmp.Or(h.out.Namespace, "default")
}

// byLowerCaseKind finds what the mapper finds for `kind: configmap`, which the server then refuses.
func (h *hearing) byLowerCaseKind() *catalog.Entry {
	kind := h.object.GVK
	for _, entry := range h.Catalog.Entries {
		if entry.Group != kind.Group || entry.Version != kind.Version || strings.ToLower(entry.Kind) != kind.Kind {
			continue
		}
		problem := h.object.Problem(protocol.Error, fieldpath.Path{"kind"},
			"kubectl finds the resource for a lower-case kind, but the server refuses it; write `"+entry.Kind+"`")
		problem.By, problem.Fix = protocol.ByServer, h.object.Document.ReplaceString(h.object.Base.Child("kind"), entry.Kind)
		problem.Original = `no kind "` + kind.Kind + `" is registered for version "` + kind.APIVersion() + `"`
		h.report(problem)
		return entry
	}
	return nil
}

// At returns the same judge, going to another depth.
func (j *Judge) At(depth protocol.Depth) *Judge {
	other := *j
	other.Depth = depth
	return &other
}
