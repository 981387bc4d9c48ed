package packlist

import (
	"slices"
	"strings"
)

// Project is every version of one project.
type Project struct {
	About
	// Versions are newest first.
	Versions []*Pack `json:"versions"`
	// Fields has, by CRD/VERSION and then by path, the fields that aren't in the same versions as their parents.
	Fields map[string]map[string]Span `json:"fields,omitempty"`
}

// Span marks some of a project's versions. It has a character for each, in their order: Marked or Unmarked.
type Span string

// The characters of a Span.
const (
	Marked   = '+'
	Unmarked = '-'
)

// Pack returns a version, or nil.
func (p *Project) Pack(version string) *Pack {
	if at := slices.IndexFunc(p.Versions, func(pack *Pack) bool { return pack.Version == version }); at >= 0 {
		return p.Versions[at]
	}
	return nil
}

// Where marks the versions for which a condition holds.
func (p *Project) Where(holds func(*Pack) bool) Span {
	span := make([]byte, len(p.Versions))
	for i, pack := range p.Versions {
		if span[i] = Unmarked; holds(pack) {
			span[i] = Marked
		}
	}
	return Span(span)
}

// Serving marks the versions that serve a kind.
func (p *Project) Serving(group, version, kind string) Span {
	return p.Where(func(pack *Pack) bool { return pack.CRDOf(group, kind).Serves(version) })
}

// HavingField marks the versions that have a field, or else its nearest parent that only some have. It is
// empty when the field is wherever its kind is. IsOwn is set when the marks are those of the field itself.
func (p *Project) HavingField(crd, version string, path []string) (having Span, isOwn bool) {
	for end := len(path); end > 0; end-- {
		if span, listed := p.Fields[crd+"/"+version][strings.Join(path[:end], ".")]; listed {
			return span, end == len(path)
		}
	}
	return "", false
}

// Oldest is the index of the oldest marked version, or -1.
func (s Span) Oldest() int { return strings.LastIndexByte(string(s), Marked) }

// Newest is the index of the newest marked version, or -1.
func (s Span) Newest() int { return strings.IndexByte(string(s), Marked) }

// Ranges writes the marked versions, oldest first, as "v1.2.1–v1.4.1, v1.6.1".
func (p *Project) Ranges(span Span) string {
	var ranges []string
	for first := span.Oldest(); first >= 0; {
		last := strings.LastIndexByte(string(span[:first]), Unmarked) + 1
		text := p.Versions[first].Version
		if last < first {
			text += "–" + p.Versions[last].Version
		}
		ranges, first = append(ranges, text), span[:last].Oldest()
	}
	return strings.Join(ranges, ", ")
}

// Entry is the project's part of the index.
func (p *Project) Entry() *Entry {
	entry := &Entry{About: p.About, CRDs: p.Versions[0].CRDs}
	for _, pack := range p.Versions {
		entry.Versions = append(entry.Versions, pack.Stamp)
		for _, crd := range pack.CRDs {
			if entry.CRDOf(crd.Group, crd.Names.Kind) == nil {
				crd.LastIn = pack.Version
				entry.Former = append(entry.Former, crd)
			}
		}
	}
	return entry
}
