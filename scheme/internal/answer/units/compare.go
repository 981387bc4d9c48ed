package units

import (
	"context"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/rewrite"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace"
)

// Compare says how the objects of one unit differ from another's.
func (f Folder) Compare(ctx context.Context, q protocol.CompareUnits) (comparison protocol.UnitComparison, _ error) {
	own, err := f.Checked(ctx, q.Unit)
	if err == nil {
		// Only that tells whether there are loose manifests.
		_, err = f.Checked(ctx, protocol.LooseUnit)
	}
	if err != nil {
		return comparison, err
	}
	others := slices.DeleteFunc(slices.Clone(f.Parts), func(part *workspace.Part) bool { return part == own || !isListed(part) })
	if len(others) == 0 {
		return protocol.UnitComparison{Refusal: "The folder has no other unit to compare with."}, nil
	}
	for _, part := range others {
		comparison.Choices = append(comparison.Choices, f.rowOf(part, true))
	}
	if !slices.Contains(others, f.Part(q.Other)) {
		q.Other = nearest(own, others).Name
	}
	other, err := f.Checked(ctx, q.Other)
	if err != nil {
		return comparison, err
	}
	comparison.Other = f.rowOf(other, true)
	for _, part := range []*workspace.Part{own, other} {
		if part.Findings == nil || part.Unit != nil && part.Unit.Failed {
			comparison.Refusal = "`" + f.rowOf(part, true).Label + "` isn't built, so its objects aren't known."
			return comparison, nil
		}
	}
	f.compare(&comparison, own.Findings.Objects, other.Findings.Objects)
	return comparison, nil
}

// source is what two overlays' objects share when they come from one base, whatever names they are given.
type source struct {
	kind, file string
	line       int
}

func sourceOf(o *workspace.Found) source { return source{o.Kind, o.File, o.Line} }

// nearest is the part that uses most of the files that a part's first objects are written in.
func nearest(own *workspace.Part, others []*workspace.Part) *workspace.Part {
	files := map[string]bool{}
	for i := 0; own.Findings != nil && i < min(len(own.Findings.Objects), nearbyObjects); i++ {
		files[own.Findings.Objects[i].File] = true
	}
	best, most := others[0], 0
	for _, part := range others {
		shared := 0
		for file := range files {
			if part.Uses(file) {
				shared++
			}
		}
		if shared > most {
			best, most = part, shared
		}
	}
	return best
}

// pair gives each of the later objects the index of the corresponding earlier object, or -1.
func pair(earlier, later []workspace.Found) (counterparts []int, isPaired []bool) {
	type key struct {
		source
		namespace, name string
	}
	counterparts, isPaired = slices.Repeat([]int{-1}, len(later)), make([]bool, len(earlier))
	for _, keyOf := range []func(*workspace.Found) key{
		func(o *workspace.Found) key { return key{source: sourceOf(o), name: o.Name} },
		func(o *workspace.Found) key { return key{source{kind: o.Kind}, o.Namespace, o.Name} },
		func(o *workspace.Found) key { return key{source: sourceOf(o)} },
		func(o *workspace.Found) key { return key{source: source{kind: o.Kind}, name: o.Name} },
	} {
		free := map[key][]int{}
		for i := range earlier {
			if k := keyOf(&earlier[i]); !isPaired[i] {
				free[k] = append(free[k], i)
			}
		}
		for i := range later {
			if k := keyOf(&later[i]); counterparts[i] < 0 && len(free[k]) > 0 {
				counterparts[i], isPaired[free[k][0]], free[k] = free[k][0], true, free[k][1:]
			}
		}
	}
	return counterparts, isPaired
}

func (f Folder) compare(comparison *protocol.UnitComparison, own, other []workspace.Found) {
	valueOf := func(o workspace.Found) map[string]any {
		objects, _ := manifest.Read(o.Doc.Parse(f.Checker().MaxDocumentBytes))
		if o.Index >= len(objects) {
			return nil
		}
		return objects[o.Index].Value
	}
	add := func(o workspace.Found, change string, lines []protocol.DiffLine) {
		comparison.Objects = append(comparison.Objects, protocol.ObjectDifference{Kind: o.Kind, Name: o.Name, Change: change, Lines: lines})
	}
	counterparts, isPaired := pair(own, other)
	for i, counterpart := range counterparts {
		if counterpart < 0 {
			add(other[i], protocol.Added, nil)
			continue
		}
		lines := changedLines(rewrite.Difference(valueOf(own[counterpart]), valueOf(other[i])))
		for j, line := range lines {
			lines[j].Text, lines[j].Was = other[i].Doc.AsWritten(line.Text), own[counterpart].Doc.AsWritten(line.Was)
		}
		if len(lines) == 0 {
			comparison.Same++
		} else {
			add(own[counterpart], protocol.Changed, lines)
		}
	}
	for i, o := range own {
		if !isPaired[i] {
			add(o, protocol.Removed, nil)
		}
	}
}

// changedLines keeps the lines that differ, with those that lead to them and say whose fields they are.
func changedLines(all []protocol.DiffLine) (kept []protocol.DiffLine) {
	// within is how far the next kept line below is indented, past any list's dash.
	within := 0
	for _, line := range slices.Backward(all) {
		dash := len(line.Text) - len(strings.TrimLeft(line.Text, " "))
		key := len(line.Text) - len(strings.TrimLeft(line.Text, " -"))
		namesItem := key == within && within > 0 && strings.HasPrefix(line.Text[key:], "name: ")
		if line.Change != "" || dash < within {
			kept, within = append(kept, line), dash
		} else if namesItem {
			kept = append(kept, line)
		}
	}
	slices.Reverse(kept)
	return kept
}
