package repository

import (
	"path"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Contents is what a repository sends to one cluster.
type Contents struct {
	// Loose are the manifests that no build uses. They are applied together.
	Loose []File
	Units []*Unit
	// Unbuilt are the resources of the kustomizations that weren't built. They aren't checked, but their CRDs count.
	Unbuilt []File
	protocol.Reading

	repository *Repository
	// isUsed has the real paths of the files that builds were made from.
	isUsed map[string]bool
}

// Contents is what is built so far. The units whose builds are still due are marked as that.
func (r *Repository) Contents(cluster build.Cluster) *Contents {
	to := destinationOf(cluster)
	c := &Contents{repository: r, Reading: protocol.Reading{Skipped: slices.Clone(r.skipped)}}
	isUsed := map[string]bool{}
	for _, values := range r.values {
		isUsed[values.Real] = true
	}
	for _, t := range r.targets {
		unit := r.unitOf(t, to)
		c.add(unit)
		for j := 0; !unit.Failed && j < len(unit.result.read); j++ {
			// Helm reads a chart's whole folder, which may hold manifests that are no part of it.
			file := unit.result.read[j]
			isUsed[file] = isUsed[file] || t.kustomization != nil || r.parts[file] != "" || !filetree.Within(t.folder, file) ||
				filetree.Within(path.Join(t.folder, "crds"), file) || filetree.Within(path.Join(t.folder, "charts"), file)
		}
	}
	c.isUsed = isUsed
	c.sortFiles()
	c.report(r.problems...)
	return c
}

func (r *Repository) unitOf(t *target, to destination) *Unit {
	r.sources.Lock()
	defer r.sources.Unlock()
	unit := &Unit{Folder: r.relative(t.folder), IsDue: t.isDue(to), repository: r, target: t, result: t.result(to)}
	if t.testValues != nil {
		unit.TestValues = path.Base(t.testValues.Path)
	}
	if unit.IsDue {
		unit.result, unit.Failed = t.outdated, t.outdated == nil || t.outdated.Failure != nil
		return unit
	}
	problems, hasObjects := r.problemsOf(t, unit.result)
	unit.Problems, unit.Failed = problems, !hasObjects
	return unit
}

func (c *Contents) add(unit *Unit) {
	if !unit.Failed && unit.IsChart() {
		c.Charts++
	} else if !unit.Failed {
		c.Kustomizations++
	}
	c.Units = append(c.Units, unit)
	c.report(unit.Problems...)
}

// report keeps one of each problem, since every overlay of a base meets the base's.
func (c *Contents) report(problems ...diag.Problem) {
	for _, problem := range problems {
		if !slices.ContainsFunc(c.Problems, func(p diag.Problem) bool {
			return p.File == problem.File && p.Span == problem.Span && p.Message == problem.Message
		}) {
			c.Problems = append(c.Problems, problem)
		}
	}
}

// relative names a folder from the innermost one that holds all the given paths, so that two revisions agree on it.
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
		reason := r.parts[real]
		// A file that is named outright is checked as it is, unless it stands for a build.
		standsForBuild := isBuilding && (reason == kustomizationFile || reason == componentFile || reason == chartFile)
		switch {
		case real != "" && c.isUsed[real]:
			c.Files++
		case real == "" || reason == "" || !file.IsFound && !standsForBuild:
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
	reason := c.repository.parts[path]
	return c.isUsed[path] || reason != "" && reason != commentedOut
}

// Unsilenced returns, of some problems of reading or building, those that neither a code nor a comment silences.
func (c *Contents) Unsilenced(problems []diag.Problem, codes []diag.Code) []diag.Problem {
	sources := c.repository.sources
	sources.Lock()
	defer sources.Unlock()
	return slices.DeleteFunc(slices.Clone(problems), func(p diag.Problem) bool { return slices.Contains(codes, p.Code) || sources.Silences(p) })
}
