package lesson

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Solve runs every step and expectation, and gives each question its own right and wrong answers.
// It names those that the engine contradicts. Site is the cluster of a block that is OnSite.
func Solve(engine protocol.Asker, lessons []protocol.Lesson, site protocol.LessonCluster) (failures error) {
	for _, lesson := range lessons {
		walk(lesson.Body, func(m *protocol.Markup) {
			on := trial{engine: engine, where: "the example cluster"}
			if m.OnSite && m.Quiz != nil {
				on.cluster, on.where = site, "the site's sources (`cluster: example` would choose the example cluster)"
			} else if m.OnSite {
				on.cluster, on.where = site, "the site's sources (`try "+m.Tool+" example` would choose the example cluster)"
			}
			var faults []string
			if m.Quiz != nil {
				faults = on.answer(*m.Quiz)
			} else if m.Promise != nil {
				faults = on.run(*m)
			}
			for _, fault := range faults {
				failures = errors.Join(failures, fmt.Errorf("%s:%d: %s", lesson.File, m.Line, fault))
			}
		})
	}
	return failures
}

type trial struct {
	engine  protocol.Asker
	cluster protocol.LessonCluster
	where   string
}

func (t trial) answer(quiz protocol.Quiz) (faults []string) {
	try := func(answer string, right bool, fault string) {
		mark, err := protocol.Ask(t.engine, protocol.Grade{Quiz: quiz, Answer: answer, Cluster: t.cluster})
		if err != nil {
			mark.Why = err.Error()
		}
		if mark.Right != right {
			faults = append(faults, fmt.Sprintf("the question %s, `%s`, on %s: %s", fault, answer, t.where, mark.Why))
		}
	}
	if try(quiz.Solution, true, "doesn't accept its own solution"); len(faults) > 0 {
		return faults
	}
	for _, answer := range quiz.Right {
		try(answer, true, "doesn't accept an answer that it lists as right")
	}
	for _, answer := range slices.Sorted(maps.Keys(quiz.Wrong)) {
		try(answer, false, "accepts an answer that it lists as wrong")
	}
	return faults
}

func (t trial) run(block protocol.Markup) (faults []string) {
	broken := func(format string, arguments ...any) {
		faults = append(faults, "on "+t.where+", the example "+fmt.Sprintf(format, arguments...))
	}
	steps, err := protocol.Ask(t.engine, protocol.Run{Tool: block.Tool, Input: block.Text, Cluster: t.cluster})
	if err != nil {
		return []string{err.Error()}
	}
	promise := *block.Promise
	facts, failure := promise.Outcome(steps)
	switch {
	case promise.Fails == "" && failure != "":
		broken("stops: %s", failure)
		return faults
	case !strings.Contains(failure, promise.Fails):
		broken("should stop with %q, but %s", promise.Fails, either(failure == "", "runs to its end", "stops with: "+failure))
	}
	var names, texts []string
	for _, step := range steps {
		texts = append(texts, step.Title, step.Text, step.Data)
		for _, fact := range step.Facts {
			names, texts = append(names, fact.Name), append(texts, fact.Value, fact.Note)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(promise.Facts)) {
		if at := slices.IndexFunc(facts, func(fact protocol.Fact) bool { return fact.Name == name }); at < 0 {
			broken("has no fact `%s`, only: %s", name, strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", "))
		} else if facts[at].Value != promise.Facts[name] {
			broken("gives `%s: %s`, and not `%s`", name, facts[at].Value, promise.Facts[name])
		}
	}
	for _, text := range promise.Shows {
		if !strings.Contains(strings.Join(texts, "\n"), text) {
			broken("doesn't show %q", text)
		}
	}
	return faults
}

// PutOnSite has examples and questions run on the site's sources, unless they ask for the example cluster.
func PutOnSite(lessons []protocol.Lesson, release string) {
	for i := range lessons {
		lessons[i].Release = release
		walk(lessons[i].Body, func(m *protocol.Markup) { m.OnSite = (m.Tool != "" || m.Quiz != nil) && !m.OnExample })
	}
}

func walk(body []protocol.Markup, visit func(*protocol.Markup)) {
	for i := range body {
		visit(&body[i])
		walk(body[i].Children, visit)
		walk(body[i].Hint, visit)
	}
}
