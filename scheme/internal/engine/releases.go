package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/catalog"
	"github.com/kindscope/kindscope/scheme/internal/compare"
	"github.com/kindscope/kindscope/scheme/internal/naming"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

func (e *Engine) handleReleases() {
	handle(e, func(q protocol.History) (protocol.Timeline, error) { return e.library.Timeline(q.GVK) })
	handle(e, e.compare)
	handle(e, e.breaks)
	handle(e, e.strip)
}

func (e *Engine) compare(q protocol.Compare) (protocol.Comparison, error) {
	if (q.Old.Kind == "") != (q.New.Kind == "") {
		return protocol.Comparison{}, errors.New("a kind can only be compared with another kind")
	}
	before, from, err := e.sideOf(q.Old)
	if err != nil {
		return protocol.Comparison{}, err
	}
	after, to, err := e.sideOf(q.New)
	switch {
	case err != nil:
		return protocol.Comparison{}, err
	case from != nil:
		return compare.Kinds(before, after, from, to), nil
	}
	return compare.Catalogs(before, after), nil
}

// sideOf finds a side's catalog and kind. A version that is gone is taken from the last release that had it.
func (e *Engine) sideOf(side protocol.Side) (*catalog.Catalog, *catalog.Entry, error) {
	c, err := e.catalog(side)
	if err != nil || side.Kind == "" {
		return c, nil, err
	}
	if entry := findKind(c, side.Kind); entry != nil {
		return c, entry, nil
	}
	// The names were read to build the catalog.
	releases, _ := e.library.Names()
	for _, name := range slices.Backward(releases) {
		if side.Release != "" || side.Source != "" {
			break
		}
		older, err := e.build(name, nil)
		if err != nil {
			return nil, nil, err
		}
		if entry := findKind(older, side.Kind); entry != nil {
			return older, entry, nil
		}
	}
	return nil, nil, protocol.NotFoundError(fmt.Sprintf("`%s` isn't a kind of %s", side.Kind, c.Name()))
}

func findKind(c *catalog.Catalog, name string) *catalog.Entry {
	if gvk, isLink := protocol.ParseLink(name); isLink {
		return c.Kind(gvk)
	}
	// A name that doesn't resolve has the zero GVK, which no catalog has.
	resource, _ := naming.LookupKind(c, name)
	return c.Kind(resource.GVK)
}

// errorsOn lists the errors of the editor's text on one side, and counts its objects.
func (e *Engine) errorsOn(side protocol.Side) (problems []protocol.Problem, objects int, err error) {
	sitting, err := e.sitting(side)
	if err != nil {
		return nil, 0, err
	}
	sitting.Each(func(doc workspace.Placed, result *verdict.Result) {
		objects += len(result.Objects)
		problems = append(problems, result.InFile(doc.File, doc.Document).AllProblems()...)
	})
	return slices.DeleteFunc(problems, func(p protocol.Problem) bool { return p.Severity != protocol.Error }), objects, nil
}

func (e *Engine) breaks(q protocol.Breaks) (protocol.Breakage, error) {
	const most = 500
	before, _, err := e.errorsOn(q.Old)
	if err != nil {
		return protocol.Breakage{}, err
	}
	after, objects, err := e.errorsOn(q.New)
	type spot struct {
		file, path string
		protocol.Span
	}
	known := map[spot]bool{}
	for _, p := range before {
		known[spot{p.File, p.Path, p.Span}] = true
	}
	after = slices.DeleteFunc(after, func(p protocol.Problem) bool { return known[spot{p.File, p.Path, p.Span}] })
	return protocol.Breakage{Objects: objects, Problems: after[:min(len(after), most)]}, err
}

func (e *Engine) strip(q protocol.Strip) (cell protocol.StripCell, err error) {
	sitting, err := e.sitting(protocol.Side{Release: q.Release})
	if err != nil {
		return cell, err
	}
	var refusal, deprecation string
	sitting.Each(func(doc workspace.Placed, result *verdict.Result) {
		if protocol.HasError(result.Problems) {
			cell.Rejected++
		}
		for _, object := range result.Objects {
			if object.Verdict == protocol.Rejected {
				cell.Rejected++
			} else if object.Verdict == protocol.Unchecked {
				cell.Unchecked++
			} else if entry := sitting.Judge.Catalog.Kind(object.GVK()); entry != nil && entry.Deprecation != "" {
				cell.Deprecated, deprecation = cell.Deprecated+1, entry.Deprecation
			}
		}
		if cell.Rejected == 0 || refusal != "" {
			return
		}
		problems := result.InFile(doc.File, doc.Document).AllProblems()
		first := problems[slices.IndexFunc(problems, func(p protocol.Problem) bool { return p.Severity == protocol.Error })]
		refusal = fmt.Sprintf("%s:%d: %s", first.File, first.Line, first.Text())
	})
	if cell.First = refusal; refusal == "" {
		cell.First = deprecation
	}
	return cell, nil
}
