package repository

import (
	"context"
	"path"
	"slices"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// FindBuilds looks through the whole repository for the builds that use the one path that was opened.
// It builds only if the file may be one that an object of Flux or Argo CD names.
func (r *Repository) FindBuilds(ctx context.Context, cluster build.Cluster) (found protocol.FoundBuilds, _ error) {
	given := r.options.Paths[0]
	if given.Stream != nil {
		return found, nil
	}
	entry, err := r.tree.Stat(given.Path)
	if err != nil || slices.Contains(r.options.Tops, entry.Real) || len(r.files) == 0 {
		return found, err
	}
	// Flux and Argo CD are followed to a folder that is given, and not to its kustomization.yaml or Chart.yaml.
	if !entry.IsDir() && len(r.targets) > 0 {
		return protocol.FoundBuilds{Paths: []string{r.options.Name(r.targets[0].folder)}}, nil
	}
	whole, err := r.openAround(entry.Real)
	if err != nil {
		return found, err
	}
	own, all := r.users(), whole.users()
	var paths []string
	for _, file := range r.files {
		if real := file.entry.Real; len(own.of(real)) == 0 {
			paths = append(paths, foldersOf(all.of(real))...)
		}
	}
	if entry.IsDir() && len(paths) > 0 {
		paths = append(paths, entry.Real)
	} else if !entry.IsDir() {
		declaring, err := all.declaring(ctx, cluster, entry.Real)
		if err != nil {
			return found, err
		}
		if len(declaring) > 0 {
			paths = declaring
		} else if found.AreValues = all.areOptionalValues(entry.Real); found.AreValues {
			// If a chart is given by its Chart.yaml, it is built by itself, even if a controller applies it with other values.
			for i, folder := range paths {
				paths[i] = path.Join(folder, chartName)
			}
		}
	}
	if part := whole.parts[entry.Real]; len(paths) == 0 && part != unbuiltResource {
		found.Unused = part
	}
	for _, real := range outermost(paths) {
		found.Paths = append(found.Paths, r.options.Name(real))
	}
	return found, nil
}

// outermost sorts some paths, and leaves out those that a walk of another would reach.
func outermost(paths []string) (kept []string) {
	for _, real := range slices.Sorted(slices.Values(paths)) {
		reaches := func(folder string) bool {
			return filetree.Within(folder, real) && len(unenteredFolders(folder, real)) == 0
		}
		if !slices.ContainsFunc(kept, reaches) {
			kept = append(kept, real)
		}
	}
	return kept
}

// unenteredFolders lists the folders between top and a path that a walk would skip.
func unenteredFolders(top, real string) (folders []string) {
	for folder := real; folder != top && filetree.Within(top, folder); folder = path.Dir(folder) {
		if whyNotEntered(filetree.Entry{Path: folder}) != "" {
			folders = append(folders, folder)
		}
	}
	return folders
}

// openAround opens the repository from its top, and from each folder above a path that a walk wouldn't enter.
func (r *Repository) openAround(real string) (*Repository, error) {
	options := r.options
	options.Paths = nil
	for _, top := range options.Tops {
		for _, folder := range append([]string{top}, unenteredFolders(top, path.Dir(real))...) {
			options.Paths = append(options.Paths, protocol.Path{Path: folder})
		}
	}
	return Open(options, r.builder, r.sources.MaxBytes)
}

// users has a repository's targets by the real paths of the files that they name, and by the folders of the charts that they build.
type users struct {
	*Repository
	byFile, byChart map[string][]*target
}

func (r *Repository) users() users {
	u := users{r, map[string][]*target{}, map[string][]*target{}}
	use := func(t *target, real string) { u.byFile[real] = append(u.byFile[real], t) }
	for _, t := range r.targets {
		if t.testValues != nil {
			use(t, t.testValues.Real)
		}
		if t.kustomization == nil {
			u.byChart[t.folder] = append(u.byChart[t.folder], t)
			continue
		}
		for k := range t.kustomization.Walk() {
			use(t, k.File.Real)
			for _, input := range k.Inputs {
				if input.File != nil {
					use(t, input.File.Real)
				}
			}
			for _, chart := range k.Charts {
				u.byChart[chart.Folder] = append(u.byChart[chart.Folder], t)
			}
		}
	}
	return u
}

// of lists the targets that name a file, or else those that build a chart of which it is a part.
func (u users) of(real string) (targets []*target) {
	if named := u.byFile[real]; len(named) > 0 {
		return named
	}
	for below, folder := real, path.Dir(real); below != folder; below, folder = folder, path.Dir(folder) {
		// A chart's folder may also contain manifests that aren't part of the chart.
		if len(u.byChart[folder]) > 0 && (slices.Contains([]string{"templates", "crds", "charts"}, path.Base(below)) || !u.isManifest(real)) {
			targets = append(targets, u.byChart[folder]...)
		}
	}
	return targets
}

func foldersOf(targets []*target) (folders []string) {
	for _, t := range targets {
		folders = append(folders, t.folder)
	}
	return folders
}

func (u users) isManifest(real string) bool {
	return u.parts[real] != TemplateFile && objectKeys().Match(u.sources.File(real).Text())
}

// areOptionalValues is true for a file such as values-production.yaml, which is in a chart but isn't read by default.
func (u users) areOptionalValues(real string) bool {
	isChartsOwn := slices.Contains([]string{"values.yaml", "requirements.yaml", "values.schema.json"}, path.Base(real)) && u.sources.File(path.Join(path.Dir(real), chartName)).Err == nil
	return u.parts[real] == valuesFile && !isChartsOwn && len(u.byFile[real]) == 0
}

// declaring lists the paths to check for the units of Flux and Argo CD that use a chart's file or a values file.
func (u users) declaring(ctx context.Context, cluster build.Cluster, real string) (paths []string, _ error) {
	if len(u.byFile[real]) > 0 || u.isManifest(real) || len(u.findEntries()) == 0 {
		return nil, nil
	}
	contents, err := u.Build(ctx, cluster)
	if err != nil {
		return nil, err
	}
	// Helm reads a chart's whole folder, and so also the values files that it isn't given.
	mustBeGiven := u.areOptionalValues(real)
	for _, unit := range contents.Units {
		d := unit.target.declared
		if d == nil || !slices.Contains(d.ValuesFiles, real) && (mustBeGiven || !unit.Uses(real)) {
			continue
		}
		file := d.object.KeyPlace().File().Real
		if holders := u.of(file); len(holders) > 0 {
			paths = append(paths, foldersOf(holders)...)
		} else {
			paths = append(paths, file)
		}
	}
	return paths, nil
}
