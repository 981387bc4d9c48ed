package repository

import (
	"context"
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
}

// Build builds every unit. It fails only when the context ends, or the builder can't run at all.
func (r *Repository) Build(ctx context.Context, cluster build.Cluster) (*Contents, error) {
	results, err := r.buildAll(ctx, cluster)
	if err != nil {
		return nil, err
	}
	c := &Contents{repository: r, Reading: protocol.Reading{Skipped: slices.Clone(r.skipped)}}
	isUsed := map[string]bool{}
	for _, values := range r.values {
		isUsed[values.Real] = true
	}
	for i, t := range r.targets {
		unit := c.addUnit(t, results[i])
		for j := 0; !unit.Failed && j < len(results[i].read); j++ {
			// Helm reads a chart's whole folder, which may hold manifests that are no part of it.
			file := results[i].read[j]
			isUsed[file] = isUsed[file] || t.kustomization != nil || r.parts[file] != "" || !filetree.Within(t.folder, file) ||
				filetree.Within(path.Join(t.folder, "crds"), file) || filetree.Within(path.Join(t.folder, "charts"), file)
		}
	}
	c.sortFiles(isUsed)
	c.report(r.problems...)
	return c, nil
}

func (c *Contents) addUnit(t *target, built *result) *Unit {
	r := c.repository
	r.sources.Lock()
	defer r.sources.Unlock()
	problems, hasObjects := r.problemsOf(t, built)
	unit := &Unit{Folder: r.relative(t.folder), Failed: !hasObjects, target: t, result: built, sources: r.sources, omitsTestHooks: r.omitsTestHooks}
	if t.testValues != nil {
		unit.TestValues = path.Base(t.testValues.Path)
	}
	if hasObjects && t.kustomization != nil {
		c.Kustomizations++
	} else if hasObjects {
		c.Charts++
	}
	c.Units = append(c.Units, unit)
	c.report(problems...)
	return unit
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

func (c *Contents) sortFiles(isUsed map[string]bool) {
	r := c.repository
	isBuilding := r.options.Builds != nil
	for _, file := range r.files {
		real := file.entry.Real
		reason := r.parts[real]
		// A file that is named outright is checked as it is, unless it stands for a build.
		standsForBuild := isBuilding && (reason == kustomizationFile || reason == componentFile || reason == chartFile)
		switch {
		case real != "" && isUsed[real]:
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

// Unsilenced returns, of some problems of reading or building, those that neither a code nor a comment silences.
func (c *Contents) Unsilenced(problems []diag.Problem, codes []diag.Code) []diag.Problem {
	sources := c.repository.sources
	sources.Lock()
	defer sources.Unlock()
	return slices.DeleteFunc(slices.Clone(problems), func(p diag.Problem) bool { return slices.Contains(codes, p.Code) || sources.Silences(p) })
}
