package query

import (
	"testing"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// engine holds replies back until a test sends them.
type engine struct {
	*Cache
	replies []func(answer, failure string)
}

func newEngine() *engine {
	e := &engine{}
	e.Cache = New(func(_, _ string, _ bool, reply func(string, string)) { e.replies = append(e.replies, reply) }, func() {})
	return e
}

func (e *engine) draw(generation int, name string) Answer[protocol.Resolution] {
	e.Begin(generation, 0)
	return Ask(e.Cache, "", protocol.Resolve{Query: name})
}

func TestOneQuestionIsInFlightAndTheOldAnswerStays(t *testing.T) {
	e := newEngine()
	e.draw(0, "p")
	e.draw(0, "po")
	if len(e.replies) != 1 {
		t.Fatalf("%d questions in flight", len(e.replies))
	}
	e.replies[0](`{"query":"p"}`, "")
	if got := e.draw(0, "pod"); got.Value.Query != "p" || got.Fresh || !e.Waiting() {
		t.Errorf("while typing: %+v", got)
	}
	e.replies[1](`{"query":"pod"}`, "")
	if got := e.draw(0, "pod"); got.Value.Query != "pod" || !got.Fresh || e.Waiting() || len(e.replies) != 2 {
		t.Errorf("at rest: %+v after %d questions", got, len(e.replies))
	}
}

func TestAnAnswerFromOtherSourcesIsDropped(t *testing.T) {
	e := newEngine()
	e.draw(0, "pod")
	e.draw(1, "pod")
	e.replies[0](`{"query":"pod"}`, "")
	if got := e.draw(1, "pod"); got.Known || len(e.replies) != 2 {
		t.Errorf("got %+v after %d questions", got, len(e.replies))
	}
}

func TestAFailureIsNotAskedAgain(t *testing.T) {
	e := newEngine()
	e.draw(0, "pod")
	e.replies[0]("", "no")
	if got := e.draw(0, "pod"); got.Failure != "no" || len(e.replies) != 1 {
		t.Errorf("got %+v after %d questions", got, len(e.replies))
	}
}

func TestOnlyEditorQuestionsFollowTheText(t *testing.T) {
	e := newEngine()
	for version := range 2 {
		e.Begin(0, version)
		Ask(e.Cache, "", protocol.Describe{})
		AskEditor(e.Cache, "", protocol.Review{})
		e.replies[len(e.replies)-1]("{}", "")
		e.replies[0]("{}", "")
	}
	if len(e.replies) != 3 {
		t.Errorf("%d questions, want Describe once and Review twice", len(e.replies))
	}
}
