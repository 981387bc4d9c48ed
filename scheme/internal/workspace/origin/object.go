package origin

import (
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/listitem"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/workspace/kustomization"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// Check gives the problems of an object that has had only some of its patches. It may be nil.
type Check func(object map[string]any) []diag.Problem

// object locates the fields of one object of an overlay.
type object struct {
	*Overlay
	check    Check
	built    func() *document.Parsed
	lineage  func() *kustomization.Lineage
	versions func() []kustomization.Version
	// problems has those of each version that was checked.
	problems map[int][]diag.Problem
	// searched has the versions at which firstWithProblem has started a search.
	searched []int
}

// Object returns the locator of a built object, which is a document of its own.
func (o *Overlay) Object(id Identity, doc document.Document, check Check) Locator {
	one := &object{Overlay: o, check: check, problems: map[int][]diag.Problem{}}
	one.built = sync.OnceValue(func() *document.Parsed { return doc.Parse(o.files.MaxBytes) })
	one.lineage = sync.OnceValue(func() *kustomization.Lineage { return o.lineageOf(id, func() any { return one.built().Value }) })
	one.versions = sync.OnceValue(func() []kustomization.Version { return one.lineage().Versions(one.built().Value) })
	return Locator{o.files, one}
}

func (o *object) start(int) (string, int) {
	if o.lineage() == nil {
		at := o.top.Start().InFile()
		return at.File, at.Line
	}
	base := o.lineage().Base
	if template := o.templates[base.File()]; template != nil {
		return template.start(base.Line())
	}
	return base.File().Name, base.Line()
}

// mark is the key or the value that a problem is about.
type mark struct {
	path  fieldpath.Path
	onKey bool
	value any
}

// isOnValue reports whether the problem is about a scalar, and not about a field's name or a whole map or list.
func (m mark) isOnValue() bool { return !m.onKey && isScalar(m.value) }

// is reports whether a scalar equals the marked value. Kustomize trims an inline patch, which removes the final newline of its last string.
func (m mark) is(value any) bool {
	text, isText := value.(string)
	return isScalar(value) && value == m.value || isText && strings.TrimSuffix(text, "\n") == m.value
}

// markOf returns the mark of a problem whose span is relative to a built text.
func markOf(built *document.Parsed, problem diag.Problem) mark {
	if problem.Path == "" && problem.Span == built.KeySpan(nil) {
		return mark{onKey: true}
	}
	path, onKey := built.PathOf(problem.Span)
	return markAt(built, path, onKey)
}

// markAt follows a path as far as it exists in a built text. A variable may replace a whole list or map.
func markAt(built *document.Parsed, path fieldpath.Path, onKey bool) mark {
	for {
		if value, found := path.Get(built.Value); found || len(path) == 0 {
			return mark{path, onKey, value}
		}
		path, onKey = path.Parent(), false
	}
}

func (o *object) move(problem *diag.Problem) (isSilenced bool) {
	if o.lineage() == nil {
		return o.top.Start().Move(problem)
	}
	m := markOf(o.built(), *problem)
	if text, _ := m.value.(string); strings.Contains(text, "${") && strings.HasPrefix(problem.Message, "must be a string") {
		problem.Message += ". Kustomize drops the quotes around a variable, so they must be part of its value"
	}
	at, same := o.find(m, *problem)
	isSilenced = at.Move(problem, fixesAt(same, m, *problem)...)
	if template := o.templates[at.File()]; template != nil {
		isSilenced = template.move(problem) || isSilenced
	}
	o.builder.relate(problem)
	return isSilenced
}

func (o *object) locate(path fieldpath.Path, onKey bool) (at sourcefile.Place, same sourcefile.Node) {
	if o.lineage() == nil {
		return o.top.Start(), same
	}
	at, same = o.find(markAt(o.built(), path, onKey), diag.Problem{})
	if template := o.templates[at.File()]; template != nil {
		return template.locate(template.built().PathOf(at.InFile().Span))
	}
	return at, same
}

func (o *object) isWritten(problem diag.Problem) bool {
	if o.lineage() == nil {
		return false
	}
	at, _ := o.find(markOf(o.built(), problem), diag.Problem{})
	problem.Span = at.InFile().Span
	template := o.templates[at.File()]
	return template == nil || template.isWritten(problem)
}

// find returns the place that caused a problem. Same exists if that place has exactly the key or value that the problem marks.
func (o *object) find(m mark, problem diag.Problem) (at sourcefile.Place, same sourcefile.Node) {
	lineage, versions, built := o.lineage(), o.versions(), o.built().Value
	if len(m.path) == 0 {
		return lineage.Base.KeyPlace(), same
	}
	hasField := func(i int) bool {
		_, whole := listitem.Follow(m.path, built, versions[i].Value)
		return whole
	}
	hasValue := func(i int) bool {
		path, whole := listitem.Follow(m.path, built, versions[i].Value)
		value, _ := path.Get(versions[i].Value)
		return whole && (!m.isOnValue() || m.is(value))
	}
	since := trueSince(len(versions), hasValue)
	if since == len(versions) {
		if at, found := inSettings(lineage, m); found {
			return at, same
		}
		since = trueSince(len(versions), hasField) % len(versions)
	} else if m.isOnValue() {
		since = max(since, o.lastToState(m, since))
	}
	if since = o.firstWithProblem(since, problem); since > 0 {
		return inPatch(versions[since], m, built)
	}
	if lineage.IsGenerated() {
		return lineage.Base.KeyPlace(), same
	}
	path, whole := listitem.Follow(m.path, built, lineage.Base.Value)
	if !whole {
		return lineage.Base.Get(path...).KeyPlace(), same
	}
	return exactly(lineage.Base.Get(path...), m)
}

func exactly(node sourcefile.Node, m mark) (_ sourcefile.Place, same sourcefile.Node) {
	if m.onKey {
		return node.KeyPlace(), node
	} else if m.isOnValue() && m.is(node.Value) {
		return node.Place(), node
	}
	return node.Place(), same
}

// trueSince returns the first version from which a condition stays true, or the number of versions if it is false for the last.
func trueSince(versions int, holds func(version int) bool) int {
	since := versions
	for since > 0 && holds(since-1) {
		since--
	}
	return since
}

// lastToState finds the last patch that sets the same value again, since editing an earlier one
// would have no effect. A value that only identifies the patch's object or item doesn't count.
func (o *object) lastToState(m mark, since int) int {
	versions := o.versions()
	siblings, _ := m.path.Parent().Parent().Get(o.built().Value)
	items, _ := siblings.([]any)
	isIdentity := len(m.path) == 1 || m.path.String() == "metadata.name" || m.path.String() == "metadata.namespace" || items != nil && listitem.Key(items) == m.path.Key()
	for i := len(versions) - 1; i > since && !isIdentity; i-- {
		if _, same := inPatch(versions[i], m, o.built().Value); same.Exists() {
			return i
		}
	}
	return since
}

// firstWithProblem finds the patch that causes a problem at a line that it doesn't change itself. Written is the version that wrote that line.
func (o *object) firstWithProblem(written int, problem diag.Problem) int {
	// Each search checks the object again, so limit their number. Past the limit, blame the patch that wrote the line.
	const mostSearches = 8
	last := len(o.versions()) - 1
	if written == last || problem.Code == "" || o.check == nil {
		return written
	}
	if written > 0 && !slices.Contains(o.searched, written) {
		if len(o.searched) == mostSearches {
			return written
		}
		o.searched = append(o.searched, written)
	}
	if !o.hasProblem(last, problem) || o.hasProblem(written, problem) {
		return written
	}
	return written + sort.Search(last-written, func(i int) bool { return o.hasProblem(written+i, problem) })
}

var index = spelling.Pattern(`\[\d+\]`)

func (o *object) hasProblem(version int, problem diag.Problem) bool {
	if _, isChecked := o.problems[version]; !isChecked {
		o.problems[version] = o.check(fieldpath.Path{}.Map(o.versions()[version].Value))
	}
	// A patch may move the items of a list.
	path := index().ReplaceAllString(problem.Path, "")
	return slices.ContainsFunc(o.problems[version], func(p diag.Problem) bool {
		return p.Code == problem.Code && index().ReplaceAllString(p.Path, "") == path
	})
}

// fixesAt keeps the fixes that change only the marked key or value, and adapts them to the source's quoting.
func fixesAt(source sourcefile.Node, m mark, built diag.Problem) (fixes []diag.Fix) {
	for _, fix := range built.Fixes {
		text, isOfMark := replacesMark(fix, built.Span)
		var value any
		if !source.Exists() || !isOfMark && fix.Title != diag.QuoteTitle || yaml.Unmarshal([]byte(text), &value) != nil {
			continue
		}
		parsed, path := source.Written()
		var moved *diag.Fix
		switch word, isString := value.(string); {
		case fix.Title == diag.QuoteTitle && !m.onKey:
			moved = parsed.ReplaceSource(path, "", strconv.Quote(parsed.Source(path)))
		case !isOfMark:
		case m.onKey:
			moved = parsed.RenameKey(path, word)
		case isString:
			moved = parsed.ReplaceString(path, word)
		default:
			moved = parsed.ReplaceSource(path, "", text)
		}
		if moved != nil {
			fixes = append(fixes, diag.Fix{Title: fix.Title, Safe: fix.Safe, Edits: moved.Edits})
		}
	}
	return fixes
}
