package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/inspect"
	"github.com/kindscope/kindscope/scheme/internal/cluster"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

func (e *Engine) handleLive() {
	handle(e, e.needs)
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Plan) (protocol.PlanOfEditor, error) {
		plan := protocol.PlanOfEditor{Applies: s.Checker.Live.Applies()}
		if !plan.Applies {
			return plan, nil
		}
		selection, err := selectObject(s, q.Cursor)
		if err != nil {
			return plan, err
		}
		s.Each(func(_ workspace.Placed, result *verdict.Result) {
			for _, object := range result.Objects {
				plan.Add(object)
			}
		})
		plan.Object = selection.Checked
		plan.Object.Plan = inspect.Plan(selection.Object, selection.Checked, selection.Applied)
		return plan, nil
	})
}

// withLive is a cluster that holds the command's live objects, all of which must be readable.
func (e *Engine) withLive(base *cluster.Cluster, given *protocol.Live) (*cluster.Cluster, error) {
	if given == nil {
		return base, nil
	}
	if err := live.CheckOptions(given.ApplyOptions); err != nil {
		return nil, err
	}
	set, err := live.Read(*given, e.settings.MaxDocumentBytes)
	if err != nil {
		return nil, err
	}
	if len(set.Problems) > 0 {
		first := set.Problems[0]
		return nil, fmt.Errorf("the live objects can't be read: %s:%d:%d: %s", first.File, first.Line, first.Column, first.Text())
	}
	return base.Holding(set), nil
}

// editorLive is the page's second editor.
type editorLive struct {
	name    string
	text    []byte
	options protocol.ApplyOptions
	set     *live.Set
}

// writeLive takes the live objects and the apply's options from a Write, and starts afresh if they have changed.
func (e *Engine) writeLive(q protocol.Write) (err error) {
	next := editorLive{name: q.Live, options: protocol.ApplyOptions{
		ServerSide: q.ApplyMode == protocol.ServerSideMode, FieldManager: q.Manager, ForceConflicts: q.ForceConflicts,
	}}
	if at := slices.IndexFunc(q.Files, func(f protocol.File) bool { return q.Live != "" && f.Name == q.Live }); at >= 0 {
		if next.text, err = q.Files[at].Read(); err != nil {
			return err
		}
	} else if q.Live != "" {
		next.text = e.live.text
	}
	if next.name == e.live.name && next.options == e.live.options && slices.Equal(next.text, e.live.text) {
		return nil
	}
	given := protocol.Live{Applies: next.name != "", Files: []protocol.File{protocol.FileOf(next.name, next.text)}, ApplyOptions: next.options}
	// A link may carry any options, and a failed Write would lose the text.
	if live.CheckOptions(given.ApplyOptions) != nil {
		given.FieldManager = ""
	}
	if given.Applies || given.ServerSide {
		if next.set, err = live.Read(given, e.settings.MaxDocumentBytes); err != nil {
			return err
		}
	}
	e.live = next
	e.forgetCheckers()
	return nil
}

func (e *Engine) needs(q protocol.Needs) (needed []protocol.Needed, _ error) {
	checker, err := e.checker(protocol.Side{})
	if err != nil {
		return nil, err
	}
	err = workspace.Each(checker, q.Files, func(checker *verdict.Checker, doc workspace.Placed, _ func() verdict.Result) (found []protocol.Needed) {
		objects, _ := manifest.Read(doc.Parse(checker.MaxDocumentBytes))
		for _, object := range objects {
			one := protocol.Needed{GVK: object.GVK, Namespace: cmp.Or(object.Meta("namespace"), q.Namespace), Name: object.Meta("name")}
			if node, _ := (fieldpath.Path{"spec", "nodeName"}).Get(object.Value); object.GVK.Kind == "Pod" {
				one.Node, _ = node.(string)
			}
			one.Enforce, _ = fieldpath.Path{"metadata", "labels"}.Map(object.Value)[protocol.EnforceLabel].(string)
			found = append(found, one)
		}
		return found
	}, func(found []protocol.Needed) { needed = append(needed, found...) })
	return needed, err
}
