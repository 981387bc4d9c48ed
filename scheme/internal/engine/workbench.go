package engine

import (
	"errors"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/workbench"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

func (e *Engine) handleWorkbench() {
	var bench workbench.Workbench
	load := func(texts protocol.Bench) error {
		checker, err := e.checker(protocol.Side{})
		if err != nil {
			return err
		}
		if checker.Rules == nil {
			return errors.New("the workbench needs the server's rules")
		}
		return bench.Load(checker, texts)
	}
	handle(e, func(q protocol.ReviewBench) (none protocol.BenchReport, _ error) {
		if err := load(q.Bench); err != nil {
			return none, err
		}
		return bench.Review(e.asking)
	})
	handle(e, func(q protocol.TryExpression) (none protocol.Tried, _ error) {
		if err := load(q.Bench); err != nil {
			return none, err
		}
		return bench.Try(q.BenchTrial), nil
	})
	handle(e, func(q protocol.CompleteInBench) (none protocol.BenchCompletions, _ error) {
		if err := load(q.Bench); err != nil {
			return none, err
		}
		return bench.Complete(q.BenchTrial, q.Cursor), nil
	})
	handle(e, func(q protocol.HoverInBench) (none protocol.Field, _ error) {
		if err := load(q.Bench); err != nil {
			return none, err
		}
		return bench.Hover(q.Cursor), nil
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
