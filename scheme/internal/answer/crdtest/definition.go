package crdtest

import (
	"crypto/sha256"
	"path"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// definition is a CRD, and where it is written.
type definition struct {
	// CRD is nil for one that is too broken to define a kind. It is still found, or an old copy of it would be tested in its place.
	*openapi.CRD
	// name is empty if the file doesn't parse, and unparsed then says why.
	name     string
	unparsed []diag.Problem
	value    map[string]any
	// written doesn't exist for the CRD of a pack or a dump, which has no lines to mark.
	written sourcefile.Node
	// digest is that of the spec, which several files may share.
	digest [sha256.Size]byte
}

func newDefinition(crd *openapi.CRD, value map[string]any, written sourcefile.Node) *definition {
	return &definition{CRD: crd, name: fieldpath.Text(value, "metadata", "name"), value: value, written: written, digest: sha256.Sum256(manifest.Encode(value["spec"]))}
}

// declared is a version, served or not, or nil.
func (d *definition) declared(name string) *openapi.CRDVersion {
	if at := slices.IndexFunc(d.Versions, func(v *openapi.CRDVersion) bool { return v.Name == name }); at >= 0 {
		return d.Versions[at]
	}
	return nil
}

// definitionsIn leaves out the patches of CRDs, and templates.
func definitionsIn(f *file) (found []*definition) {
	if !f.mentions(openapi.CRDKind) {
		return nil
	}
	for _, object := range f.Objects() {
		if !openapi.IsCRD(kindOf(object)) {
			continue
		}
		crd, err := openapi.ParseCRD(manifest.Encode(object.Value))
		if err == nil {
			crd.File = f.Name
		}
		if err == nil || object.Get("spec", "names").Exists() && object.Get("spec", "versions").Exists() {
			found = append(found, newDefinition(crd, object.Value.(map[string]any), object))
		}
	}
	unparsed := diag.Errors(f.ParseProblems())
	if len(unparsed) > 0 && !slices.ContainsFunc(unparsed, func(p diag.Problem) bool { return p.Code == diag.Template }) && f.mentions(openapi.SchemaKey) {
		found = append(found, &definition{unparsed: unparsed})
	}
	return found
}

func kindOf(object sourcefile.Node) protocol.GVK {
	return protocol.ParseGVK(object.Text("apiVersion"), object.Text("kind"))
}

// mark moves a problem to a path of the CRD.
func (d *definition) mark(problem diag.Problem, at fieldpath.Path) (_ diag.Problem, isSilenced bool) {
	problem.Fixes, problem.Related = nil, nil
	if !d.written.Exists() {
		problem.File, problem.Span, problem.Excerpt = d.File, diag.At(1, 1, 0), ""
		return problem, false
	}
	place, _ := d.written.Locate(at, false)
	isSilenced = place.Move(&problem)
	return problem, isSilenced
}

// crdsOf finds each file of a suite's CRD. Of several folders that have it, one counts, since the others are usually copies.
func (p *project) crdsOf(s *suite) []*definition {
	name := s.root.Text("crdName")
	named := func(files []*file) (found []*definition) {
		for _, f := range files {
			if f.mentions(name) {
				found = append(found, slices.DeleteFunc(slices.Clone(f.crds()), func(d *definition) bool {
					return name != "" && d.name != name && d.unparsed == nil
				})...)
			}
		}
		return found
	}
	if written := s.root.Text("crd"); written != "" {
		return p.crdsInFile(s.file.folder, written, named)
	} else if name == "" {
		return nil
	}
	for _, search := range []func() []*definition{
		func() []*definition { return named(p.sources) },
		func() []*definition { return p.loaded(name, false) },
		func() []*definition {
			return named(slices.DeleteFunc(slices.Clone(p.given), func(f *file) bool { return !f.isNamed }))
		},
		func() []*definition { return p.nearest(s.file.folder, named) },
		func() []*definition { return named(p.given) },
	} {
		if found := search(); len(found) > 0 {
			return found
		}
	}
	return p.loaded(name, true)
}

// crdsInFile takes a path from the test file's folder. A bare name may also be that of a file nearby.
func (p *project) crdsInFile(folder, written string, named func([]*file) []*definition) []*definition {
	if entry, err := p.tree.Stat(path.Join(folder, written)); err == nil && !entry.IsDir() {
		return named([]*file{p.fileAt(entry)})
	}
	return p.nearest(folder, func(files []*file) []*definition {
		return named(slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.base != written }))
	})
}

// loaded finds a CRD of the cluster's sources, or of its packs.
func (p *project) loaded(name string, inPack bool) []*definition {
	for _, entry := range p.checker.Catalog.Entries {
		if crd := entry.CRD; crd != nil && crd.Name() == name && (crd.Pack != nil) == inPack {
			known, _ := p.loadedCRDs.LoadOrStore(crd, newDefinition(crd, manifest.Decode(crd.Raw()), sourcefile.Node{}))
			return []*definition{known.(*definition)}
		}
	}
	return nil
}

// explainAbsence offers a name that is alike, from the files that were searched.
func (p *project) explainAbsence(name sourcefile.Node) diag.Problem {
	problem := name.Place().Problem(diag.NoCRD, "no CRD of this name was found in the project, the sources or the packs in use")
	var others []string
	for _, known := range p.files.Range {
		for _, d := range known.(*file).crds() {
			others = append(others, d.name)
		}
	}
	slices.Sort(others)
	if meant := spelling.Nearest(name.Text(), others); meant != "" {
		problem.Message += "; did you mean `" + meant + "`?"
	}
	return problem
}
