package repository

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops/argo"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops/flux"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// declared is the part of a target that a Flux or Argo CD object gives it.
type declared struct {
	*gitops.Unit
	object *gitops.Object
	// id is the unit's name. File has the object, and is named as the user would type it.
	id, file string
	// held caches the objects of one build result, and refined has the targets that build the same unit with other requests.
	held    *holding
	refined map[string]*target
}

// title is such as "HelmRelease shop/web".
func (d *declared) title() string {
	if d.Part != "" {
		return d.object.String() + ", " + d.Part
	}
	return d.object.String()
}

// afterBuild returns every setting that changes a build's objects afterwards, or changes how they are applied.
func (d *declared) afterBuild() []any {
	if d == nil {
		return nil
	}
	all := []any{d.Apply, d.Metadata.Value}
	if d.Variables != nil {
		values := map[string]string{}
		for name, value := range d.Variables.Values {
			values[name] = value.Text()
		}
		all = append(all, values)
	}
	return all
}

func declares(kind gitops.Ref) bool { return flux.Declares(kind) || argo.Declares(kind) }

// reading is the targets that an object declares. It is valid while its files, and the objects that it looked up, stay the same.
type reading struct {
	targets     []*target
	files       map[string]bool
	assumptions []assumption
	// secrets are those of the objects that it read.
	secrets []string
	// lacksObject is set when it looked for an object and didn't find it.
	lacksObject bool
}

// assumption reports whether an index gives the same answer as an earlier one.
type assumption func(*index) bool

func (r *Repository) readingOf(object *heldObject, parent *node, known *index) *reading {
	if read := object.reading; read != nil && !slices.ContainsFunc(read.assumptions, func(holds assumption) bool { return !holds(known) }) {
		return read
	}
	read := &reading{files: map[string]bool{}, secrets: slices.Clip(object.secrets)}
	units := flux.Units
	if argo.Declares(object.Ref) {
		units = argo.Units
	}
	for _, unit := range units(r.surroundings(read, parent, known), object.Object) {
		unit.Secrets = slices.Compact(slices.Sorted(slices.Values(append(unit.Secrets, read.secrets...))))
		d := &declared{Unit: unit, object: object.Object, file: object.KeyPlace().InFile().File, refined: map[string]*target{}}
		d.id = strings.TrimSuffix(path.Join(r.relative(parent.entry.path), parent.destination), "/") + ": " + d.title()
		read.targets = append(read.targets, r.targetOf(d, unit.Request))
	}
	object.reading = read
	return read
}

func (r *Repository) surroundings(read *reading, parent *node, known *index) gitops.Surroundings {
	from, roots := parent.viewpoint(), r.rootsOf(parent.entry.path)
	// Once a unit has established the root that paths are relative to, a path that exists under another folder is a coincidence.
	for above := parent; above.parent != nil; above = above.parent {
		if top := above.declared.Top; top != "" {
			roots = slices.Compact([]string{top, roots[0]})
			break
		}
	}
	ask := func(question func(*index) []*heldObject) (found []*gitops.Object) {
		answer := question(known)
		read.assumptions = append(read.assumptions, func(other *index) bool { return slices.EqualFunc(answer, question(other), isSameObject) })
		for _, object := range answer {
			found, read.secrets = append(found, object.Object), append(read.secrets, object.secrets...)
		}
		return found
	}
	return gitops.Surroundings{
		File: func(name string) *sourcefile.File {
			read.files[name] = true
			return r.sources.File(name)
		},
		List: func(name string) (entries []filetree.Entry) {
			if folder, err := r.tree.Stat(name); err == nil && folder.IsDir() {
				// The build reports a folder that can't be read.
				entries, _ = r.tree.List(folder)
			}
			return entries
		},
		Find: func(ref gitops.Ref) *gitops.Object {
			found := cmp.Or(ask(func(in *index) []*heldObject { return in.find(from, ref) })...)
			// The repository's own source is often not in it.
			read.lacksObject = read.lacksObject || found == nil && ref.Name != "flux-system"
			return found
		},
		All: func(kind gitops.Ref) []*gitops.Object {
			return ask(func(in *index) []*heldObject { return in.all(from, kind) })
		},
		HasPathOf: func(source string) bool {
			has := known.hasPathOf[source]
			read.assumptions = append(read.assumptions, func(other *index) bool { return other.hasPathOf[source] == has })
			read.lacksObject = read.lacksObject || !has
			return has
		},
		IsExcluded: r.IsExcluded, Roots: roots, GitURLs: r.options.GitURLs, Fetched: r.options.Builds.Fetched, StandIns: r.following.standIns,
	}
}

// targetOf makes the target that builds a declared unit with a request.
func (r *Repository) targetOf(d *declared, request build.Request) *target {
	t := &target{folder: request.Folder, declared: d, request: request, builds: &builds{}}
	if t.folder == "" || diag.HasError(d.Problems) {
		return t
	}
	switch {
	case request.Kustomization != nil:
		t.kustomization = r.kustomizations.Derive(t.folder, d.Settings)
	case request.Chart != nil:
		t.root = r.sources.File(path.Join(t.folder, chartName))
	}
	t.examine()
	key := keyOf(request)
	if r.following.builds[key] == nil {
		r.following.builds[key] = &builds{byCluster: map[string]*result{}}
	}
	t.builds = r.following.builds[key]
	return t
}

func keyOf(request build.Request) string { return string(manifest.Encode(request)) }

// staleResult returns the result that a target shows while it waits for its build, or nil.
func (r *Repository) staleResult(t *target) *result {
	if t.declared != nil {
		return r.following.latest[t.name()]
	}
	return t.outdated
}
