package engine

import (
	"slices"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/upgrade"
	"github.com/kindscope/kindscope/scheme/internal/cluster"
	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// variants are the checkers that differ from the folder's own in one thing.
type variants struct {
	byRelease map[string]*verdict.Checker
	// holding has the page's live objects, as they were when those were pasted.
	holding *verdict.Checker
	pasted  *live.Set
}

func (e *Engine) partOf(unit string) (*workspace.Part, error) {
	f, err := e.currentFolder()
	if err != nil {
		return nil, err
	}
	return f.Checked(e.asking, unit)
}

// snapshotOfUnit applies a unit of the folder over the page's live objects, if there are any.
func (e *Engine) snapshotOfUnit(unit string) (*workspace.Snapshot, error) {
	part, err := e.partOf(unit)
	if err != nil {
		return nil, err
	}
	f := &e.folder
	if e.live.name == "" {
		return part.On(e.asking, f.base, part.Unit)
	}
	if f.variants.pasted != e.live.set {
		options := e.live.set.ApplyOptions
		options.Namespace, options.EnforcesNamespace, options.PodSecurity = f.flags.Namespace, f.flags.EnforcesNamespace, f.flags.PodSecurity
		contents := &repository.Contents{Loose: []repository.File{{File: protocol.FileOf(e.live.name, e.live.text)}}}
		set, err := workspace.ReadLive(e.asking, protocol.Live{Applies: true, ApplyOptions: options}, contents, f.base.Settings)
		if err != nil {
			return nil, err
		}
		f.checks.ForgetChecker(f.variants.holding)
		f.variants.holding, f.variants.pasted = verdict.NewChecker(f.base.Holding(set), f.base.Settings), e.live.set
	}
	return part.On(e.asking, f.variants.holding, part.Unit)
}

// onRelease is the folder's cluster on another release, where each object is created.
func (e *Engine) onRelease(name string) (*verdict.Checker, error) {
	f := &e.folder
	if known := f.variants.byRelease[name]; known != nil {
		return known, nil
	}
	spec := f.base.Spec
	spec.Release, spec.Live = name, nil
	built, err := cluster.New(e.library, spec)
	if err != nil {
		return nil, err
	}
	if f.variants.byRelease == nil {
		f.variants.byRelease = map[string]*verdict.Checker{}
	}
	f.variants.byRelease[name] = verdict.NewChecker(built, f.base.Settings)
	return f.variants.byRelease[name], nil
}

// surveyUnit is survey for a unit of the folder. A chart is built for each release first.
func (e *Engine) surveyUnit(unit string, releases []string) (across protocol.Across, _ error) {
	part, err := e.partOf(unit)
	if err != nil {
		return across, err
	}
	f, way := &e.folder, upgrade.Way{Progress: e.editor.Progress}
	f.shown, f.surveyed = unit, nil
	for _, name := range releases {
		stop, built := upgrade.Stop{Name: name, Minor: release.Number(name)}, part.Unit
		stop.Plain = func() (*verdict.Checker, error) { return e.onRelease(name) }
		if built != nil && built.DependsOnCluster() {
			checker, err := stop.Plain()
			if err != nil {
				return across, err
			}
			if built = built.On(capabilities(checker.Catalog)); built.IsDue {
				f.surveyed = append(f.surveyed, built)
			} else if at := slices.IndexFunc(built.Problems, diag.Problem.IsError); at >= 0 {
				stop.Failure = &built.Problems[at]
			}
		}
		stop.Input = sync.OnceValues(func() (*workspace.Snapshot, error) {
			checker, err := stop.Plain()
			if err != nil {
				return nil, err
			}
			return part.On(e.asking, checker, built)
		})
		way.Stops = append(way.Stops, stop)
	}
	if len(f.surveyed) > 0 {
		return protocol.Across{IsBuilding: true}, nil
	}
	if way.Input, err = part.On(e.asking, f.base, part.Unit); err != nil {
		return across, err
	}
	if f.base.Catalog.Dump != nil {
		way.DumpMinor = f.base.Catalog.Target.Minor
	}
	across, err = upgrade.Survey(e.asking, way, nil)
	across.Doubt = emulation.Doubt(release.Number(releases[0]))
	return across, err
}
