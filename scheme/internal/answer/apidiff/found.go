package apidiff

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// Found is the changes between two sides.
type Found struct {
	oldName, newName string
	changes          []change
	notes            []string
}

type change struct {
	protocol.Change
	// key is the same for the repeats of one change.
	key string
	// shared names the field as one of a shared type, if it is.
	shared string
	// inVersion leads to the change from its version in a CRD.
	inVersion fieldpath.Path
}

// record adds a change. Those that say the same of the same thing are repeats of one.
func (f *Found) record(c change, thing string) {
	c.key = fmt.Sprintln(thing, c.Message, c.Breaking)
	f.changes = append(f.changes, c)
}

// identify gives each change an ID that covers all its places, so that accepting it accepts no later one.
// Users keep IDs in .kindscope.yaml, and the message is part of the ID, so the message of a breaking change must not be reworded.
func (f *Found) identify() {
	hashes := map[string]hash.Hash{}
	for _, c := range f.changes {
		if hashes[c.key] == nil {
			hashes[c.key] = sha256.New()
		}
		fmt.Fprintln(hashes[c.key], c.describe())
	}
	for i, c := range f.changes {
		f.changes[i].ID = fmt.Sprintf("%.4x", hashes[c.key].Sum(nil))
	}
}

// Accept lets breaking changes pass, each named by its ID, or as KIND or KIND.FIELD with all that is under it.
func (f *Found) Accept(names []string) {
	for _, name := range names {
		used := false
		for i := range f.changes {
			c := &f.changes[i]
			if (c.Breaking || c.Accepted) && (c.ID == name || strings.HasPrefix(c.Kind+"."+c.Path+".", name+".")) {
				c.Breaking, c.Accepted, used = false, true, true
			}
		}
		if !used {
			f.notes = append(f.notes, "`"+name+"` is listed as accepted, but matches no breaking change.")
		}
	}
}

func rank(c protocol.Change) int {
	switch {
	case c.Breaking:
		return 0
	case c.Accepted:
		return 1
	}
	return 2
}

// Comparison lists what breaks, then what is accepted, then the rest.
func (f *Found) Comparison() protocol.Comparison {
	slices.SortStableFunc(f.changes, func(a, b change) int { return rank(a.Change) - rank(b.Change) })
	comparison := protocol.Comparison{Old: f.oldName, New: f.newName, Notes: f.notes, Changes: []protocol.Change{}, Distinct: []protocol.Distinct{}}
	known := map[string]int{}
	for i, c := range f.changes {
		if comparison.Changes = append(comparison.Changes, c.Change); c.Breaking {
			comparison.Breaking++
		}
		key := fmt.Sprint(c.ID, c.Accepted)
		if _, repeats := known[key]; !repeats {
			known[key], comparison.Distinct = len(comparison.Distinct), append(comparison.Distinct, protocol.Distinct{})
		}
		distinct := &comparison.Distinct[known[key]]
		distinct.Changes = append(distinct.Changes, i)
	}
	for i, distinct := range comparison.Distinct {
		comparison.Distinct[i].Field = f.commonField(distinct.Changes)
	}
	return comparison
}

func (f *Found) commonField(repeats []int) string {
	first := f.changes[repeats[0]]
	if first.shared != "" && len(repeats) > 1 {
		return first.shared
	}
	end := first.Path
	for _, i := range repeats {
		for end != "" && !strings.HasSuffix("."+f.changes[i].Path, "."+end) {
			_, end, _ = strings.Cut(end, ".")
		}
	}
	if end != "" || first.Path == "" {
		return end
	}
	var names []string
	for _, i := range repeats {
		if path := f.changes[i].Path; !slices.Contains(names, path[strings.LastIndexByte(path, '.')+1:]) {
			names = append(names, path[strings.LastIndexByte(path, '.')+1:])
		}
	}
	return spelling.Join(names, "and")
}
