package lesson

import (
	"errors"
	"fmt"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Solve gives each question its own solution, and names those that don't take it. Site is the cluster of a question that is OnSite.
func Solve(engine protocol.Asker, lessons []protocol.Lesson, site protocol.LessonCluster) (failures error) {
	for _, lesson := range lessons {
		walk(lesson.Body, func(m *protocol.Markup) {
			if m.Quiz == nil {
				return
			}
			question, where := protocol.Grade{Quiz: *m.Quiz, Answer: m.Quiz.Solution}, "the example cluster"
			if m.OnSite {
				question.Cluster, where = site, "the site's sources (`cluster: example` would choose the example cluster)"
			}
			mark, err := protocol.Ask(engine, question)
			if err != nil {
				mark.Why = err.Error()
			}
			if !mark.Right {
				failures = errors.Join(failures, fmt.Errorf("%s:%d: the question doesn't take its own solution, `%s`, on %s: %s", lesson.File, m.Line, m.Quiz.Solution, where, mark.Why))
			}
		})
	}
	return failures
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
	}
}
