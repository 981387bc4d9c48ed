package repository

import (
	"slices"
)

// Update reads some existing files again. The builds that have read one of the edited files must then run again.
func (r *Repository) Update(files, edited []string) error {
	r.sources.Forget(files)
	r.kustomizations.Forget(files)
	r.following.forget(files, edited)
	earlier := r.targets
	r.targets, r.values = nil, nil
	clear(r.parts)
	if err := r.readValues(); err != nil {
		return err
	}
	r.findTargets()
	r.keepBuilds(earlier, edited)
	return nil
}

// IsAloneAfterEdit reports whether an edited file needs no Update: no unit, and no search for units, depends on its content.
func (r *Repository) IsAloneAfterEdit(file string) bool {
	f := r.following
	before, isKnown := f.signs[file]
	if !isKnown || r.parts[file] != "" || r.sources.Has(file) || before.hasController || before.hasData && r.HasControllers() {
		return false
	}
	if slices.ContainsFunc(r.targets, func(t *target) bool { return t.hasAskedAbout(file) }) {
		return false
	}
	for _, built := range f.builds {
		if built.hasAskedAbout(file) {
			return false
		}
	}
	entry, err := r.tree.Stat(file)
	delete(f.signs, file)
	return err == nil && r.signsOf(entry) == before
}

// HasControllers reports whether the last search for units has met objects of Flux or Argo CD.
func (r *Repository) HasControllers() bool { return len(r.following.entries) > 0 }

// KeepBuildsOf takes over the builds of an earlier opening of the same file system, except those that asked about a changed path.
func (r *Repository) KeepBuildsOf(earlier *Repository, changed []string) {
	own, other := r.options.Builds, earlier.options.Builds
	givesChartsTheSame := own.ReleaseName == other.ReleaseName && own.Namespace == other.Namespace && slices.Equal(own.Values, other.Values)
	// A build that timed out may succeed with a longer limit.
	if own.Timeout == other.Timeout {
		r.keepBuilds(slices.DeleteFunc(slices.Clone(earlier.targets), func(t *target) bool { return t.kustomization == nil && !givesChartsTheSame }), changed)
		r.following.keepBuildsOf(earlier.following, changed)
	}
}

func (r *Repository) keepBuilds(earlier []*target, changed []string) {
	byName := make(map[string]*builds, len(earlier))
	for _, t := range earlier {
		byName[t.name()] = t.builds
	}
	for _, t := range r.targets {
		if kept := byName[t.name()]; kept != nil {
			t.builds = kept
			kept.drop(changed)
		}
	}
}
