// Package baseline separates the problems that a change has introduced from those that an earlier revision had already.
package baseline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// holder is the object that has a problem, or just the file for one that belongs to no object.
type holder struct {
	file, build                  string
	group, kind, namespace, name string
}

// fault is what is wrong, without where.
type fault struct {
	code     diag.Code
	severity diag.Severity
	text     string
}

type finding struct {
	holder
	fault
	// path has its indexes, and excerpt is the marked line.
	path, excerpt string
	isMatched     bool
}

// position matches what changes in a message when lines or items move: the index of an item, and the number of a line.
const position = `\[\d+\]|(?:\b(?:lines?|column) |(?:\.ya?ml|\.json|\.tpl|FILE):)\d+(?::\d+)?`

func findingOf(of holder, p diag.Problem, positions *regexp.Regexp) *finding {
	text := p.Text()
	if p.File != "" {
		text = strings.ReplaceAll(text, p.File, "FILE")
	}
	text, excerpt := positions.ReplaceAllString(text, ""), strings.TrimSpace(p.Excerpt)
	// A message such as that of a syntax error doesn't say what it is about.
	if of.kind == "" {
		text += "\n" + excerpt
	}
	return &finding{holder: of, fault: fault{p.Code, p.Severity, text}, path: p.Path, excerpt: excerpt}
}

// eachList visits each list of problems in some results. Holder gives that of one of its problems.
func eachList(results []protocol.Result, visit func(problems *[]diag.Problem, holderOf func(diag.Problem) holder)) {
	for i := range results {
		visit(&results[i].Problems, func(p diag.Problem) holder { return holder{file: p.File} })
		for j := range results[i].Objects {
			object := &results[i].Objects[j]
			visit(&object.Problems, func(diag.Problem) holder { return holderOf(object) })
		}
	}
}

func holderOf(o *protocol.Object) holder {
	// A unit's title gains its cluster when the repository gains a second one.
	unit, _, _ := strings.Cut(o.Unit, " (")
	return holder{o.File, cmp.Or(o.BuiltWith, o.BuiltBy) + " " + unit, o.Group, o.Kind, o.Namespace, o.Name}
}

func findingsIn(results []protocol.Result) (all []*finding) {
	positions := regexp.MustCompile(position)
	eachList(results, func(problems *[]diag.Problem, holderOf func(diag.Problem) holder) {
		for _, p := range *problems {
			all = append(all, findingOf(holderOf(p), p, positions))
		}
	})
	return all
}

// RemoveOld takes the older results' problems out of the newer ones, and counts them. Each older problem cancels only one
// newer problem. It may have moved within its object, and the object may have another file or another name if it has left
// the old one.
func RemoveOld(older, newer []protocol.Result) (count int) {
	was, is := findingsIn(older), findingsIn(newer)
	match(was, is, func(f finding) finding { return f })
	match(was, is, func(f finding) finding { return finding{holder: f.holder, fault: f.fault} })

	remains := map[holder]bool{}
	for _, result := range newer {
		for i, object := range result.Objects {
			remains[holderOf(&result.Objects[i])], remains[holder{file: object.File}] = true, true
		}
	}
	for _, f := range is {
		remains[f.holder] = true
	}
	was = slices.DeleteFunc(was, func(f *finding) bool { return remains[f.holder] })
	match(was, is, func(f finding) finding {
		f.file, f.build = "", ""
		return finding{holder: f.holder, fault: f.fault}
	})
	match(was, is, func(f finding) finding {
		f.namespace, f.name = "", ""
		return finding{holder: f.holder, fault: f.fault}
	})

	eachList(newer, func(problems *[]diag.Problem, _ func(diag.Problem) holder) {
		kept := (*problems)[:0:0]
		for _, p := range *problems {
			if is[0].isMatched {
				count++
			} else {
				kept = append(kept, p)
			}
			is = is[1:]
		}
		*problems = kept
	})
	return count
}

// match pairs, in their order, the findings that are still unmatched and have the same key.
func match(was, is []*finding, keyOf func(finding) finding) {
	free := map[finding][]*finding{}
	for _, old := range was {
		if !old.isMatched {
			free[keyOf(*old)] = append(free[keyOf(*old)], old)
		}
	}
	for _, f := range is {
		if key := keyOf(*f); !f.isMatched && len(free[key]) > 0 {
			f.isMatched, free[key][0].isMatched, free[key] = true, true, free[key][1:]
		}
	}
}
