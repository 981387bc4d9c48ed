package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func (p *page) learn() node {
	answer := query.Ask(p.answers, "", host.Lessons{})
	lessons := answer.Value
	return answered(answer.Status, func() node {
		if i := slices.IndexFunc(lessons, func(l protocol.Lesson) bool { return l.Name == p.route.Subject }); i >= 0 {
			return p.lesson(lessons, i)
		}
		return el("div.column",
			heading("Learn", "The API machinery in short lessons. Each has an example that runs as you edit it, and a question that the engine checks."),
			when(p.route.Subject != "", callout("warning", el("p", "There is no lesson called ", el("code", p.route.Subject), "."))),
			el("ol.cards.lessons", each(lessons, func(l protocol.Lesson) node {
				return el("li", el("a.card", href(route.To("learn", l.Name)), el("strong", l.Title), el("span", prose(l.Summary))))
			})))
	})
}

func (p *page) lesson(lessons []protocol.Lesson, i int) node {
	large := p.Values["large type"] != ""
	neighbour := func(j int, text string) node {
		if j < 0 || j >= len(lessons) {
			return el("span")
		}
		return el("a.card", href(route.To("learn", lessons[j].Name)), el("span", text), el("strong", lessons[j].Title))
	}
	writer := lessonWriter{page: p, name: lessons[i].Name, release: lessons[i].Release}
	return el("article.column.lesson", classIf(large, "large-type"),
		el("div.row", el("nav.crumbs.grow", label("Breadcrumbs"), el("a", href(route.To("learn", "")), "Learn"), " / "+number(i+1)+" of "+number(len(lessons))),
			button("quiet", host.SetValue.With("large type", pick(large, "", "on")), attr("aria-pressed", strconv.FormatBool(large)), "Large type")),
		el("div.heading", el("h1", lessons[i].Title), el("p.lead", each(lessons[i].Lead, writer.markup))),
		each(lessons[i].Body, writer.markup),
		el("nav.halves.neighbours", label("Other lessons"), neighbour(i-1, "Previous"), neighbour(i+1, "Next")))
}

// lessonWriter numbers a lesson's examples, steps and questions, so that each keeps what was typed into it.
type lessonWriter struct {
	*page
	name, release              string
	examples, steps, questions int
}

func (w *lessonWriter) example() string { return "Example " + strconv.Itoa(w.examples) }

// cluster is the site's own sources for a block that is on them, and otherwise the example cluster.
func (w *lessonWriter) cluster(m protocol.Markup) (on protocol.LessonCluster) {
	for _, source := range w.Sources {
		if m.OnSite && source.BuiltIn {
			on.Release, on.Sources = w.release, append(on.Sources, source.Key)
		}
	}
	return on
}

func (w *lessonWriter) markup(m protocol.Markup) node {
	switch m.Tag {
	case "":
		return textNode(m.Text)
	case "try":
		w.examples++
		return w.toolPanelOn(w.cluster(m), w.name+" "+w.example(), w.example(), m.Tool, m.Text)
	case "step":
		return w.step(m)
	case "expect":
		return nil
	case "br", "hr":
		return el(m.Tag)
	case "question":
		w.questions++
		return w.quiz(w.name+" question "+strconv.Itoa(w.questions), m)
	}
	return el(m.Tag, attr("href", m.Link), attr("start", m.Start), attrIf(m.Tag == "pre", "tabindex", "0"), m.Text, each(m.Children, w.markup))
}

// step is a button that gives the last example another text. While the example has that text,
// the step repeats the part of the engine's answer that it is about, since the example may be out of sight.
func (w *lessonWriter) step(m protocol.Markup) node {
	w.steps++
	key := w.name + " " + w.example()
	taken := w.Values[key] == m.Text
	var outcome node
	if taken && w.toolMissing(m.Tool) == nil {
		if run := query.Ask(w.answers, key, protocol.Run{Tool: m.Tool, Input: m.Text, Cluster: w.cluster(m)}); run.Fresh {
			found, failure := m.Promise.Outcome(run.Value)
			outcome = el("div", el("p.caption", "The example now gives"), stepBody(protocol.Step{Facts: found, Failure: failure + run.Failure}))
		}
	}
	return el("div.step",
		button(pick(taken, "primary", ""), host.SetValue.With(key, m.Text), label("Try step "+strconv.Itoa(w.steps)), "Try"),
		el("div", each(m.Children, w.markup)), el("div.result", attr("role", "status"), outcome))
}

func (w *lessonWriter) quiz(key string, m protocol.Markup) node {
	given := strings.TrimSpace(w.Values[key+" given"])
	var result node
	// The mark applies to the answer that was checked, so it disappears when the answer is edited.
	if given != "" && given == strings.TrimSpace(w.Values[key]) {
		if result = w.toolMissing(m.Quiz.Tool); result == nil {
			result = w.mark(key, m.Hint, protocol.Grade{Quiz: *m.Quiz, Answer: given, Cluster: w.cluster(m)})
		}
	}
	return el("form.quiz", onSubmit(host.SetValue.With(key+" given")),
		el("p.caption", "Your turn"),
		each(m.Children, w.markup),
		el("div.row", textBox("", class("grow name"), label("Your answer"), w.scratch(key, "")), el("button.primary", attr("type", "submit"), "Check")),
		el("div", attr("role", "status"), result))
}

func (w *lessonWriter) mark(key string, hint []protocol.Markup, question protocol.Grade) node {
	quiz, answer := question.Quiz, query.Ask(w.answers, key+" "+question.Answer, question)
	return answered(answer.Status, func() node {
		if answer.Value.Right {
			return callout("right", el("p", el("strong", "Right. "), prose(answer.Value.Why)))
		}
		return callout("wrong", el("div",
			el("p", el("strong", "Not yet. "), prose(answer.Value.Why)),
			el("div", each(hint, w.markup)),
			el("details", el("summary", "Show an answer"), el("code", quiz.Solution))))
	})
}
