package repository

import (
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/remote"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// result is the output of one build.
type result struct {
	build.Output
	inputs
}

// inputs are what a build depends on.
type inputs struct {
	// read has the real path of each file that the builder read.
	read []string
	// asked has every path that it asked about, whether or not there is such a file.
	asked map[string]bool
	// unfetched are the sources that it asked for, and that haven't been downloaded.
	unfetched []remote.Source
}

func (i inputs) includeAny(paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return i.asked[path] })
}

// builds are those of one target. A target is built once, or once for each cluster if it has a chart.
type builds struct {
	byCluster map[string]*result
	// outdated, which may be nil, is used until a target whose files have changed is built again.
	outdated *result
}

func (b *builds) hasAskedAbout(path string) bool {
	for _, built := range b.byCluster {
		if built.asked[path] {
			return true
		}
	}
	return false
}

// drop forgets the results that asked about a changed path.
func (b *builds) drop(changed []string) {
	maps.DeleteFunc(b.byCluster, func(_ string, built *result) bool {
		isOutdated := built.includeAny(changed)
		if isOutdated {
			b.outdated = built
		}
		return isOutdated
	})
}

// destination is a cluster, with the key of the builds for it.
type destination struct {
	build.Cluster
	key string
}

func destinationOf(cluster build.Cluster) destination {
	return destination{cluster, fmt.Sprint(cluster)}
}

// Job is a pending build. The caller starts it, lets its builder read the job's files, and finishes it.
type Job struct {
	target *target
	to     destination
	files  recorder
}

// Due lists the builds that are still needed for a cluster. Once they are done there may be more, since their objects may declare units.
func (r *Repository) Due(cluster build.Cluster) iter.Seq[*Job] {
	return func(yield func(*Job) bool) {
		to := destinationOf(cluster)
		r.sources.Lock()
		followed := r.treeOf(to)
		r.sources.Unlock()
		seen := map[*builds]bool{}
		for _, t := range slices.Concat(r.ownTargets(followed), followed.due) {
			if t.isDue(to) && !seen[t.builds] && !yield(r.jobOf(t, to)) {
				return
			}
			seen[t.builds] = true
		}
	}
}

// ownTargets are those that no controller applies.
func (r *Repository) ownTargets(followed *tree) []*target {
	return slices.DeleteFunc(slices.Clone(r.targets), func(t *target) bool { return t.testValues == nil && followed.replaced[t.root.Real] })
}

func (r *Repository) jobOf(t *target, to destination) *Job {
	return &Job{target: t, to: t.destination(to), files: recorder{Repository: r}}
}

func (t *target) isDue(to destination) bool { return t.isBuildable && t.result(to) == nil }

// result is nil until the target is built.
func (t *target) result(to destination) *result {
	if !t.isBuildable {
		return nil
	}
	return t.byCluster[t.destination(to).key]
}

// destination returns the zero destination for a target that is the same on every cluster.
func (t *target) destination(to destination) destination {
	if t.needsCluster {
		return to
	}
	return destination{}
}

// Unit is the name of the unit that the job builds.
func (j *Job) Unit() string { return j.target.name() }

// Uses reports whether a file takes part in the job's unit, as far as is known before the build.
func (j *Job) Uses(file string) bool {
	r := j.files.Repository
	r.sources.Lock()
	defer r.sources.Unlock()
	return (&Unit{Failed: true, repository: r, target: j.target, result: r.staleResult(j.target)}).Uses(file)
}

// Start returns the request for the builder. A job that needs no builder has already failed.
func (j *Job) Start() (_ build.Request, needsBuilder bool) {
	r, t := j.files.Repository, j.target
	request := t.request
	request.Folder, request.Cluster = t.folder, j.to.Cluster
	if j.files.asked = map[string]bool{}; t.kustomization != nil {
		request.PluginFolders = t.kustomization.PluginFolders()
	}
	if t.kustomization != nil || t.declared != nil {
		return request, true
	}
	if t.testValues != nil {
		// The chart's .helmignore may hide the file from the builder, so a failure to read it shows only here.
		if _, err := j.files.Read(t.testValues.Path); err != nil {
			j.Fail(diag.RenderFailed, err.Error())
			return request, false
		}
	}
	request.Chart = &build.Chart{ReleaseName: r.options.Builds.ReleaseName, Namespace: r.options.Builds.Namespace}
	for _, file := range r.valuesOf(t) {
		request.Chart.Values, j.files.asked[file.Path] = append(request.Chart.Values, file.Text()), true
	}
	return request, true
}

// valuesOf are the files that a chart is given besides its own values.yaml.
func (r *Repository) valuesOf(t *target) (files []*sourcefile.File) {
	if t.testValues != nil {
		return []*sourcefile.File{t.testValues}
	} else if t.declared == nil {
		return r.values
	}
	for _, name := range t.declared.ValuesFiles {
		files = append(files, r.sources.File(name))
	}
	return files
}

// Files are all that the job's builder may read.
func (j *Job) Files() build.Files { return &j.files }

// DependsOn reports whether the build has asked about any of some paths so far.
func (j *Job) DependsOn(paths []string) bool { return j.files.includeAny(paths) }

// Finish stores the builder's output.
func (j *Job) Finish(output build.Output) {
	// A builder's library may wrap a refusal in a long message of its own.
	if failure, refusals := output.Failure, j.files.refusals; failure != nil {
		if at := slices.IndexFunc(refusals, func(refusal string) bool { return strings.Contains(failure.Message, refusal) }); at >= 0 {
			failure.Code, failure.Message = diag.RenderRefused, refusals[at]
		}
	}
	// A schema's references are asked for in no fixed order.
	slices.SortFunc(j.files.unfetched, func(a, b remote.Source) int { return strings.Compare(a.String(), b.String()) })
	j.target.byCluster[j.to.key] = &result{output, j.files.inputs}
}

// Fail finishes a job whose builder returned no output.
func (j *Job) Fail(code diag.Code, message string) {
	j.Finish(build.Output{Failure: &build.Failure{Code: code, Message: message}})
}

// TimeOut finishes a job whose builder was stopped at the time limit.
func (j *Job) TimeOut() {
	j.Fail(diag.BuildTimeout, fmt.Sprintf("its build didn't finish within the limit of %s", j.files.options.Builds.Timeout))
}

// recorder is the build.Files of one build. It notes what was read, and what was refused.
type recorder struct {
	*Repository
	inputs
	refusals []string
}

func (r *recorder) named(path string, err error) error {
	if err == nil {
		return nil
	}
	named := fmt.Errorf("`%s` can't be read: %w", r.options.Name(path), err)
	if filetree.IsRefused(err) {
		r.refusals = append(r.refusals, named.Error())
	}
	return named
}

func (r *recorder) Stat(name string) (filetree.Entry, error) {
	r.asked[path.Clean(name)] = true
	entry, err := r.tree.Stat(name)
	if err == nil {
		r.asked[entry.Real] = true
	}
	return entry, r.named(name, err)
}

func (r *recorder) Read(name string) ([]byte, error) {
	entry, err := r.Stat(name)
	if err != nil {
		return nil, err
	}
	content, err := r.readFile(entry)
	if err == nil {
		r.read = append(r.read, entry.Real)
	}
	return content, r.named(name, err)
}

func (r *recorder) List(name string) (names []string, _ error) {
	folder, err := r.Stat(name)
	if err != nil {
		return nil, err
	}
	entries, err := r.tree.List(folder)
	for _, entry := range entries {
		names = append(names, path.Base(entry.Path))
	}
	return names, r.named(name, err)
}
