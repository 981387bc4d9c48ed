package flux

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/remote"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// artifact is the content that a source provides to the other controllers: the files under root, except those for which lacks is true.
type artifact struct {
	root  string
	lacks func(*sourcefile.File) bool
}

// sourceOf reads the object that a reference names. The object may be nil.
func (r reader) sourceOf(reference sourcefile.Node) (gitops.Source, *gitops.Object) {
	ref := r.refTo(sourceGroup, reference.Text("kind"), reference)
	// Flux's own installation gives this name to the repository that it is installed from.
	source := gitops.Source{Name: ref.String(), At: reference.Get("name"), IsBootstrap: ref.Name == "flux-system"}
	object := r.Find(ref)
	if object == nil {
		return source, nil
	}
	spec, version := object.Get("spec"), object.Get("spec", "ref")
	source.Remote = remote.Source{URL: spec.Text("url"), IsPlainHTTP: spec.Get("insecure").Value == true}
	switch s := &source.Remote; ref.Kind {
	case "GitRepository":
		s.Kind, s.Revision = remote.Git, cmp.Or(version.Text("commit"), version.Text("name"))
		if s.Revision == "" && version.Text("semver") != "" {
			s.Versions = version.Text("semver")
		} else {
			s.Revision = cmp.Or(s.Revision, version.Text("tag"), version.Text("branch"), "master")
		}
	case "OCIRepository":
		s.Kind, s.Digest, s.MediaType = remote.OCI, version.Text("digest"), spec.Text("layerSelector", "mediaType")
		if s.Versions = version.Text("semver"); s.Versions == "" {
			s.Revision = version.Text("tag")
		}
	case "HelmRepository":
		s.Kind = remote.Chart
	}
	return source, object
}

// artifact finds the source that a reference names, given a path in it. If there is none, the unit has a problem that says why.
func (r reader) artifact(reference sourcefile.Node, written string) (_ artifact, found bool) {
	switch reference.Text("kind") {
	case "ExternalArtifact":
		return r.generated(reference, written)
	case "GitRepository", "OCIRepository":
	default:
		r.Report(reference.Get("name"), diag.NotFollowed, "Kindscope can't read a source of the kind `"+reference.Text("kind")+"`, so its contents aren't checked")
		return artifact{}, false
	}
	source, object := r.sourceOf(reference)
	root, found := r.Root(source, written, r.Unit)
	var spec sourcefile.Node
	if object != nil {
		spec = object.Get("spec")
	}
	for _, included := range spec.Get("include").Items() {
		if to := cmp.Or(included.Text("toPath"), included.Text("repository", "name")); found && filetree.Within(gitops.Inside(root, to), gitops.Inside(root, written)) {
			r.Report(r.Source, diag.NotFollowed, "this folder comes from another repository that the source includes; Kindscope doesn't read those, so it isn't checked")
			return artifact{}, false
		}
	}
	return artifact{root, r.ignoreTest(root, spec.Get("ignore"))}, found
}

// ignoreTest returns a test for the files that a source excludes. It uses the source's
// own patterns and those of each .sourceignore above a file, or else Flux's defaults.
func (r reader) ignoreTest(root string, own sourcefile.Node) func(*sourcefile.File) bool {
	split := func(name string) []string { return strings.Split(path.Join("top", name), "/") }
	var patternsIn func(folder string) []gitignore.Pattern
	patternsIn = func(folder string) (patterns []gitignore.Pattern) {
		if folder != root && folder != "." {
			patterns = patternsIn(path.Dir(folder))
		}
		return append(patterns, sourceignore.ReadPatterns(bytes.NewReader(r.File(path.Join(folder, sourceignore.IgnoreFile)).Text()), split(folder))...)
	}
	return func(file *sourcefile.File) bool {
		patterns := slices.Concat(patternsIn(path.Dir(file.Path)), sourceignore.ReadPatterns(strings.NewReader(own.Text()), split(root)))
		if len(patterns) == 0 {
			patterns = sourceignore.DefaultPatterns(split(root))
		}
		// A later pattern may include a file again whose folder is ignored.
		return !file.IsDir() && sourceignore.NewMatcher(append(sourceignore.VCSPatterns(split(root)), patterns...)).Match(split(file.Path), false)
	}
}

// generated finds the artifact of an ArtifactGenerator, if its copy operations keep the layout of one folder of one source.
func (r reader) generated(reference sourcefile.Node, written string) (_ artifact, found bool) {
	wanted := r.refTo("source.extensions.fluxcd.io", "ArtifactGenerator", reference)
	for _, generator := range r.All(wanted) {
		for _, made := range generator.Get("spec", "artifacts").Items() {
			if made.Text("name") != wanted.Name {
				continue
			}
			alias, top, patterns := layoutOf(made.Get("copy").Items())
			sources := generator.Get("spec", "sources").Items()
			at := slices.IndexFunc(sources, func(source sourcefile.Node) bool { return source.Text("alias") == alias })
			if at < 0 || sources[at].Text("kind") == "ExternalArtifact" {
				r.Report(reference.Get("name"), diag.NotFollowed, "this artifact is assembled from several places; Kindscope doesn't support that, so its contents aren't checked")
				return artifact{}, false
			}
			from, found := r.artifact(sources[at], path.Join(top, written))
			return artifact{gitops.Inside(from.root, top), func(file *sourcefile.File) bool {
				isCopied := func(pattern string) bool {
					return doublestar.MatchUnvalidated(pattern, strings.TrimPrefix(file.Path, from.root+"/"))
				}
				return from.lacks(file) || !file.IsDir() && !slices.ContainsFunc(patterns, isCopied)
			}}, found
		}
	}
	r.Report(reference.Get("name"), diag.NotFollowed, "no ArtifactGenerator in the repository creates this artifact, so its contents aren't checked")
	return artifact{}, false
}

// layoutOf finds the source folder that all the copy operations map to the root of the artifact. If there is none, the alias is empty.
func layoutOf(copies []sourcefile.Node) (alias, top string, patterns []string) {
	for i, operation := range copies {
		from, pattern, _ := strings.Cut(strings.TrimPrefix(operation.Text("from"), "@"), "/")
		fixed, rest := doublestar.SplitPattern(pattern)
		to := strings.TrimPrefix(operation.Text("to"), "@artifact")
		if !strings.ContainsAny(rest, "*?[{") {
			// A file or a folder keeps its name in the folder that it is copied to. Where that
			// folder has the same name, Flux's search for manifests still finds the same ones.
			if fixed, patterns = pattern, append(patterns, path.Join(pattern, "**")); strings.HasSuffix(to, "/") && path.Base(to) != path.Base(pattern) {
				to = path.Join(to, path.Base(pattern))
			}
		}
		folder, keepsLayout := strings.CutSuffix(path.Clean("/"+fixed), strings.TrimSuffix(path.Clean("/"+to), "/"))
		if !keepsLayout || i > 0 && (from != alias || folder != top) {
			return "", "", nil
		}
		alias, top, patterns = from, folder, append(patterns, pattern)
	}
	return alias, strings.TrimPrefix(top, "/"), patterns
}
