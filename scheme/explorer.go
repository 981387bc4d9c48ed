// Package scheme is Kindscope's engine. It needs neither a browser nor a network.
//
//	explorer := scheme.New(scheme.Options{Samples: samples.FS, Rules: rules.New()})
//	report, err := explorer.Validate("web.yaml", manifest)
package scheme

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"time"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/engine"
)

// Options configure an Explorer. Only Samples is required.
type Options struct {
	// Samples holds the built-in releases: pass samples.FS.
	Samples fs.FS
	// Release is a minor version such as "1.29". The default is that of a loaded dump, or else the newest.
	Release string
	// Rules is rules.New(). Without it, only schemas are checked.
	Rules server.Rules
	// Descriptions is descriptions.New().
	Descriptions openapi.Descriptions
	// Builders is builders.New(). Without it, kustomizations and charts aren't built.
	Builders build.Builder
	// MaxDocumentBytes limits one document. The default is 128 MB.
	MaxDocumentBytes int
	// Now is the server's clock. The default is time.Now.
	Now func() time.Time
	// NameSuffix is what generateName appends. The default is "xxxxx".
	NameSuffix string
	// Progress is told of each of the editor's documents before it is checked.
	Progress func(file string, line int)
}

// Explorer answers questions about one cluster. Ask it one question at a time.
type Explorer struct {
	engine   *engine.Engine
	release  string
	sources  []string
	canBuild bool
	hasRules bool
}

// New returns an Explorer of a built-in release. Nothing is read until the first question.
func New(options Options) *Explorer {
	return &Explorer{engine: engine.New(engine.Options(options)), release: options.Release, canBuild: options.Builders != nil, hasRules: options.Rules != nil}
}

// Ask answers the questions of Kindscope's own page and command. Its questions are internal, and may change.
func (e *Explorer) Ask(question any) (any, error) { return e.engine.Ask(question) }

// AskContext is Ask, and stops checking and building when a context ends.
func (e *Explorer) AskContext(ctx context.Context, question any) (any, error) {
	return e.engine.AskContext(ctx, question)
}

// Load adds a source: discovery in any form, OpenAPI or CRDs, packed or not. After an error,
// what was loaded before is unchanged.
func (e *Explorer) Load(name string, data []byte) error {
	id := "source-" + strconv.Itoa(len(e.sources))
	loaded, err := protocol.Ask(e, protocol.Load{ID: id, Name: name, Attached: attach(name, data)})
	if err == nil && len(loaded.Clusters) > 1 {
		err = errors.New(name + " holds several clusters; load one at a time")
	}
	if err != nil {
		return err
	}
	sources := append(slices.Clip(e.sources), id)
	if _, err = protocol.Ask(e, protocol.Use{Release: e.release, Sources: sources}); err == nil {
		e.sources = sources
	}
	return err
}

func attach(name string, data []byte) protocol.Attached {
	return protocol.Attached{Files: []protocol.File{protocol.FileOf(name, data)}}
}

// Match is a resource that kubectl would list.
type Match struct {
	Group, Version, Resource, Kind string
	Namespaced                     bool
}

// Resolve says what `kubectl get name` means: one match, or for a category several.
func (e *Explorer) Resolve(name string) ([]Match, error) {
	resolution, err := protocol.Ask(e, protocol.Resolve{Query: name})
	if err == nil && resolution.Error != "" {
		err = errors.New(resolution.Error)
	}
	var matches []Match
	for _, m := range resolution.Matches {
		matches = append(matches, Match{Group: m.Group, Version: m.Version, Resource: m.Resource, Kind: m.Kind, Namespaced: m.Namespaced})
	}
	return matches, err
}

// Inspect says what each object in a file is.
func (e *Explorer) Inspect(name string, data []byte) (Report, error) {
	return e.check(protocol.Identify, name, data)
}

// Validate says whether kubectl and the server would accept each object in a file.
func (e *Explorer) Validate(name string, data []byte) (Report, error) {
	return e.check(protocol.Validate, name, data)
}

// ValidateFS is Validate for a whole repository, of which it reads nothing but through fsys. With
// Options.Builders it builds each kustomization and chart, and marks their problems in their sources.
func (e *Explorer) ValidateFS(ctx context.Context, fsys fs.FS) (report Report, _ error) {
	open := protocol.Open{FS: fsys, Paths: []protocol.Path{{Path: "."}}}
	if e.canBuild {
		open.Builds = &protocol.Builds{}
	}
	opened, err := protocol.AskContext(ctx, e, open)
	if err == nil {
		_, err = protocol.AskContext(ctx, e, protocol.Check{Opened: opened, Depth: protocol.Validate, Emit: report.add})
	}
	return report, err
}

func (e *Explorer) check(depth protocol.Depth, name string, data []byte) (Report, error) {
	var report Report
	_, err := protocol.Ask(e, protocol.Check{Attached: attach(name, data), Depth: depth, Emit: report.add})
	return report, err
}
