package engine

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/lesson"
	"github.com/kindscope/kindscope/scheme/internal/cluster"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

func (e *Engine) handleTeaching() {
	handle(e, func(q protocol.Run) ([]protocol.Step, error) {
		toolbox, err := e.toolboxOn(q.Cluster)
		if err != nil {
			return nil, err
		}
		return toolbox.Run(q.Tool, q.Input)
	})
	handle(e, func(q protocol.Grade) (protocol.Mark, error) {
		toolbox, err := e.toolboxOn(q.Cluster)
		if err != nil {
			return protocol.Mark{}, err
		}
		return toolbox.Grade(q.Quiz, q.Answer)
	})
	handle(e, e.registry)
	handle(e, func(q protocol.Registered) (protocol.RegistrationDetail, error) {
		if e.settings.Rules == nil {
			return protocol.RegistrationDetail{}, lesson.ErrNoRules
		}
		return e.settings.Rules.Registered(q.GVK)
	})
}

func (e *Engine) toolboxOn(on protocol.LessonCluster) (lesson.Toolbox, error) {
	if len(on.Sources) == 0 {
		err := e.prepareToolbox()
		return e.toolbox, err
	}
	checker, err := e.newChecker(protocol.Use{Release: on.Release, Sources: on.Sources}, protocol.Side{})
	return lesson.Toolbox{Checker: checker}, err
}

// prepareToolbox loads the example cluster, so that a lesson's answers don't depend on what the user has loaded.
func (e *Engine) prepareToolbox() error {
	if e.toolbox.Checker != nil {
		return nil
	}
	file := protocol.File{Name: "the example cluster", Read: func() ([]byte, error) { return e.library.ReadFile("clusters/crowded.json") }}
	example, err := source.Read([]protocol.File{file}, source.Options{Name: file.Name, MaxDocumentBytes: e.settings.MaxDocumentBytes})
	if err != nil {
		return err
	}
	c, err := cluster.New(e.library, cluster.Spec{Sources: []*source.Source{example}})
	if err == nil {
		e.toolbox.Checker = verdict.NewChecker(c, e.settings)
	}
	return err
}

func (e *Engine) registry(q protocol.Scheme) (protocol.Registry, error) {
	if e.settings.Rules == nil {
		return protocol.Registry{}, lesson.ErrNoRules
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
