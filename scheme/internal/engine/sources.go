package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/catalog"
	"github.com/kindscope/kindscope/scheme/internal/source"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

func (e *Engine) handleSources() {
	handle(e, e.load)
	handle(e, e.useSources)
	handleWithCatalog(e, func(c *catalog.Catalog, _ protocol.Describe) (protocol.Overview, error) {
		overview := c.Overview()
		for _, id := range e.use.Sources {
			overview.Sources = append(overview.Sources, e.loaded[id].Source)
		}
		return overview, nil
	})
}

func (e *Engine) load(question protocol.Load) (protocol.Source, error) {
	loaded, err := source.Read(question.Files, source.Options{Name: question.Name, Cluster: question.Cluster, MaxDocumentBytes: e.settings.MaxDocumentBytes})
	if err != nil {
		return protocol.Source{}, err
	}
	loaded.ID = question.ID
	if _, replaces := e.loaded[question.ID]; replaces {
		e.forgetJudges()
	}
	e.loaded[question.ID] = loaded
	return loaded.Source, nil
}

func (e *Engine) forgetJudges() {
	clear(e.judges)
	e.editor.Forget()
}

// useSources changes nothing unless the new catalog can be built.
func (e *Engine) useSources(question protocol.Use) (protocol.Done, error) {
	if question.Release != e.use.Release || !slices.Equal(question.Sources, e.use.Sources) {
		built, err := e.build(question.Release, question.Sources)
		if err != nil {
			return protocol.Done{}, err
		}
		e.forgetJudges()
		e.judges[protocol.Side{}] = verdict.NewJudge(built, e.settings)
	}
	e.use = question
	maps.DeleteFunc(e.loaded, func(id string, _ *source.Source) bool {
		return !slices.Contains(question.Sources, id) && !slices.Contains(question.Aside, id)
	})
	maps.DeleteFunc(e.judges, func(side protocol.Side, _ *verdict.Judge) bool {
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

func (e *Engine) build(release string, ids []string) (*catalog.Catalog, error) {
	sources := make([]*source.Source, len(ids))
	for i, id := range ids {
		var err error
		if sources[i], err = e.source(id); err != nil {
			return nil, err
		}
	}
	return catalog.New(e.library, release, sources)
}

// catalog returns exactly what a side names.
func (e *Engine) catalog(side protocol.Side) (*catalog.Catalog, error) {
	switch {
	case side.Source != "":
		return e.build(side.Release, []string{side.Source})
	case side.Release != "":
		return e.build(side.Release, nil)
	}
	judge, err := e.judge(protocol.Side{})
	if err != nil {
		return nil, err
	}
	return judge.Catalog, nil
}

// judge returns the judge of manifests on a side. A bare release keeps the CRDs in use, which an upgrade would too.
func (e *Engine) judge(side protocol.Side) (*verdict.Judge, error) {
	side.Kind = ""
	if known := e.judges[side]; known != nil {
		return known, nil
	}
	var built *catalog.Catalog
	var err error
	switch {
	case side == protocol.Side{}:
		built, err = e.build(e.use.Release, e.use.Sources)
	case side.Source != "":
		built, err = e.catalog(side)
	default:
		var kept []*source.Source
		for _, id := range e.use.Sources {
			kept = append(kept, &source.Source{Source: e.loaded[id].Source, CRDs: e.loaded[id].CRDs})
		}
		built, err = catalog.New(e.library, side.Release, kept)
	}
	if err != nil {
		return nil, err
	}
	e.judges[side] = verdict.NewJudge(built, e.settings)
	return e.judges[side], nil
}
