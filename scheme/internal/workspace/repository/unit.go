package repository

import (
	"path"
	"reflect"
	"slices"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// Unit is a kustomization, a chart with one set of values, or what a Flux or Argo CD object
// declares. Its objects are applied together, and separately from those of other units.
type Unit struct {
	// Folder is relative to the given paths, and is "." for such a path itself. Together with TestValues, it identifies a unit across revisions.
	Folder string
	// TestValues is the name of the file in a chart's ci folder that the unit is built with, or "".
	TestValues string
	// ID identifies the unit of a Flux or Argo CD object across revisions, even if its folder has moved. It is "" for other units.
	ID string
	// Title is how a report names such a unit, as in "HelmRelease shop/web", with its cluster if the repository has several.
	Title string
	// Cluster is the same for the units that one cluster gets. It is "" for a unit that no controller applies.
	Cluster string
	// Parent is the unit that holds the object which declares this one, or nil.
	Parent *Unit
	// DependsOn are the units that its controller waits for.
	DependsOn []*Unit
	// Prunes is set if the controller deletes an object that the unit no longer has. DeletesWithItself
	// is set if it deletes all of them when the declaring object is deleted.
	Prunes, DeletesWithItself bool
	// Failed is set when there are no objects, because it wasn't built.
	Failed bool
	// IsDue is set while it waits for a build. Its objects, if it has any, are those from before an edit.
	IsDue bool
	// Problems are those of reading and building it.
	Problems []diag.Problem

	repository *Repository
	target     *target
	result     *result
	to         destination
	// index is nil unless the unit has a part in what Flux or Argo CD applies.
	index *index
	from  viewpoint
}

// Name is the unit's ID, or else that of its File.
func (u *Unit) Name() string { return u.target.name() }

// File names the unit's main file: its kustomization, its Chart.yaml, its test values, or the file of the object that declares it.
func (u *Unit) File() string {
	if d := u.target.declared; d != nil {
		return d.file
	}
	return u.Name()
}

// Kind is that of the object which declares the unit, or "".
func (u *Unit) Kind() string {
	if d := u.target.declared; d != nil {
		return d.object.Kind
	}
	return ""
}

// Sees reports whether another unit may go to the same cluster.
func (u *Unit) Sees(other *Unit) bool {
	return u.index == nil || other.index == nil || u.index.sees(u.from, other.from)
}

// On is the same unit on another cluster.
func (u *Unit) On(cluster build.Cluster) *Unit {
	u.repository.sources.Lock()
	defer u.repository.sources.Unlock()
	moved := *u
	u.repository.fill(&moved, destinationOf(cluster))
	return &moved
}

// Job is the build that the unit waits for, or nil.
func (u *Unit) Job() *Job {
	if !u.target.isDue(u.to) {
		return nil
	}
	return u.repository.jobOf(u.target, u.to)
}

// HasSameObjects reports whether two units get their objects from the same build, and a controller treats them the same way.
func (u *Unit) HasSameObjects(other *Unit) bool {
	if u.result != other.result || u.Failed != other.Failed {
		return false
	}
	return u.target.declared == other.target.declared || reflect.DeepEqual(u.target.declared.afterBuild(), other.target.declared.afterBuild())
}

// HasSameSources reports whether two units find the places of their objects in one reading of the files.
func (u *Unit) HasSameSources(other *Unit) bool {
	return u.repository == other.repository && u.target.declared == other.target.declared
}

// Uses reports whether the unit uses a file, even if the unit hasn't been built.
func (u *Unit) Uses(file string) bool {
	switch {
	case u.result != nil && slices.Contains(u.result.read, file) || u.ID != "" && u.File() == file:
		return true
	case u.IsChart():
		return u.Failed && filetree.Within(u.target.folder, file) || slices.Contains(u.ValuesFiles(), file)
	}
	return u.target.names(file)
}

// IsDeclaredIn reports whether a file has the object of Flux or Argo CD that declares the unit.
func (u *Unit) IsDeclaredIn(file string) bool {
	return u.ID != "" && u.File() == u.repository.NameOf(file)
}

// TargetOf is the `target` that one of the unit's kustomizations gives a patch file, or nil.
func (u *Unit) TargetOf(patch string) any {
	if u.target.kustomization == nil {
		return nil
	}
	for k := range u.target.kustomization.Walk() {
		if target := k.TargetOf(patch); target != nil {
			return target
		}
	}
	return nil
}

// ValuesFiles returns the paths that a chart takes its values from. Later files override earlier ones.
func (u *Unit) ValuesFiles() (paths []string) {
	if !u.IsChart() {
		return nil
	}
	own := u.repository.sources.File(path.Join(u.target.folder, "values.yaml"))
	for _, file := range append([]*sourcefile.File{own}, u.repository.valuesOf(u.target)...) {
		if file.Err == nil {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// ChartOf is the folder of the chart that the unit gives a file to as values, or "".
func (u *Unit) ChartOf(values string) string {
	if u.IsChart() && slices.Contains(u.ValuesFiles(), values) {
		return u.target.folder
	} else if u.target.kustomization == nil {
		return ""
	}
	for k := range u.target.kustomization.Walk() {
		for _, chart := range k.Charts {
			for _, written := range append(chart.Entry.All("additionalValuesFiles"), chart.Entry.Get("valuesFile")) {
				if path.Join(k.Folder, written.Text()) == values {
					return chart.Folder
				}
			}
		}
	}
	return ""
}

// RealFolder is the full path of the unit's folder.
func (u *Unit) RealFolder() string { return u.target.folder }

// DependsOnCluster reports whether the unit's objects may differ for another cluster.
func (u *Unit) DependsOnCluster() bool { return u.target.needsCluster }

// IsChart reports whether the unit is a chart.
func (u *Unit) IsChart() bool { return u.target.isChart() }

// HasObstacle reports whether the unit never reached a builder, because it names something that is remote or can't be read.
func (u *Unit) HasObstacle() bool { return !u.target.isBuildable }
