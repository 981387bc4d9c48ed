package apidiff

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// maxRelated is how many repeats of a change its problem points at.
const maxRelated = 10

// definedIn is a CRD in a user's file.
type definedIn struct {
	file string
	*manifest.Object
}

// Problems has one for each distinct change that breaks, marked in the first of the files that defines its kind.
func (f *Found) Problems(files []protocol.File, maxDocumentBytes int) (problems []diag.Problem, err error) {
	crds, err := definitionsIn(files, maxDocumentBytes)
	if err != nil {
		return nil, err
	}
	for _, distinct := range f.Comparison().Distinct {
		first := f.changes[distinct.Changes[0]]
		if !first.Breaking {
			break
		}
		message := first.describe()
		if others := len(distinct.Changes) - 1; others > 0 {
			message += ", and the same in " + spelling.Count(others, "other place")
		}
		problem := first.problem(crds, fmt.Sprintf("%s (id %s)", message, first.ID))
		for _, i := range distinct.Changes[1:min(len(distinct.Changes), maxRelated+1)] {
			if other := f.changes[i].problem(crds, ""); other.File != "" {
				problem.Related = append(problem.Related, diag.Related{File: other.File, Span: other.Span, Message: strings.TrimSpace(f.changes[i].String() + " " + other.Field)})
			}
		}
		problems = append(problems, problem)
	}
	return problems, nil
}

func (c change) describe() string { return strings.TrimSpace(c.String()+" "+c.Path) + ": " + c.Message }

func (c change) problem(crds map[protocol.GVK]definedIn, message string) diag.Problem {
	problem := diag.BreakingChange.At(diag.Span{Line: 1, Column: 1}, message)
	if crd, found := crds[protocol.GVK{Group: c.Group, Kind: c.Kind}]; found {
		path := fieldpath.Path{"spec", "versions", versionIndex(crd.Value, c.Version)}.Child(c.inVersion...)
		problem = crd.Document.ProblemsInFile(crd.file, []diag.Problem{crd.KeyProblem(diag.BreakingChange, path, message)})[0]
	}
	problem.Path, problem.Field = "", c.Path
	return problem
}

func definitionsIn(files []protocol.File, maxDocumentBytes int) (map[protocol.GVK]definedIn, error) {
	crds := map[protocol.GVK]definedIn{}
	for _, file := range files {
		raw, err := file.Read()
		if err != nil {
			return nil, err
		}
		text, _ := document.Decode(raw)
		for doc := range document.Split(text) {
			if !bytes.Contains(doc.Text, []byte(openapi.CRDKind)) {
				continue
			}
			// What can't be read was reported when the side was loaded.
			objects, _ := manifest.Read(doc.Parse(maxDocumentBytes))
			for _, object := range objects {
				group, _ := at(object.Value, "spec", "group").(string)
				kind, _ := at(object.Value, "spec", "names", "kind").(string)
				if name := (protocol.GVK{Group: group, Kind: kind}); object.GVK.Kind == openapi.CRDKind && crds[name].Object == nil {
					crds[name] = definedIn{file.Name, object}
				}
			}
		}
	}
	return crds, nil
}
