package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/upgrade"
	"github.com/kindscope/kindscope/scheme/internal/cluster"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

func (e *Engine) handleSources() {
	handle(e, e.load)
	handle(e, e.useSources)
	handle(e, func(q protocol.Extract) (all [][]protocol.Extracted, _ error) {
		for _, file := range q.Files {
			all = append(all, source.Extract(file, e.settings.MaxDocumentBytes))
		}
		return all, nil
	})
	handleWithCatalog(e, func(c *catalog.Catalog, _ protocol.Describe) (protocol.Overview, error) {
		overview := c.Overview()
		for _, id := range e.use.Sources {
			described := e.loaded[id].Source
			described.Unused = !slices.Contains(c.Sources, e.loaded[id])
			overview.Sources = append(overview.Sources, described)
		}
		return overview, nil
	})
}

func (e *Engine) load(question protocol.Load) (protocol.Source, error) {
	loaded, err := source.Read(question.Files, source.Options{Name: question.Name, Cluster: question.Cluster, Again: question.Again, MaxDocumentBytes: e.settings.MaxDocumentBytes})
	if err != nil {
		return protocol.Source{}, err
	}
	loaded.ID = question.ID
	if _, replaces := e.loaded[question.ID]; replaces {
		e.forgetCheckers()
		e.folder.base = nil
	}
	e.loaded[question.ID] = loaded
	return loaded.Source, nil
}

func (e *Engine) forgetCheckers() {
	clear(e.checkers)
	e.editor.Forget()
	e.surveyed = upgrade.Memory{}
}

// useSources changes nothing unless the new catalog can be built.
func (e *Engine) useSources(question protocol.Use) (protocol.Done, error) {
	isSame := question.Release == e.use.Release && question.Gates == e.use.Gates && question.Pins == e.use.Pins &&
		slices.Equal(question.Sources, e.use.Sources) && slices.Equal(question.Packs, e.use.Packs)
	if e.samples.missedPack.Swap(false) || !isSame {
		checker, err := e.newChecker(question, protocol.Side{})
		if err != nil {
			return protocol.Done{}, err
		}
		e.forgetCheckers()
		e.checkers[protocol.Side{}], e.folder.base = checker, nil
	}
	e.use = question
	maps.DeleteFunc(e.loaded, func(id string, _ *source.Source) bool {
		return !slices.Contains(question.Sources, id) && !slices.Contains(question.Aside, id)
	})
	maps.DeleteFunc(e.checkers, func(side protocol.Side, _ *verdict.Checker) bool {
		return side.Source != "" && e.loaded[side.Source] == nil
	})
	return protocol.Done{}, nil
}

func (e *Engine) source(id string) (*source.Source, error) {
	if loaded := e.loaded[id]; loaded != nil {
		return loaded, nil
	}
	return nil, fmt.Errorf("the source %q isn't loaded", id)
}

// spec says which cluster a side means: the one in use, with the side's release or source in place of its own.
func (e *Engine) spec(use protocol.Use, side protocol.Side) (cluster.Spec, error) {
	spec, ids := cluster.Spec{Release: cmp.Or(side.Release, use.Release), Gates: use.Gates}, use.Sources
	if side.Source != "" {
		spec.Release, ids = side.Release, []string{side.Source}
	}
	if side.Source == "" {
		spec.Live = e.live.set
	}
	for _, id := range ids {
		from, err := e.source(id)
		if err != nil {
			return spec, err
		}
		spec.Sources = append(spec.Sources, from)
	}
	var err error
	spec.Packs, err = e.packsOf(use, side)
	return spec, err
}

func (e *Engine) newChecker(use protocol.Use, side protocol.Side) (*verdict.Checker, error) {
	spec, err := e.spec(use, side)
	if err != nil {
		return nil, err
	}
	built, err := cluster.New(e.library, spec)
	if err != nil {
		return nil, err
	}
	return verdict.NewChecker(built, e.settings), nil
}

// checker returns the checker of a side, without the editor's CRDs.
func (e *Engine) checker(side protocol.Side) (*verdict.Checker, error) {
	side.Kind = ""
	if known := e.checkers[side]; known != nil {
		return known, nil
	}
	checker, err := e.newChecker(e.use, side)
	if err != nil {
		return nil, err
	}
	e.makeRoomFor(side)
	e.checkers[side] = checker
	return checker, nil
}

// makeRoomFor keeps only a few packs' sides, since each holds the schemas that were read of it.
func (e *Engine) makeRoomFor(side protocol.Side) {
	const most = 6
	others := slices.DeleteFunc(slices.Collect(maps.Keys(e.checkers)), func(other protocol.Side) bool { return other.Pack == "" })
	if side.Pack == "" || len(others) < most {
		return
	}
	for _, other := range others {
		e.editor.ForgetChecker(e.checkers[other])
		delete(e.checkers, other)
	}
}

// serving returns the checker of a side. The cluster in use also has the editor's CRDs, in every view alike.
func (e *Engine) serving(side protocol.Side) (*verdict.Checker, error) {
	checker, err := e.checker(side)
	if err != nil || side.Source != "" || side.Pack != "" {
		return checker, err
	}
	snapshot, err := e.editor.Snapshot(e.asking, checker)
	if err != nil {
		return nil, err
	}
	return snapshot.Checker, nil
}

// catalog returns what a side serves.
func (e *Engine) catalog(side protocol.Side) (*catalog.Catalog, error) {
	checker, err := e.serving(side)
	if err != nil {
		return nil, err
	}
	return checker.Catalog, nil
}
