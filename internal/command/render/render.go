// Package render builds the kustomizations and charts among some files, and marks each problem of
// what they build in the source that caused it. Without building, it sets their parts aside.
package render

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/kindscope/kindscope/internal/command/input"
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Options say whether and how to build.
type Options struct {
	Build bool
	// Values are given to every chart.
	Values []string
	// Cluster tells a chart what it is installed on. It is asked only when there is one.
	Cluster func() (release string, served []protocol.GVK, _ error)
	// Check gives the problems of one object, to find which patch brings one.
	Check func(object []byte) []diag.Problem
}

// Input is what there is to check.
type Input struct {
	// Files are the plain manifests, then one for each build.
	Files []protocol.File
	// Read counts the user's files behind them.
	Read    int
	Skipped []input.Skipped
	// Problems say what didn't build.
	Problems []diag.Problem

	options Options
	found   *input.Manifests
	sources sources
	// parts has the reason to skip each file that is no manifest by itself, and used those that a build has read.
	parts  map[string]input.Reason
	used   map[string]bool
	builds map[string]build
	// The numbers of builds that succeeded.
	kustomizations, charts int
}

// build is the output of one kustomization or chart.
type build interface {
	// root is the kustomization.yaml or Chart.yaml.
	root() string
	// locate finds the source of a line of the output.
	locate(line int) place
	// move gives a problem its place in the sources.
	move(problem *diag.Problem)
}

// The reasons to skip a part of a kustomization or chart.
const (
	kustomizationFile input.Reason = "kustomization"
	componentFile     input.Reason = "Kustomize component"
	generatorInput    input.Reason = "Kustomize input"
	chartFile         input.Reason = "chart"
	valuesFile        input.Reason = "values file"
)

// Prepare sorts the files that were found. Only a values file that can't be read fails it.
func Prepare(ctx context.Context, found *input.Manifests, options Options) (*Input, error) {
	in := &Input{
		options: options, found: found, sources: sources{}, builds: map[string]build{},
		parts: map[string]input.Reason{}, used: map[string]bool{},
	}
	for _, values := range options.Values {
		if _, err := os.ReadFile(values); err != nil {
			return nil, input.Plain(err)
		}
		in.used[key(values)] = true
	}
	charts := in.findCharts()
	kustomizations := in.findKustomizations()
	if options.Build {
		in.buildKustomizations(kustomizations)
		if err := in.buildCharts(ctx, charts); err != nil {
			return nil, err
		}
	}
	in.keepPlainFiles()
	return in, nil
}

func (in *Input) keepPlainFiles() {
	if len(in.parts)+len(in.used) == 0 {
		in.Files, in.Read = in.found.Files, len(in.found.Files)
		return
	}
	var plain []protocol.File
	for _, file := range in.found.Files {
		id := key(file.Name)
		isRoot := slices.Contains([]input.Reason{kustomizationFile, componentFile, chartFile}, in.parts[id])
		isBuilt := in.options.Build && (isRoot || in.used[id])
		switch {
		case in.found.Named(file.Name) && !isBuilt:
			plain = append(plain, file)
		case in.used[id]:
		case in.parts[id] != "":
			in.Skipped = append(in.Skipped, input.Skipped{File: file.Name, Reason: in.parts[id], Renderable: !in.options.Build})
		default:
			plain = append(plain, file)
		}
	}
	in.Files, in.Read = append(plain, in.Files...), len(in.found.Files)-len(in.Skipped)
}

// key names a file however it was reached.
func key(path string) string {
	if real, err := input.RealPath(path); err == nil {
		return real
	}
	return filepath.Clean(path)
}

func (in *Input) add(b build, output []byte) {
	file := protocol.FileOf(b.root()+" (built)", output)
	file.Built = true
	in.Files, in.builds[file.Name] = append(in.Files, file), b
}

// report keeps one of each problem, since every overlay of a base meets the base's.
func (in *Input) report(problem diag.Problem) {
	in.protect(&problem)
	if !slices.ContainsFunc(in.Problems, func(p diag.Problem) bool {
		return p.File == problem.File && p.Span == problem.Span && p.Message == problem.Message
	}) {
		in.Problems = append(in.Problems, problem)
	}
}

// Built says what was built, such as "2 charts".
func (in *Input) Built() (built []string) {
	if in.kustomizations > 0 {
		built = append(built, terminal.Count(in.kustomizations, "kustomization"))
	}
	if in.charts > 0 {
		built = append(built, terminal.Count(in.charts, "chart"))
	}
	return built
}

// IsBuilt reports whether a result is of a build's output.
func (in *Input) IsBuilt(result protocol.Result) bool {
	if len(result.Objects) > 0 {
		return in.builds[result.Objects[0].File] != nil
	}
	return len(result.Problems) > 0 && in.builds[result.Problems[0].File] != nil
}

// Silenced is the result for problems that the engine hasn't seen, without those that a code or a comment silences.
func (in *Input) Silenced(problems []diag.Problem, codes []diag.Code) protocol.Result {
	kept := slices.DeleteFunc(slices.Clone(problems), func(p diag.Problem) bool { return slices.Contains(codes, p.Code) || in.commentSilences(p) })
	return protocol.Result{Problems: kept, Silenced: len(problems) - len(kept)}
}

func (in *Input) commentSilences(problem diag.Problem) bool {
	source := in.sources.at(problem.File)
	return problem.Code.SilencedBy(source.line(problem.Line), source.line(problem.Line-1))
}

// InSources moves a result from a build's output to the files that it was built from.
func (in *Input) InSources(result protocol.Result) protocol.Result {
	result.Problems, result.Objects = in.moved(result.Problems, &result.Silenced), slices.Clone(result.Objects)
	for i := range result.Objects {
		object := &result.Objects[i]
		object.Problems = in.moved(object.Problems, &result.Silenced)
		if b := in.builds[object.File]; b != nil {
			at := b.locate(object.Line)
			object.File, object.Line, object.EndLine, object.BuiltBy = at.file, at.Line, at.Line, b.root()
		}
	}
	return result
}

// moved also heeds the comments that silence a problem, which a build drops.
func (in *Input) moved(problems []diag.Problem, silenced *int) []diag.Problem {
	kept := problems[:0:0]
	for _, problem := range problems {
		problem.Related = slices.Clone(problem.Related)
		for i, related := range problem.Related {
			if b := in.builds[related.File]; b != nil {
				at := b.locate(related.Line)
				problem.Related[i].File, problem.Related[i].Span = at.file, at.Span
			}
		}
		if b := in.builds[problem.File]; b != nil {
			b.move(&problem)
			in.protect(&problem)
			if in.commentSilences(problem) {
				*silenced++
				continue
			}
		}
		kept = append(kept, problem)
	}
	return kept
}
