// Package crdtest runs the test cases that are kept beside a CRD, in the format of the openshift/api repository.
// It sends the requests that the format's own runner sends to a real server.
package crdtest

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

// Run finds the tests and their CRDs, and runs them. Only the server's work is spread over the cores,
// since a file's places can be asked for by one goroutine at a time.
func Run(ctx context.Context, checker *verdict.Checker, q protocol.TestCRDs) (tested protocol.Tested, _ error) {
	if checker.Rules == nil {
		return tested, errors.New("the tests of a CRD need the server's rules, which aren't loaded")
	}
	p, err := openProject(q, checker)
	if err != nil {
		return tested, err
	}
	suites := p.findSuites(ctx)
	onAllCores(ctx, suites, func(s *suite) { s.crds = p.crdsOf(s) })
	installed := newInstaller(checker)
	for _, s := range suites {
		s.chooseCRDs(p)
	}
	installed.judge(ctx, suites)
	var runs []*run
	for _, s := range suites {
		runs = append(runs, s.plan(installed)...)
	}
	onAllCores(ctx, installed.endpoints, func(e *endpoint) { _, _ = e.handler() })
	onAllCores(ctx, runs, (*run).play)
	if ctx.Err() != nil {
		return tested, context.Cause(ctx)
	}
	for _, r := range runs {
		r.report()
	}
	tested.Release, tested.Files, tested.Problems = checker.Catalog.Release.Name, p.testFiles, p.problems
	for _, s := range suites {
		tested.Problems = append(tested.Problems, s.problems...)
		for _, c := range s.cases {
			tested.Cases = append(tested.Cases, c.result())
		}
	}
	tested.Problems = append(tested.Problems, installed.problems...)
	addCoverage(ctx, &tested, installed, runs)
	silence(&tested, q.Silence)
	if !diag.HasError(tested.Problems) && !slices.ContainsFunc(tested.Cases, func(c protocol.TestCase) bool { return c.Result != protocol.CaseSkipped }) {
		tested.Problems = append(tested.Problems, p.noTests(len(tested.Cases) > 0))
	}
	return tested, context.Cause(ctx)
}

func silence(tested *protocol.Tested, codes []diag.Code) {
	isSilenced := func(p diag.Problem) bool { return !p.IsError() && slices.Contains(codes, p.Code) }
	tested.Problems, tested.Untested = slices.DeleteFunc(tested.Problems, isSilenced), slices.DeleteFunc(tested.Untested, isSilenced)
	for i, c := range tested.Cases {
		tested.Cases[i].Problems = slices.DeleteFunc(c.Problems, func(p protocol.CaseProblem) bool { return isSilenced(p.Problem) })
	}
}

func onAllCores[T any](ctx context.Context, items []T, work func(T)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, item := range items {
		if ctx.Err() == nil {
			group.Go(func() error { work(item); return nil })
		}
	}
	// No work fails.
	_ = group.Wait()
}

func byPlace(a, b diag.Problem) int {
	return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
}
