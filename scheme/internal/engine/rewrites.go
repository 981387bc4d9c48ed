package engine

import (
	"slices"
	"sync/atomic"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
	"github.com/kindscope/kindscope/scheme/internal/rewrite"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

type rewriter func(*verdict.Judge, *manifest.Object) protocol.Rewrite

func (e *Engine) handleRewrites() {
	handleWithEditor(e, func(s *workspace.Sitting, q protocol.Stored) (protocol.Rewrite, error) {
		return rewriteAt(s, q.Cursor, rewrite.Stored)
	})
	handleWithEditor(e, func(s *workspace.Sitting, q protocol.Clean) (protocol.Rewrite, error) {
		return rewriteAt(s, q.Cursor, func(_ *verdict.Judge, o *manifest.Object) protocol.Rewrite { return rewrite.Clean(o) })
	})
	handleWithEditor(e, func(s *workspace.Sitting, q protocol.Convert) (protocol.Rewrite, error) {
		return rewriteAt(s, q.Cursor, func(j *verdict.Judge, o *manifest.Object) protocol.Rewrite { return rewrite.Convert(j, o, q.To) })
	})
	handle(e, e.rewriteFiles)
}

func rewriteAt(s *workspace.Sitting, cursor protocol.Place, change rewriter) (protocol.Rewrite, error) {
	selection, err := selectObject(s, cursor)
	if err != nil {
		return protocol.Rewrite{}, err
	}
	result := change(s.Judge, selection.Object)
	result.File = selection.File
	return result, nil
}

func (e *Engine) rewriteFiles(q protocol.RewriteFiles) (protocol.Rewrites, error) {
	all := protocol.Rewrites{Objects: []protocol.Rewrite{}, Problems: []protocol.Problem{}}
	judge, err := e.judge(protocol.Side{})
	if err != nil {
		return all, err
	}
	var concerned atomic.Bool
	err = workspace.Each(judge, q.Files, func(judge *verdict.Judge, doc workspace.Placed, _ func() verdict.Result) (some protocol.Rewrites) {
		parsed := doc.Parse(judge.MaxDocumentBytes)
		objects, problems := manifest.Read(parsed)
		some.Problems = doc.ProblemsInFile(doc.File, slices.Concat(parsed.Problems, problems))
		for _, object := range objects {
			var result protocol.Rewrite
			switch {
			case !q.Convert:
				result = rewrite.Clean(object)
			case rewrite.Concerns(judge.Catalog, object.GVK, q.To):
				concerned.Store(true)
				result = rewrite.Convert(judge, object, q.To)
			default:
				result = rewrite.Unchanged(object, "It is left as it is: no version to convert it to is known.")
			}
			result.File, result.Apply = doc.File, nil
			some.Objects = append(some.Objects, result)
		}
		return some
	}, func(some protocol.Rewrites) {
		all.Objects, all.Problems = append(all.Objects, some.Objects...), append(all.Problems, some.Problems...)
	})
	if err == nil && q.Convert && len(all.Objects) > 0 && !concerned.Load() {
		err = protocol.NotFoundError("none of these kinds has a version to convert to; a custom kind needs its CRD (`--from`)")
	}
	return all, err
}
