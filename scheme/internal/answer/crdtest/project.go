package crdtest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/remote"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// project is the files that can be read. Each is read once, when it is first needed.
type project struct {
	protocol.Open
	checker *verdict.Checker
	tree    *filetree.Tree
	skips   func(filetree.Entry) bool
	// given are the files at the paths, and sources those of the loaded sources.
	given, sources []*file
	// files has a *file for each real path, and listings a list of folders for each folder that was searched.
	files, listings sync.Map
	// loadedCRDs has a *definition for each CRD that was taken from the cluster.
	loadedCRDs sync.Map
	problems   []diag.Problem
	testFiles  int
}

type file struct {
	*sourcefile.File
	// folder and base are empty for a stream. isNamed is set when a path names this very file.
	folder, base     string
	isGiven, isNamed bool
	// unreadable is known once the text has been asked for.
	unreadable error
	crds       func() []*definition
}

// folder is the files that one folder holds itself.
type folder struct {
	path  string
	files []*file
}

func openProject(q protocol.TestCRDs, checker *verdict.Checker) (_ *project, err error) {
	p := &project{Open: q.Open, checker: checker, tree: filetree.New(q.Open.FS)}
	if p.Name == nil {
		p.Name = func(path string) string { return path }
	}
	if p.skips, err = repository.Skipper(p.Open); err != nil {
		return nil, err
	}
	for _, source := range q.Sources {
		p.sources = append(p.sources, p.newFile(source))
	}
	for _, given := range p.Paths {
		if err := p.add(given); err != nil {
			return nil, errors.New(p.Name(given.Path) + ": " + err.Error())
		}
	}
	return p, nil
}

func (p *project) add(given protocol.Path) error {
	if given.Stream != nil {
		p.give(p.newFile(*given.Stream), true)
		return nil
	}
	root, err := p.tree.Stat(given.Path)
	if err != nil {
		return err
	} else if !root.IsDir() {
		p.give(p.fileAt(root), true)
		return nil
	}
	return p.walk(root, func(found *file) { p.give(found, false) }, func(failed string, err error) {
		if _, isLink := errors.AsType[*filetree.LinkError](err); (!isLink || remote.HasManifestName(failed)) && !p.skips(filetree.Entry{Path: failed}) {
			p.problems = append(p.problems, repository.Unreadable(p.Name(failed), err))
		}
	})
}

func (p *project) give(f *file, isNamed bool) {
	if f.isNamed = f.isNamed || isNamed; !f.isGiven {
		p.given, f.isGiven = append(p.given, f), true
	}
}

// walk leaves out vendored code, whose tests are another project's.
func (p *project) walk(root filetree.Entry, visit func(*file), fail func(string, error)) error {
	return p.tree.Walk(root, filetree.Visitor{
		Enter: func(entry filetree.Entry) bool { return !p.skips(entry) && path.Base(entry.Path) != "vendor" },
		File: func(entry filetree.Entry) {
			if remote.HasManifestName(entry.Path) && !p.skips(entry) {
				visit(p.fileAt(entry))
			}
		},
		Fail: fail,
	})
}

func (p *project) fileAt(entry filetree.Entry) *file {
	known, isKnown := p.files.Load(entry.Real)
	if !isKnown {
		f := p.newFile(protocol.File{Name: p.Name(entry.Path), Read: func() ([]byte, error) { return p.tree.Read(entry, protocol.MaxFileBytes) }})
		f.folder, f.base = path.Dir(entry.Path), path.Base(entry.Path)
		known, _ = p.files.LoadOrStore(entry.Real, f)
	}
	return known.(*file)
}

func (p *project) newFile(given protocol.File) *file {
	f, set := &file{}, &sourcefile.Set{MaxBytes: p.checker.MaxDocumentBytes}
	f.File = set.FileOf(given.Name, func() (raw []byte) {
		raw, f.unreadable = given.Read()
		return raw
	})
	f.crds = sync.OnceValue(func() []*definition { return definitionsIn(f) })
	return f
}

func (f *file) mentions(text string) bool { return bytes.Contains(f.Text(), []byte(text)) }

// findSuites reads the test files among the given ones.
func (p *project) findSuites(ctx context.Context) (suites []*suite) {
	onAllCores(ctx, p.given, func(f *file) {
		if mayHoldSuite(f) {
			f.Objects()
		}
	})
	for _, f := range p.given {
		found, problems := readSuites(f)
		suites, p.problems = append(suites, found...), append(p.problems, problems...)
		switch {
		case f.unreadable != nil:
			p.problems = append(p.problems, repository.Unreadable(f.Name, f.unreadable))
		case len(found)+len(problems) > 0:
			p.testFiles++
		case f.isNamed && len(f.crds()) == 0:
			p.problems = append(p.problems, warning(f.Line(1).Problem(diag.BadTest, "this is neither a test file nor a CRD, so it is left out")))
		}
	}
	return suites
}

func (p *project) noTests(wereSkipped bool) diag.Problem {
	problem := diag.NoTests.At(diag.At(1, 1, 0), "no test case was found; a test file has `crdName`, and cases under `tests.onCreate` or `tests.onUpdate`")
	if wereSkipped {
		problem.Message = "every test case was skipped, so nothing was tested"
	}
	if first := p.Paths[0]; first.Stream != nil {
		problem.File = first.Stream.Name
	} else {
		problem.File = p.Name(first.Path)
	}
	return problem
}

// upFrom lists a folder and those above it, to the top of the project.
func (p *project) upFrom(start string) (folders []string) {
	isInside := func(top string) bool { return filetree.Within(top, start) }
	for start != "" && slices.ContainsFunc(p.Tops, isInside) && !slices.Contains(folders, start) {
		folders, start = append(folders, start), path.Dir(start)
	}
	return folders
}

// crdFolders are where generators and layouts keep a project's own CRDs, the likeliest first.
var crdFolders = [...]string{"zz_generated.crd-manifests", "crd/bases", "crd", "crds"}

// foldersUnder lists a folder itself, then the usual folders of CRDs under it, and then the others, the shallowest first.
func (p *project) foldersUnder(top string) []*folder {
	listing, _ := p.listings.LoadOrStore(top, sync.OnceValue(func() (folders []*folder) {
		byPath := map[string]*folder{}
		if root, err := p.tree.Stat(top); err == nil {
			// What can't be read holds no CRD that could be used.
			_ = p.walk(root, func(f *file) {
				if byPath[f.folder] == nil {
					byPath[f.folder] = &folder{path: f.folder}
					folders = append(folders, byPath[f.folder])
				}
				byPath[f.folder].files = append(byPath[f.folder].files, f)
			}, func(string, error) {})
		}
		rank := func(f *folder) int {
			if f.path == top {
				return -1
			}
			if at := slices.IndexFunc(crdFolders[:], func(end string) bool { return strings.HasSuffix("/"+f.path, "/"+end) }); at >= 0 {
				return at
			}
			return len(crdFolders)
		}
		slices.SortStableFunc(folders, func(a, b *folder) int {
			return cmp.Or(rank(a)-rank(b), strings.Count(a.path, "/")-strings.Count(b.path, "/"))
		})
		return folders
	}))
	return listing.(func() []*folder)()
}

// nearest returns what a search finds in the first folder where it finds anything.
func (p *project) nearest(start string, search func([]*file) []*definition) []*definition {
	for _, top := range p.upFrom(start) {
		for _, candidate := range p.foldersUnder(top) {
			if found := search(candidate.files); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

func warning(problem diag.Problem) diag.Problem {
	problem.Severity = diag.Warning
	return problem
}
