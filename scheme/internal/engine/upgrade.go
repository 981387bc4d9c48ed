package engine

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/upgrade"
	"github.com/kindscope/kindscope/scheme/internal/cluster"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

func (e *Engine) handleUpgrades() {
	handle(e, e.survey)
	handle(e, e.upgrade)
	handle(e, func(protocol.ListGates) (protocol.GateList, error) {
		checker, err := e.checker(protocol.Side{})
		if err != nil {
			return protocol.GateList{}, err
		}
		return checker.ListGates(), nil
	})
}

func (e *Engine) survey(q protocol.Survey) (protocol.Across, error) {
	names, err := e.library.Names()
	memory := &e.surveyed
	if len(q.Releases) > 0 {
		names, err = e.library.Between(q.Releases...)
	}
	if err != nil {
		return protocol.Across{}, err
	}
	if !server.IsLight && q.Unit != "" {
		return e.surveyUnit(q.Unit, names)
	}
	if len(q.Releases) > 0 || inputOf(q.Opened, q.Files) != nil {
		memory = nil
	}
	var sides []protocol.Side
	for _, name := range names {
		sides = append(sides, protocol.Side{Release: name})
	}
	way, err := e.way(inputOf(q.Opened, q.Files), e.settings, q.Leniency, sides, e.checker)
	if err != nil {
		return protocol.Across{}, err
	}
	across, err := upgrade.Survey(e.asking, way, memory)
	across.Doubt = emulation.Doubt(release.Number(names[0]))
	return across, err
}

func (e *Engine) upgrade(q protocol.Upgrade) (report protocol.UpgradeReport, err error) {
	if q.Old.Kind != "" || q.New.Kind != "" {
		return report, errors.New("an upgrade compares two releases, clusters or versions of a pack, and can't compare kinds")
	}
	sides := []protocol.Side{q.Old, upgradeOf(q.Old, q.New)}
	var ends [2]*verdict.Checker
	for i, side := range sides {
		if ends[i], err = e.checker(side); err != nil {
			return report, err
		}
	}
	from, to := ends[0].Catalog.Release.Name, ends[1].Catalog.Release.Name
	oneCluster := sides[0].Source == sides[1].Source && sides[0].Pack == sides[1].Pack
	checkerOf := e.checker
	if next := sides[1]; sides[0].Source != next.Source {
		replacement, err := e.replacing(ends[0].Catalog, next)
		if err != nil {
			return report, err
		}
		defer e.editor.ForgetChecker(replacement)
		checkerOf = func(side protocol.Side) (*verdict.Checker, error) {
			if side == next {
				return replacement, nil
			}
			return e.checker(side)
		}
	}
	if oneCluster {
		// Both are built in, or there would be no checkers.
		names, _ := e.library.Between(from, to)
		if sides = nil; names[0] != from {
			slices.Reverse(names)
		}
		for _, name := range names {
			sides = append(sides, protocol.Side{Release: name, Source: q.Old.Source, Pack: q.Old.Pack})
		}
	}
	// One clock for every stop, so that their stored objects differ only by the release.
	settings, now := e.settings, e.settings.Now()
	settings.Depth, settings.Upgrading, settings.Now = protocol.DryRun, true, func() time.Time { return now }
	way, err := e.way(inputOf(q.Opened, q.Files), settings, q.Leniency, sides, checkerOf)
	if err != nil {
		return report, err
	}
	for i := 0; !oneCluster && i < len(ends); i++ {
		way.Stops[i].Name, way.Stops[i].Minor = cmp.Or(protocol.LabelOf(sides[i].Pack), e.loadedName(sides[i]), ends[i].Catalog.Release.Name), 0
	}
	report, err = upgrade.Report(e.asking, way)
	report.Doubt = emulation.Doubt(min(release.Number(from), release.Number(to)))
	if err == nil && q.Old.Pack+q.New.Pack != "" {
		err = e.samples.packFailure()
	}
	return report, err
}

// replacing is the checker of a side with another source. If it lacks a kind that the old cluster had, no pack supplies that kind.
func (e *Engine) replacing(old *catalog.Catalog, next protocol.Side) (*verdict.Checker, error) {
	spec, err := e.spec(e.use, next)
	if err != nil {
		return nil, err
	}
	own := old.WithoutPacks()
	spec.Packs.Withheld = func(group, kind string) bool { return own.ServesAnyVersion(protocol.GVK{Group: group, Kind: kind}) }
	built, err := cluster.New(e.library, spec)
	return verdict.NewChecker(built, e.settings), err
}

func (e *Engine) loadedName(side protocol.Side) string {
	if loaded := e.loaded[side.Source]; loaded != nil {
		return loaded.Name
	}
	return ""
}

// inputOf is nil for a question about the editor's text.
func inputOf(opened protocol.Opened, files []protocol.File) *repository.Repository {
	if !takesFiles || opened == nil && len(files) == 0 {
		return nil
	}
	return repositoryOf(opened, files)
}

// way takes an input, or without one the editor's text, through the clusters of some sides.
func (e *Engine) way(input *repository.Repository, settings verdict.Settings, lenient protocol.Leniency, sides []protocol.Side,
	checkerOf func(protocol.Side) (*verdict.Checker, error),
) (way upgrade.Way, err error) {
	settings.IgnoreMissingSchemas, settings.Silence, settings.Placeholders = lenient.IgnoreMissingSchemas, lenient.Silence, lenient.Placeholders
	// Stops are requested from several goroutines, and the engine isn't safe for concurrent use.
	var engine sync.Mutex
	plain := func(side protocol.Side) (*verdict.Checker, error) {
		engine.Lock()
		defer engine.Unlock()
		base, err := checkerOf(side)
		if err != nil {
			return nil, err
		}
		return verdict.NewChecker(base.Cluster, settings), nil
	}
	open := func(side protocol.Side) (*workspace.Snapshot, error) {
		if !takesFiles || input == nil {
			base, err := checkerOf(side)
			if err != nil {
				return nil, err
			}
			return e.editor.Snapshot(e.asking, base)
		}
		checker, err := plain(side)
		if err != nil {
			return nil, err
		}
		return e.open(checker, input)
	}
	for _, side := range sides {
		way.Stops = append(way.Stops, upgrade.Stop{
			Name: side.Release, Minor: release.Number(side.Release),
			Plain: sync.OnceValues(func() (*verdict.Checker, error) { return plain(side) }),
			Input: sync.OnceValues(func() (*workspace.Snapshot, error) { return open(side) }),
		})
	}
	own, err := plain(protocol.Side{Source: sides[0].Source})
	if err != nil {
		return way, err
	}
	if own.Catalog.Dump != nil {
		way.DumpMinor = own.Catalog.Target.Minor
	}
	if input == nil {
		way.Progress = e.editor.Progress
		way.Input, err = e.snapshot(protocol.Side{Source: sides[0].Source})
	} else {
		way.Input, err = way.Stops[len(sides)-1].Input()
	}
	return way, err
}
