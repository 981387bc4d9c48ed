package verdict

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
)

// Result is what was found in one document, in its own coordinates.
type Result struct {
	protocol.Result
	CRDs []CRD
	// Custom is set when the result depends on which CRDs are installed.
	Custom bool
	// Applied has an entry for each object when the document was applied.
	Applied []Applied
}

// CRD is one of a document's objects that defines a kind.
type CRD struct {
	*openapi.CRD
	// Object is the CRD's index among the document's objects.
	Object   int
	Rejected bool
}

// Document checks every object in a document.
func (c *Checker) Document(parsed *document.Parsed) Result {
	return c.document(parsed, func(object *manifest.Object) protocol.Object {
		if unknowns := placeholder.Find(object); unknowns != nil {
			return c.despiteUnknowns(object, unknowns, func(trial placeholder.Trial) protocol.Object { return c.Object(trial.Object, nil) })
		}
		return c.Object(object, nil)
	})
}

func (c *Checker) document(parsed *document.Parsed, check func(*manifest.Object) protocol.Object) Result {
	parsed.ChooseReading(c.misfits)
	objects, problems := manifest.Read(parsed)
	result := Result{Result: protocol.Result{Problems: problems}}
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
		checked := check(object)
		checked.EndLine = last
		result.Objects = append(result.Objects, checked)
		result.Custom = result.Custom || checked.Resource == "" || !c.Catalog.BuiltIn(checked.Group)
		if !openapi.IsCRD(object.GVK) {
			continue
		}
		// A CRD that doesn't even name its kind defines nothing.
		if crd, err := openapi.ParseCRD(object.Body()); err == nil {
			result.CRDs = append(result.CRDs, CRD{CRD: crd, Object: i, Rejected: diag.HasError(checked.Problems)})
		}
	}
	if parsed.IsGuessed() {
		onlySuggest(result.Objects)
	}
	c.ApplySilence(&result.Result, parsed)
	return result
}

// ApplySilence removes and counts the problems that the settings or a comment silence. It doesn't change verdicts.
func (c *Checker) ApplySilence(result *protocol.Result, parsed *document.Parsed) {
	remove := func(problems *[]diag.Problem) {
		before := len(*problems)
		*problems = slices.DeleteFunc(*problems, func(p diag.Problem) bool { return slices.Contains(c.Silence, p.Code) || parsed.Silences(p) })
		result.Silenced += before - len(*problems)
	}
	remove(&result.Problems)
	for i := range result.Objects {
		remove(&result.Objects[i].Problems)
	}
}

// InFile converts the result's positions to a file's coordinates.
func (r Result) InFile(file string, doc document.Document) protocol.Result {
	moved := r.Result
	moved.Objects, moved.Problems = slices.Clone(r.Objects), doc.ProblemsInFile(file, r.Problems)
	for i := range moved.Objects {
		object := &moved.Objects[i]
		object.File, object.Line = doc.StartInFile(file, object.Line)
		if object.EndLine += doc.Line - 1; doc.Build != nil {
			object.EndLine, object.BuiltBy, object.BuiltWith = object.Line, doc.Build.Root, doc.Build.Values
		}
		object.Problems = doc.ProblemsInFile(file, object.Problems)
		for _, text := range []*string{&object.APIVersion, &object.Kind, &object.Group, &object.Version, &object.Name, &object.Namespace, &object.URL} {
			*text = doc.AsWritten(*text)
		}
		for _, text := range []*string{&object.Name, &object.Namespace, &object.URL} {
			*text = secret.HideTexts(*text, doc.Secrets())
		}
	}
	return moved
}
