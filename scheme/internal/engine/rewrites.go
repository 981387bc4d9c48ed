package engine

import (
	"bytes"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/internal/model/secret"
	"github.com/kindscope/kindscope/scheme/internal/answer/rewrite"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/splice"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

type rewriter func(*verdict.Checker, *manifest.Object) protocol.Rewrite

func (e *Engine) handleRewrites() {
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Clean) (protocol.Rewrite, error) {
		return e.rewriteAt(s, q.Cursor, func(c *verdict.Checker, o *manifest.Object) protocol.Rewrite { return rewrite.Clean(c, o, q.Defaults) })
	})
	if server.IsLight {
		return
	}
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Stored) (protocol.Rewrite, error) {
		// rewriteAt reports a cursor without an object.
		selection, _ := s.Select(e.asking, q.Cursor)
		return e.rewriteAt(s, q.Cursor, func(_ *verdict.Checker, o *manifest.Object) protocol.Rewrite {
			return rewrite.Stored(selection.Checker, o)
		})
	})
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Convert) (protocol.Rewrite, error) {
		return e.rewriteAt(s, q.Cursor, func(c *verdict.Checker, o *manifest.Object) protocol.Rewrite { return rewrite.Convert(c, o, q.To) })
	})
}

func (e *Engine) rewriteAt(s *workspace.Snapshot, cursor protocol.Place, change rewriter) (protocol.Rewrite, error) {
	selection, err := e.selectObject(s, cursor)
	if err != nil {
		return protocol.Rewrite{}, err
	}
	result := change(s.Checker, selection.Object)
	result.File = selection.File
	return result, nil
}

// rewritten is what became of one document.
type rewritten struct {
	protocol.Rewrites
	identified protocol.Result
	// above and below are the comments that belong to no object.
	above, below string
	concerned    bool
}

func (e *Engine) rewriteFiles(q protocol.RewriteFiles) (protocol.Rewrites, error) {
	all := protocol.Rewrites{Objects: []protocol.Rewrite{}, Problems: []diag.Problem{}}
	checker, err := e.checker(protocol.Side{})
	if err != nil {
		return all, err
	}
	input := repositoryOf(q.Opened, q.Files)
	snapshot, err := e.open(checker, input)
	if err != nil {
		return all, err
	}
	var skipper workspace.Skipper
	concerned, comments := false, ""
	err = workspace.Stream(e.asking, snapshot, func(checker *verdict.Checker, doc workspace.Placed, _ func() verdict.Result) rewritten {
		return rewriteDocument(checker, doc, q)
	}, func(doc workspace.Placed, some rewritten) {
		if skipper.Skips(doc, some.identified) {
			return
		}
		concerned, comments = concerned || some.concerned, comments+some.above
		if at := slices.IndexFunc(some.Objects, hasText); at >= 0 {
			some.Objects[at].YAML, comments = comments+some.Objects[at].YAML, ""
		}
		comments += some.below
		all.Objects, all.Problems = append(all.Objects, some.Objects...), append(all.Problems, some.Problems...)
	})
	reading := snapshot.Reading(&skipper)
	if all.Problems, all.Skipped = append(all.Problems, reading.Problems...), reading.Skipped; err == nil && q.Convert && q.InPlace {
		rewrite.FollowInOverlays(snapshot.Checker, input, all.Objects)
	}
	if last := len(all.Objects) - 1; last >= 0 && hasText(all.Objects[last]) {
		all.Objects[last].YAML += comments
	}
	if err == nil && q.Convert && !q.InPlace && len(all.Objects) > 0 && !concerned {
		err = protocol.NotFoundError("none of these kinds has a version to convert to; a custom kind needs its CRD as a source")
	}
	return all, err
}

func hasText(r protocol.Rewrite) bool { return r.YAML != "" }

func rewriteDocument(checker *verdict.Checker, doc workspace.Placed, q protocol.RewriteFiles) (some rewritten) {
	parsed := doc.Parse(checker.MaxDocumentBytes)
	objects, problems := manifest.Read(parsed)
	some.Problems = doc.ProblemsInFile(doc.File, slices.Concat(parsed.Problems, problems))
	some.identified = checker.At(protocol.Identify).Document(parsed).InFile(doc.File, doc.Document)
	for line := range bytes.Lines(doc.Text) {
		if line = bytes.TrimSpace(line); len(objects)+len(some.Problems) == 0 && bytes.HasPrefix(line, []byte("#")) {
			some.above += string(line) + "\n"
		}
	}
	for _, object := range objects {
		var result protocol.Rewrite
		switch {
		case !q.Convert:
			result = rewrite.Clean(checker, object, q.Defaults)
		case q.InPlace && q.To == "" && rewrite.NeedsNothing(checker.Catalog, object.GVK):
			result = rewrite.Unchanged(object, "Its version is served, and isn't deprecated.")
		case rewrite.Concerns(checker.Catalog, object.GVK, q.To):
			result, some.concerned = rewrite.Convert(checker, object, q.To), true
		default:
			result = rewrite.Unchanged(object, "It is left as it is: no version to convert it to is known.")
		}
		if result.File = doc.File; !q.InPlace {
			result.Apply = nil
		}
		result.Apply.SafeIf(len(result.Lost)+len(result.Guesses)+len(result.Notes) == 0)
		some.Objects = append(some.Objects, result)
	}
	// A List is printed as its items, so its other comments need a new place.
	switch {
	case q.InPlace || len(objects) == 0:
	case doc.IsItem():
		some.above, some.below = splice.CommentsBeyond(doc.Envelope, ""), splice.CommentsBeyond(doc.Text, accountedFor(some.Objects))
	case len(objects[0].Base) > 0:
		some.above = splice.CommentsBeyond(doc.Text, accountedFor(some.Objects))
	}
	for i, result := range some.Objects {
		if len(result.Lost) > 0 || result.Refusal != "" {
			hideInRemarks(&some.Objects[i], doc.SecretValues())
		}
	}
	return some
}

// hideInRemarks leaves the values, which may be nil, only in the object itself.
func hideInRemarks(result *protocol.Rewrite, values *secret.Values) {
	if values == nil {
		return
	}
	result.Refusal = values.Hide(result.Refusal)
	for i, lost := range result.Lost {
		if strings.HasPrefix(lost, "#") {
			result.Lost[i] = "# " + secret.Hidden
		}
	}
}

// accountedFor is what some rewrites print, or report as lost.
func accountedFor(results []protocol.Rewrite) string {
	var texts []string
	for _, result := range results {
		texts = append(append(texts, result.YAML), result.Lost...)
	}
	return strings.Join(texts, "\n")
}
