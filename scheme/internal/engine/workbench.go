package engine

import (
	"errors"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/workbench"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

func (e *Engine) handleWorkbench() {
	bench := &workbench.Workbench{}
	handleWithBench(e, bench, func(protocol.ReviewBench) (protocol.BenchReport, error) { return bench.Review(e.asking) })
	handleWithBench(e, bench, func(q protocol.TryExpression) (protocol.Tried, error) { return bench.Try(q.BenchTrial), nil })
	handleWithBench(e, bench, func(q protocol.HoverInBench) (protocol.Field, error) { return bench.Hover(q.Cursor), nil })
	handleWithBench(e, bench, func(q protocol.CompleteInBench) (protocol.BenchCompletions, error) {
		return bench.Complete(q.BenchTrial, q.Cursor), nil
	})
	handle(e, func(protocol.BenchExamples) ([]protocol.BenchExample, error) { return workbench.Examples() })
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.BenchOf) (none protocol.Bench, _ error) {
		selection, err := e.selectObject(s, q.Cursor)
		if err != nil {
			return none, err
		}
		return workbench.StartingFrom(e.asking, s, selection)
	})
}

type benchQuestion[A any] interface {
	protocol.Question[A]
	Texts() protocol.Bench
}

// handleWithBench registers a question that is answered once the workbench holds its texts.
func handleWithBench[Q benchQuestion[A], A any](e *Engine, bench *workbench.Workbench, answer func(Q) (A, error)) {
	handle(e, func(question Q) (none A, _ error) {
		checker, err := e.checker(protocol.Side{})
		if err != nil {
			return none, err
		}
		if checker.Rules == nil {
			return none, errors.New("the workbench needs the server's rules")
		}
		if err := bench.Load(checker, question.Texts()); err != nil {
			return none, err
		}
		return answer(question)
	})
}
