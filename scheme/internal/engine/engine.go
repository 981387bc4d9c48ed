// Package engine holds the state between questions, and hands each question to the package that answers it.
package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/lesson"
	"github.com/kindscope/kindscope/scheme/internal/answer/upgrade"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/pack"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

// Options are described in package scheme.
type Options struct {
	Samples          fs.FS
	Release          string
	Rules            server.Rules
	Descriptions     openapi.Descriptions
	Builders         build.Builder
	MaxDocumentBytes int
	Now              func() time.Time
	NameSuffix       string
	Progress         func(file string, line int)
}

// Engine answers one question at a time.
type Engine struct {
	library  *release.Library
	packs    *pack.Library
	samples  *sampleFiles
	builders build.Builder
	settings verdict.Settings
	handlers map[string]handler
	// asking is the context of the question that is being answered.
	asking context.Context

	loaded map[string]*source.Source
	use    protocol.Use
	// checkers has one for the catalog in use, and one for each side that was compared with.
	checkers map[protocol.Side]*verdict.Checker
	editor   workspace.Editor
	live     editorLive
	surveyed upgrade.Memory
	toolbox  lesson.Toolbox
	indexes  indexes
	folder   openFolder
}

type handler struct {
	decode func(protocol.Encoded) (any, error)
	answer func(any) (any, error)
}

// New returns an engine that has read nothing yet.
func New(options Options) *Engine {
	if options.Now == nil {
		options.Now = time.Now
	}
	files := &sampleFiles{FS: options.Samples}
	e := &Engine{
		library: release.NewLibrary(files, options.Descriptions), packs: pack.NewLibrary(files), samples: files,
		builders: options.Builders,
		settings: verdict.Settings{
			Rules: options.Rules, Depth: protocol.Validate, Now: options.Now, NameSuffix: cmp.Or(options.NameSuffix, "xxxxx"),
			MaxDocumentBytes: cmp.Or(options.MaxDocumentBytes, document.DefaultMaxBytes), ExcuseKindsOfPacks: true,
		},
		handlers: map[string]handler{}, loaded: map[string]*source.Source{}, checkers: map[protocol.Side]*verdict.Checker{},
		use: protocol.Use{Release: options.Release}, editor: workspace.Editor{Progress: options.Progress},
	}
	e.handleSources()
	e.handleNames()
	e.handleManifests()
	e.handleSchemas()
	e.handleSearches()
	e.handlePacks()
	e.handleRewrites()
	e.handleReleases()
	e.handleComparisons()
	e.handleRequests()
	e.handleTeaching()
	if !server.IsLight {
		e.handleLive()
		e.handleFolder()
		e.handleAccess()
		e.handleWorkbench()
	}
	if takesFiles {
		e.handleFiles()
	}
	return e
}

// handle registers the answer to one type of question.
func handle[Q protocol.Question[A], A any](e *Engine, answer func(Q) (A, error)) {
	var zero Q
	e.handlers[protocol.Name(zero)] = handler{
		answer: func(question any) (any, error) { return answer(question.(Q)) },
		decode: func(encoded protocol.Encoded) (any, error) {
			var question Q
			err := json.Unmarshal(encoded.Body, &question)
			if carrier, ok := any(&question).(interface{ Attach([]protocol.File) }); ok {
				carrier.Attach(encoded.Files)
			}
			return question, err
		},
	}
}

// handleWithCatalog registers a question about the catalog in use.
func handleWithCatalog[Q protocol.Question[A], A any](e *Engine, answer func(*catalog.Catalog, Q) (A, error)) {
	handle(e, func(question Q) (none A, err error) {
		c, err := e.catalog(protocol.Side{})
		if err != nil {
			return none, err
		}
		return answer(c, question)
	})
}

// handleWithEditor registers a question about the editor's text, whose CRDs are then installed, or about the unit that it names.
func handleWithEditor[Q protocol.Question[A], A any](e *Engine, answer func(*workspace.Snapshot, Q) (A, error)) {
	handle(e, func(question Q) (none A, err error) {
		snapshot, err := e.snapshotFor(question)
		if err != nil {
			return none, err
		}
		return answer(snapshot, question)
	})
}

func (e *Engine) snapshotFor(question any) (*workspace.Snapshot, error) {
	if about, mayName := question.(interface{ UnitName() string }); !server.IsLight && mayName && about.UnitName() != "" {
		return e.snapshotOfUnit(about.UnitName())
	}
	return e.snapshot(protocol.Side{})
}

func (e *Engine) snapshot(side protocol.Side) (*workspace.Snapshot, error) {
	checker, err := e.checker(side)
	if err != nil {
		return nil, err
	}
	return e.editor.Snapshot(e.asking, checker)
}

// Ask answers a protocol question, or a protocol.Encoded one.
func (e *Engine) Ask(question any) (any, error) { return e.AskContext(context.Background(), question) }

// AskContext is Ask, and stops checking and building when a context ends.
func (e *Engine) AskContext(ctx context.Context, question any) (any, error) {
	e.asking = ctx
	e.samples.failures.Clear()
	if question == nil {
		return nil, errors.New("there is no question")
	}
	name := protocol.Name(question)
	encoded, isEncoded := question.(protocol.Encoded)
	if isEncoded {
		name = encoded.Name
	}
	found, known := e.handlers[name]
	if !known {
		return nil, fmt.Errorf("the engine knows no question %q", name)
	}
	if isEncoded {
		var err error
		if question, err = found.decode(encoded); err != nil {
			return nil, fmt.Errorf("the question %s can't be read: %w", name, err)
		}
	}
	return found.answer(question)
}
