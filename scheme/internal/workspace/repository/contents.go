package repository

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// Contents is what a repository sends to one cluster.
type Contents struct {
	// Loose are the manifests that no build uses. They are applied together.
	Loose []File
	Units []*Unit
	// Unbuilt are the resources of the kustomizations that weren't built. They aren't checked, but their CRDs are used.
	Unbuilt []File
	// FailedOutside names what wasn't built outside the given paths, and might have declared units inside them.
	FailedOutside []string
	protocol.Reading

	repository *Repository
	// isUsed has the real paths of the files that builds were made from.
	isUsed map[string]bool
	// controlled has the reason to skip each file that belongs to a unit which a controller declares.
	controlled map[string]protocol.SkipReason
	// index is nil when nothing is followed.
	index *index
}

// Contents returns what has been built so far. A unit that still waits for its build has IsDue set.
func (r *Repository) Contents(cluster build.Cluster) *Contents {
	r.sources.Lock()
	defer r.sources.Unlock()
	to := destinationOf(cluster)
	followed := r.treeOf(to)
	c := &Contents{repository: r, Reading: protocol.Reading{Skipped: slices.Clone(r.skipped)}, isUsed: map[string]bool{}, controlled: followed.parts, index: followed.index}
	for _, values := range r.values {
		c.isUsed[values.Real] = true
	}
	for _, t := range r.ownTargets(followed) {
		unit := &Unit{Folder: r.relative(t.folder), repository: r, target: t}
		if t.testValues != nil {
			unit.TestValues = path.Base(t.testValues.Path)
		}
		r.fill(unit, to)
		c.add(unit)
	}
	if !server.IsLight {
		c.addDeclared(followed, to)
	}
	c.sortFiles()
	c.report(r.problems...)
	return c
}

// fill sets a unit's result and problems from its build for a cluster.
func (r *Repository) fill(unit *Unit, to destination) {
	t := unit.target
	if unit.to, unit.IsDue, unit.result, unit.Problems = to, t.isDue(to), t.result(to), nil; unit.IsDue {
		unit.result = r.staleResult(t)
		unit.Failed = unit.result == nil || unit.result.Failure != nil
		return
	}
	problems, hasObjects := r.problemsOf(t, unit.result)
	unit.Problems, unit.Failed = append(problems, unit.schemaWarnings()...), !hasObjects
}

func (c *Contents) add(unit *Unit) {
	t := unit.target
	switch {
	case unit.Failed:
	case t.declared != nil:
		c.Followed++
	case unit.IsChart():
		c.Charts++
	default:
		c.Kustomizations++
	}
	c.Units = append(c.Units, unit)
	c.countUnfetched(unit)
	c.report(unit.Problems...)
	for j := 0; !unit.Failed && j < len(unit.result.read); j++ {
		// Helm reads a chart's whole folder, which may contain manifests that aren't part of the chart.
		file := unit.result.read[j]
		c.isUsed[file] = c.isUsed[file] || !t.isChart() || c.partOf(file) != "" || !filetree.Within(t.folder, file) ||
			filetree.Within(path.Join(t.folder, "crds"), file) || filetree.Within(path.Join(t.folder, "charts"), file)
	}
}

// partOf returns the reason to skip a file that isn't a manifest by itself, or "".
func (c *Contents) partOf(real string) protocol.SkipReason {
	return cmp.Or(c.controlled[real], c.repository.parts[real])
}

// report adds problems without duplicates, since every overlay of a base reports the base's problems.
func (c *Contents) report(problems ...diag.Problem) {
	for _, problem := range problems {
		if !slices.ContainsFunc(c.Problems, func(p diag.Problem) bool {
			return p.File == problem.File && p.Span == problem.Span && p.Message == problem.Message
		}) {
			c.Problems = append(c.Problems, problem)
		}
	}
}

// relative returns a folder's path relative to the common parent of all the given paths, so that it is the same in two revisions.
func (r *Repository) relative(folder string) string {
	top := folder
	for _, given := range r.options.Paths {
		for given.Stream == nil && !filetree.Within(top, given.Path) {
			top = path.Dir(top)
		}
	}
	return path.Join(".", strings.TrimPrefix(folder, strings.TrimPrefix(top, ".")))
}

func (c *Contents) sortFiles() {
	r := c.repository
	isBuilding := r.options.Builds != nil
	for _, file := range r.files {
		real := file.entry.Real
		reason := c.partOf(real)
		// A file that the user names explicitly is checked as it is, unless it defines a build.
		standsForBuild := isBuilding && (reason == kustomizationFile || reason == componentFile || reason == chartFile)
		switch {
		case real != "" && c.isUsed[real]:
			c.Files++
		case real == "" || reason == "" || !file.IsFound && !standsForBuild:
			if c.index != nil {
				file.Cluster = c.index.clusterOf(viewpoint{entry: real})
			}
			c.Files, c.Loose = c.Files+1, append(c.Loose, file)
		default:
			if c.Skipped = append(c.Skipped, protocol.Skipped{File: file.Name, Reason: reason, Renderable: !isBuilding && reason != commentedOut}); reason == unbuiltResource {
				c.Unbuilt = append(c.Unbuilt, file)
			}
		}
	}
}

// IsOfBuild reports whether a file is a part of some kustomization or chart.
func (c *Contents) IsOfBuild(path string) bool {
	reason := c.partOf(path)
	return c.isUsed[path] || reason != "" && reason != commentedOut
}

// Unsilenced returns those problems of reading or building that neither a code nor a comment silences.
func (c *Contents) Unsilenced(problems []diag.Problem, codes []diag.Code) []diag.Problem {
	sources := c.repository.sources
	sources.Lock()
	defer sources.Unlock()
	return slices.DeleteFunc(slices.Clone(problems), func(p diag.Problem) bool { return slices.Contains(codes, p.Code) || sources.Silences(p) })
}
