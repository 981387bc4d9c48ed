package rewrite

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/splice"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/verdict/convert"
	"github.com/kindscope/kindscope/scheme/internal/workspace/kustomization"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// FollowInOverlays adds to each conversion the changes to the patches and selectors that name its object. It turns
// a conversion into a refusal where one of them can't follow, since the overlay would then break or change its meaning.
func FollowInOverlays(checker *verdict.Checker, input *repository.Repository, results []protocol.Rewrite) {
	f := follower{checker: checker, results: map[diag.Related]*protocol.Rewrite{}, input: input}
	for i, result := range results {
		if result.Apply != nil && result.Refusal == "" && !result.Unchanged {
			f.results[input.RealPlace(result.File, result.Line)] = &results[i]
		}
	}
	if len(f.results) == 0 {
		return
	}
	input.WithLineages(func(lineages []*kustomization.Lineage) {
		// One refusal can bring another, when two objects share a patch.
		for f.followAll(lineages) {
		}
	})
}

type follower struct {
	checker *verdict.Checker
	input   *repository.Repository
	// results are the conversions that haven't been refused, by the real path and line of their objects.
	results map[diag.Related]*protocol.Rewrite
}

// need is how one object must have a patch or a selector. Edits is nil if that must stay as it is.
type need struct {
	result *protocol.Rewrite
	edits  []diag.Edit
}

// followAll reports whether it has refused a conversion, after which all must be looked at again.
func (f follower) followAll(lineages []*kustomization.Lineage) (hasRefused bool) {
	for _, result := range f.results {
		result.Patches = nil
	}
	needs := map[diag.Related]need{}
	for _, lineage := range lineages {
		result := f.results[diag.Related{File: lineage.Base.File().Real, Span: diag.Span{Line: lineage.Base.Line()}}]
		changes, err := f.changesFor(lineage, result)
		for _, change := range changes {
			at := change.node.KeyPlace().InFile()
			other, isShared := needs[at]
			if isShared && !slices.Equal(other.edits, change.edits) {
				if err = fmt.Errorf("%s:%d also applies to an object that needs it in another form", at.File, at.Line); result == nil {
					result = other.result
				}
				break
			}
			if needs[at] = (need{result, change.edits}); change.edits != nil && (!isShared || other.result != result) {
				result.Patches = append(result.Patches, protocol.PatchChange{File: at.File, Line: at.Line, Edits: change.edits})
			}
		}
		if err != nil {
			result.Refusal, result.Apply, result.Patches = "Converting it would break an overlay: "+err.Error()+". Convert them together by hand.", nil, nil
			maps.DeleteFunc(f.results, func(_ diag.Related, other *protocol.Rewrite) bool { return other == result })
			return true
		}
	}
	return false
}

type change struct {
	node  sourcefile.Node
	edits []diag.Edit
}

// changesFor lists every patch and selector of an object. Result is nil for one that isn't converted.
func (f follower) changesFor(lineage *kustomization.Lineage, result *protocol.Rewrite) (changes []change, _ error) {
	var target protocol.GVK
	if result != nil {
		target = kustomization.KindOf(manifest.Decode(result.Object))
	}
	add := func(node sourcefile.Node, wanted func() (any, error)) error {
		next := change{node: node}
		if result != nil {
			value, err := wanted()
			if err == nil {
				next.edits, err = f.editsOf(node, fieldpath.Path{}.Map(value))
			}
			if at := node.KeyPlace().InFile(); err != nil {
				return fmt.Errorf("%s:%d %w", at.File, at.Line, err)
			}
		}
		changes = append(changes, next)
		return nil
	}
	versions := lineage.Versions(nil)
	for i := 1; i < len(versions); i++ {
		if err := add(versions[i].Patch.Node, func() (any, error) { return f.convertPatch(versions[i-1].Value, versions[i], target) }); err != nil {
			return nil, err
		}
	}
	for _, selector := range lineage.Selectors() {
		if err := add(selector.Node, func() (any, error) { return f.convertSelector(selector, lineage.Base.Value, target) }); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

var errOtherFields = errors.New("uses fields that the new version has in another form")

func (f follower) converted(value any, target protocol.GVK) (map[string]any, error) {
	object := &manifest.Object{GVK: kustomization.KindOf(value), Value: manifest.Decode(manifest.Encode(value))}
	result, err := f.checker.Convert(object, f.checker.Catalog.Kind(target))
	switch {
	case errors.Is(err, convert.ErrNoConversion):
		return verdict.Relabeled(object, target), nil
	case err != nil || len(result.Unknown) > 0:
		return nil, errors.New("gives an object that can't be converted")
	}
	return result.Value, nil
}

// convertPatch returns a patch that does to the converted object what this one does to the old.
func (f follower) convertPatch(before any, version kustomization.Version, target protocol.GVK) (any, error) {
	base, err := f.converted(before, target)
	if err != nil {
		return nil, err
	}
	wanted, err := f.converted(version.Value, target)
	if err != nil {
		return nil, err
	}
	patch := version.Patch
	value := manifest.Decode(manifest.Encode(patch.Value))
	if _, hasVersion := value["apiVersion"]; hasVersion {
		value["apiVersion"] = target.APIVersion()
	}
	patch.Value = value
	isEquivalent := func() bool {
		patched, _ := patch.Apply(base)
		return reflect.DeepEqual(patched, wanted)
	}
	if isEquivalent() {
		return value, nil
	}
	// A merge patch can take the converted form of each field of the spec that it changes.
	if spec := (fieldpath.Path{"spec"}).Map(value); spec != nil && !patch.IsOperation {
		was, is := fieldpath.Path{"spec"}.Map(base), fieldpath.Path{"spec"}.Map(wanted)
		clear(spec)
		for _, key := range slices.Concat(slices.Collect(maps.Keys(was)), slices.Collect(maps.Keys(is))) {
			if !reflect.DeepEqual(was[key], is[key]) {
				spec[key] = is[key]
			}
		}
		if isEquivalent() {
			return value, nil
		}
	}
	return nil, errOtherFields
}

func (f follower) convertSelector(selector kustomization.Selector, object any, target protocol.GVK) (any, error) {
	converted, err := f.converted(object, target)
	if err != nil {
		return nil, err
	}
	for _, written := range selector.FieldPaths {
		// Conversions move whole fields of the spec, so the first two steps of the path are enough to decide.
		var path fieldpath.Path
		for _, step := range strings.SplitN(written, ".", 3)[:min(strings.Count(written, ".")+1, 2)] {
			path = append(path, step)
		}
		before, _ := path.Get(object)
		if after, _ := path.Get(converted); !reflect.DeepEqual(before, after) {
			return nil, errOtherFields
		}
	}
	value := maps.Clone(fieldpath.Path{}.Map(selector.Value))
	for field, wanted := range map[string]string{"group": target.Group, "version": target.Version, "apiVersion": target.APIVersion()} {
		if !selector.Matches(field, wanted) {
			value[field] = wanted
		}
	}
	return value, nil
}

// editsOf changes only the text that must change. They are nil when a node has the value already.
func (f follower) editsOf(node sourcefile.Node, wanted map[string]any) ([]diag.Edit, error) {
	if reflect.DeepEqual(node.Value, wanted) {
		return nil, nil
	}
	if f.input.IsExcluded(node.File()) {
		return nil, errors.New("names its old version, and is excluded")
	}
	parsed, path := node.Written()
	spliced := splice.Object(&manifest.Object{Document: parsed, Base: path, Value: fieldpath.Path{}.Map(node.Value)}, wanted)
	fix := node.Place().FixInFile(diag.Fix{Edits: spliced.Edits})
	if fix == nil || len(fix.Edits) == 0 || len(spliced.LostComments) > 0 {
		return nil, errors.New("names its old version in a text that can't be edited safely")
	}
	return fix.Edits, nil
}
