package engine

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/catalog"
	"github.com/kindscope/kindscope/scheme/internal/demo"
	"github.com/kindscope/kindscope/scheme/internal/request"
	"github.com/kindscope/kindscope/scheme/internal/source"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

func (e *Engine) handleTeaching() {
	handle(e, func(q protocol.Run) ([]protocol.Step, error) {
		if err := e.prepareBench(); err != nil {
			return nil, err
		}
		return e.bench.Run(q.Tool, q.Input)
	})
	handle(e, func(q protocol.Grade) (protocol.Mark, error) {
		if err := e.prepareBench(); err != nil {
			return protocol.Mark{}, err
		}
		return e.bench.Grade(q.Quiz, q.Answer)
	})
	handle(e, e.registry)
	handle(e, func(q protocol.Registered) (protocol.RegistrationDetail, error) {
		if e.settings.Rules == nil {
			return protocol.RegistrationDetail{}, demo.ErrNoRules
		}
		return e.settings.Rules.Registered(q.GVK)
	})
	handle(e, func(q protocol.Build) (protocol.Request, error) {
		c, err := e.catalogHaving(q.Call.GVK)
		if err != nil {
			return protocol.Request{}, err
		}
		return request.Build(c, q.Call)
	})
	handleWithCatalog(e, func(c *catalog.Catalog, q protocol.ParseURL) (protocol.Call, error) { return request.Parse(c, q.URL) })
}

// prepareBench loads the example cluster, so that a lesson's answers don't depend on what the user has loaded.
func (e *Engine) prepareBench() error {
	if e.bench.Judge != nil {
		return nil
	}
	file := protocol.File{Name: "the example cluster", Read: func() ([]byte, error) { return e.library.ReadFile("clusters/crowded.json") }}
	example, err := source.Read([]protocol.File{file}, source.Options{Name: file.Name, MaxDocumentBytes: e.settings.MaxDocumentBytes})
	if err != nil {
		return err
	}
	c, err := catalog.New(e.library, "", []*source.Source{example})
	if err == nil {
		e.bench.Judge = verdict.NewJudge(c, e.settings)
	}
	return err
}

func (e *Engine) registry(q protocol.Scheme) (protocol.Registry, error) {
	if e.settings.Rules == nil {
		return protocol.Registry{}, demo.ErrNoRules
	}
	registry, words := e.settings.Rules.Registry(), strings.Fields(strings.ToLower(q.Filter))
	registry.Kinds = slices.DeleteFunc(slices.Clone(registry.Kinds), func(kind protocol.Registration) bool {
		text := strings.ToLower(kind.Link() + " " + kind.GoType + " " + kind.Role)
		return q.Group != "" && q.Group != protocol.GroupLabel(kind.Group) || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
	if registry.Matched = len(registry.Kinds); q.Limit > 0 {
		registry.Kinds = registry.Kinds[:min(len(registry.Kinds), q.Limit)]
	}
	return registry, nil
}
