package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/inspect"
	"github.com/kindscope/kindscope/scheme/internal/cluster"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

func (e *Engine) handleLive() {
	handleWithEditor(e, func(s *workspace.Snapshot, q protocol.Plan) (protocol.PlanOfEditor, error) {
		return inspect.PlanAt(e.asking, s, q.Cursor)
	})
}

// withLive is a cluster that holds the command's live objects, all of which must be readable. Older are the units that they were built from.
func (e *Engine) withLive(base *cluster.Cluster, given *protocol.Live, settings verdict.Settings) (_ *cluster.Cluster, older []*repository.Unit, _ error) {
	if given == nil {
		return base, nil, nil
	}
	if err := live.CheckOptions(given.ApplyOptions); err != nil {
		return nil, nil, err
	}
	contents, err := repositoryOf(given.Opened, given.Files).Build(e.asking, capabilities(base.Catalog))
	if err != nil {
		return nil, nil, err
	}
	set, err := workspace.ReadLive(e.asking, *given, contents, settings)
	if err != nil {
		return nil, nil, err
	}
	if err := firstError(slices.Concat(contents.Unsilenced(contents.Problems, settings.Silence), set.Problems)); err != nil {
		return nil, nil, fmt.Errorf("the live objects can't be read: %w", err)
	}
	// A folder may well hold other files, but a file that is named and gives nothing would be mistaken for an empty cluster.
	for _, ignored := range set.Ignored {
		if len(set.Objects()) == 0 && slices.ContainsFunc(contents.Loose, func(f repository.File) bool { return f.Name == ignored.File && !f.IsFound }) {
			ignored.Severity = diag.Error
			return nil, nil, fmt.Errorf("the live objects can't be read: %w", firstError([]diag.Problem{ignored}))
		}
	}
	return base.Holding(set), contents.Units, nil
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
	next := editorLive{name: q.Live, options: protocol.ApplyOptions{FieldManager: q.Manager, ForceConflicts: q.ForceConflicts}}
	if next.options.ServerSide, next.options.Subresource = protocol.ParseApplyMode(q.ApplyMode); q.Live == "" || server.IsLight {
		// The setting is stored, and out of sight while there are no live objects, so it mustn't refuse everything then.
		// The light engine leaves subresources to the one with the rules.
		next.options.Subresource = ""
	}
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
		contents := &repository.Contents{Loose: []repository.File{{File: given.Files[0]}}}
		if next.set, err = workspace.ReadLive(e.asking, given, contents, e.settings); err != nil {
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
	settings := e.settings
	settings.Depth, settings.Placeholders, settings.Silence = protocol.Identify, q.Placeholders, q.Silence
	snapshot, err := e.open(verdict.NewChecker(checker.Cluster, settings), repositoryOf(q.Opened, q.Files).WithoutTests(false))
	if err != nil {
		return nil, err
	}
	if err := firstError(snapshot.Reading(nil).Problems); err != nil {
		return nil, err
	}
	err = workspace.Stream(e.asking, snapshot, func(checker *verdict.Checker, doc workspace.Placed, _ func() verdict.Result) (found []protocol.Needed) {
		objects, _ := manifest.Read(doc.Parse(checker.MaxDocumentBytes))
		for _, object := range objects {
			one := protocol.Needed{GVK: object.GVK, Namespace: cmp.Or(object.Meta("namespace"), q.Namespace), Name: object.Meta("name")}
			if node, _ := (fieldpath.Path{"spec", "nodeName"}).Get(object.Value); object.GVK.Kind == "Pod" {
				one.Node, _ = node.(string)
			}
			one.Enforce, _ = fieldpath.Path{"metadata", "labels"}.Map(object.Value)[protocol.EnforceLabel].(string)
			// No cluster can be asked for an object whose name isn't known.
			if !slices.ContainsFunc([]string{one.APIVersion(), one.Kind, one.Namespace, one.Name}, placeholder.IsUnknown) {
				found = append(found, one)
			}
		}
		return found
	}, func(_ workspace.Placed, found []protocol.Needed) { needed = append(needed, found...) })
	return needed, err
}
