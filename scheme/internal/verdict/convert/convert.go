// Package convert converts an object to another version of its kind. The result
// has the same meaning, and differs from the original as little as possible.
package convert

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// Scheme is the part of the server's rules that converts.
type Scheme interface {
	Default(body []byte) ([]byte, error)
	Convert(body []byte, to protocol.GVK) ([]byte, error)
	Registered(kind protocol.GVK) (protocol.RegistrationDetail, error)
}

// Target is the version to convert to.
type Target struct {
	protocol.GVK
	// Schema may be nil.
	Schema *openapi.Schema
}

// Result is an object in its new version. It hasn't been validated.
type Result struct {
	Value map[string]any
	// Unknown are the fields that the old version never had, and Lost are those that have no equivalent in the new version. Value has neither.
	Unknown, Lost []fieldpath.Path
	// Notes say what was done. Guesses describe the values that the new version requires, and that had to be chosen.
	Notes, Guesses []string
}

// ErrNoConversion is returned if no conversion between two versions is known.
var ErrNoConversion = errors.New("there is no conversion")

// Object converts a built-in object.
func Object(scheme Scheme, written map[string]any, from protocol.GVK, to Target) (Result, error) {
	r := Result{Value: runtime.DeepCopyJSON(written)}
	if upgrade, known := upgrades[from.String()]; known {
		from.Version = upgrade.version
		r.Value["apiVersion"] = from.APIVersion()
		upgrade.change(&r)
	}
	via := to.GVK
	if target, known := upgrades[via.String()]; known && target.same {
		via.Version = target.version
	}
	if from != via {
		if registered, err := scheme.Registered(from); err != nil || !slices.Contains(registered.Convertible, via) {
			return r, ErrNoConversion
		}
		if err := r.byScheme(scheme, from, Target{via, to.Schema}); err != nil {
			return r, err
		}
	}
	r.Value["apiVersion"] = to.APIVersion()
	return r, nil
}

// upgrade is a conversion that the Scheme no longer has, or whose result a server would refuse.
type upgrade struct {
	version string
	change  func(*Result)
	// same is set when the two versions differ in name only.
	same bool
}

func sameAs(version string) upgrade { return upgrade{version, func(*Result) {}, true} }

var upgrades = map[string]upgrade{
	"apiextensions.k8s.io/v1beta1 CustomResourceDefinition":            {version: "v1", change: (*Result).upgradeCRD},
	"autoscaling/v2beta1 HorizontalPodAutoscaler":                      {version: "v2", change: (*Result).upgradeAutoscaler},
	"autoscaling/v2beta2 HorizontalPodAutoscaler":                      sameAs("v2"),
	"batch/v2alpha1 CronJob":                                           sameAs("v1beta1"),
	"flowcontrol.apiserver.k8s.io/v1alpha1 FlowSchema":                 sameAs("v1beta1"),
	"flowcontrol.apiserver.k8s.io/v1alpha1 PriorityLevelConfiguration": sameAs("v1beta1"),
}

func (r *Result) byScheme(scheme Scheme, from protocol.GVK, to Target) error {
	written, body := r.Value, manifest.Encode(r.Value)
	defaulted, err := scheme.Default(body)
	if err != nil {
		return err
	}
	there, err := scheme.Convert(body, to.GVK)
	if err != nil {
		return err
	}
	back, err := scheme.Convert(there, from)
	if err != nil {
		return err
	}
	decoded := manifest.Decode(defaulted)
	isEmpty := func(path fieldpath.Path) bool { return fieldpath.IsEmpty(at(written, path...)) }
	r.Value = manifest.Decode(there)
	r.Unknown = slices.DeleteFunc(fieldpath.Missing(written, decoded), isEmpty)
	r.Lost = append(r.Lost, slices.DeleteFunc(lostOnTheWay(decoded, manifest.Decode(back)), isEmpty)...)
	r.restoreSpelling(written, decoded, to.Schema)
	r.adjust(written, to.GVK)
	dropDefaults(scheme, r.Value, written)
	r.noteDefaults(written, decoded, to.GVK)
	if len(mapAt(r.Value, "metadata", "annotations")) > len(mapAt(written, "metadata", "annotations")) {
		r.Notes = append(r.Notes, "`"+to.APIVersion()+"` has no fields for some of these settings, so Kubernetes keeps them in annotations instead.")
	}
	return nil
}

// lostOnTheWay lists the fields that a round trip drops. An item that only moves within its list isn't lost.
func lostOnTheWay(sent, back map[string]any) []fieldpath.Path {
	return slices.DeleteFunc(fieldpath.Missing(sent, back), func(path fieldpath.Path) bool {
		for ; len(path) > 0; path = path.Parent() {
			items, _ := at(back, path.Parent()...).([]any)
			if slices.ContainsFunc(items, func(item any) bool { return reflect.DeepEqual(item, at(sent, path...)) }) {
				return true
			}
		}
		return false
	})
}

// restoreSpelling undoes the changes that come only from decoding, which writes `0.5` as `500m`, and leaves out `false` and `{}`.
func (r *Result) restoreSpelling(written, decoded map[string]any, schema *openapi.Schema) {
	fieldpath.Walk(written, func(path fieldpath.Path, value any) bool {
		old, current := at(decoded, path...), at(r.Value, path...)
		if isCollection(old) && isCollection(current) {
			return true
		}
		if reflect.DeepEqual(old, current) && (old != nil || fieldpath.IsEmpty(value) && schema.At(path) != nil) {
			path.Set(r.Value, value)
		}
		return false
	})
}

// dropDefaults removes each field that the user didn't write and that has the target version's default value.
func dropDefaults(scheme Scheme, value, written map[string]any) {
	// If removing a field makes decoding fail, the result differs from whole, so the field is kept.
	defaulted := func() []byte { encoded, _ := scheme.Default(manifest.Encode(value)); return encoded }
	whole := defaulted()
	fieldpath.Walk(value, func(path fieldpath.Path, child any) bool {
		fields, _ := child.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if _, theirs := path.Child(name).Get(written); theirs {
				continue
			}
			kept := fields[name]
			delete(fields, name)
			if !bytes.Equal(defaulted(), whole) {
				fields[name] = kept
			}
		}
		return true
	})
}

// noteDefaults names the old version's defaults that now have to be written.
func (r *Result) noteDefaults(written, decoded map[string]any, to protocol.GVK) {
	var names []string
	for _, path := range fieldpath.Missing(r.Value, written) {
		if contains(at(decoded, path...), at(r.Value, path...)) && !slices.Contains(names, path.Fields()) {
			names = append(names, path.Fields())
		}
	}
	if len(names) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("The old version's defaults for %s are now set explicitly, because `%s` has different defaults or none.", spelling.Names(names, "and"), to.APIVersion()))
	}
}

// contains reports whether whole has every field of part, with the same value.
func contains(whole, part any) bool {
	fields, isMap := part.(map[string]any)
	for name, value := range fields {
		if !contains(at(whole, name), value) {
			return false
		}
	}
	return isMap && whole != nil || reflect.DeepEqual(whole, part)
}

// KeepUnknown restores the fields that the old version never had, wherever
// their parent map still exists. It reports whether it restored all of them.
func (r *Result) KeepUnknown(written map[string]any) (all bool) {
	all = true
	for _, path := range r.Unknown {
		path.Set(r.Value, at(written, path...))
		all = all && at(r.Value, path...) != nil
	}
	return all
}

func isCollection(value any) bool {
	_, isMap := value.(map[string]any)
	_, isList := value.([]any)
	return isMap || isList
}

func at(root any, steps ...any) any {
	value, _ := fieldpath.Path(steps).Get(root)
	return value
}

func mapAt(root any, steps ...any) map[string]any { return fieldpath.Path(steps).Map(root) }

// mapsAt lists the maps among a list's items.
func mapsAt(root any, steps ...any) (all []map[string]any) {
	items, _ := at(root, steps...).([]any)
	for _, item := range items {
		if fields, isMap := item.(map[string]any); isMap {
			all = append(all, fields)
		}
	}
	return all
}

// move transfers a field, if it exists, to a path below another map.
func move(from map[string]any, name string, into map[string]any, steps ...string) {
	value, found := from[name]
	if !found {
		return
	}
	delete(from, name)
	for _, step := range steps[:len(steps)-1] {
		if mapAt(into, step) == nil {
			into[step] = map[string]any{}
		}
		into = mapAt(into, step)
	}
	into[steps[len(steps)-1]] = value
}
