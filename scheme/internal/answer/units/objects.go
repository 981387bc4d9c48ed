package units

import (
	"context"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

const nearbyObjects = 40

// Checked returns a part by its name, and checks some more of it if need be.
func (f Folder) Checked(ctx context.Context, name string) (*workspace.Part, error) {
	part, budget := f.Part(name), checksAtOnce
	if part == nil {
		return nil, protocol.NotFoundError("the folder has no unit `" + name + "`")
	}
	if part.Findings != nil {
		return part, nil
	}
	return part, part.Check(ctx, &budget)
}

// Show lists a unit's objects, and has one of them in full.
func (f Folder) Show(ctx context.Context, q protocol.ShowUnit) (detail protocol.UnitDetail, _ error) {
	part, err := f.Checked(ctx, q.Unit)
	if err != nil {
		return detail, err
	}
	detail.UnitRow, detail.Problems = f.rowOf(part, f.pendingTest()(part)), f.failuresOf(part)
	if part.Unit != nil {
		detail.Values, detail.IsDrawn = part.Unit.ValuesFiles(), f.isDrawn(part)
	}
	if detail.Objects == 0 {
		return detail, nil
	}
	found := part.Findings.Objects
	ids := idsOf(found)
	chosen := slices.Index(ids, q.Object)
	if chosen < 0 {
		chosen = f.objectOf(found, q.File)
	}
	first := max(min(chosen/(nearbyObjects/2)*(nearbyObjects/2)-nearbyObjects/4, len(found)-nearbyObjects), 0)
	for i := first; i < min(first+nearbyObjects, len(found)); i++ {
		o := &found[i]
		detail.Nearby = append(detail.Nearby, protocol.UnitObject{
			ID: ids[i], Kind: o.Kind, Name: o.Name, Verdict: o.Verdict, Source: protocol.Place{File: o.File, Line: o.Line, Column: 1}, Cursor: o.Cursor,
		})
	}
	if detail.Chosen = detail.Nearby[chosen-first]; q.MostLines > 0 {
		detail.Lines, detail.LineCount = linesOf(found[chosen], f.Checker().MaxDocumentBytes, q.MostLines)
	}
	if q.WithText {
		detail.Text = textOf(found)
	}
	return detail, nil
}

// idsOf numbers the objects that share a kind and a name, from the second on.
func idsOf(found []workspace.Found) []string {
	ids, seen := make([]string, len(found)), map[string]int{}
	for i := range found {
		ids[i] = found[i].Kind + "/" + found[i].Name
		if seen[ids[i]]++; seen[ids[i]] > 1 {
			ids[i] += "/" + strconv.Itoa(seen[ids[i]])
		}
	}
	return ids
}

// objectOf is the index of the object that a file most likely has a part in: one that has a problem or is written there, or that it patches.
func (f Folder) objectOf(found []workspace.Found, file string) int {
	// What can't be read patches nothing.
	raw, _ := fs.ReadFile(f.Files, file)
	text, _ := document.Decode(raw)
	var patch any
	for doc := range document.Split(text) {
		if patch = doc.Parse(f.Checker().MaxDocumentBytes).Value; patch != nil {
			break
		}
	}
	kind, name := fieldpath.Text(patch, "kind"), fieldpath.Text(patch, "metadata", "name")
	for _, fits := range []func(workspace.Found) bool{
		func(o workspace.Found) bool { return len(o.Problems) > 0 && o.Problems[0].File == file },
		func(o workspace.Found) bool { return o.File == file },
		func(o workspace.Found) bool { return o.Kind == kind && o.Name == name },
		func(o workspace.Found) bool { return o.Kind == kind && strings.Contains(o.Name, name) },
		func(o workspace.Found) bool { return o.Verdict == protocol.Rejected },
	} {
		if at := slices.IndexFunc(found, fits); at >= 0 {
			return at
		}
	}
	return 0
}
