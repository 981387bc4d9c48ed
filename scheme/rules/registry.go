package rules

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// everyGroupHas are the kinds that AddToGroupVersion adds, found by calling it on an empty Scheme.
var everyGroupHas = sync.OnceValue(func() map[reflect.Type]bool {
	empty := runtime.NewScheme()
	metav1.AddToGroupVersion(empty, schema.GroupVersion{Group: "example.com", Version: "v1"})
	added := map[reflect.Type]bool{}
	for _, goType := range empty.AllKnownTypes() {
		added[goType] = true
	}
	return added
})

// hasDefaults reads a private map, since a Scheme has no method for this.
func hasDefaults(goType reflect.Type) bool {
	defaulters := reflect.ValueOf(scheme).Elem().FieldByName("defaulterFuncs")
	return defaulters.MapIndex(reflect.ValueOf(reflect.PointerTo(goType))).IsValid()
}

func registration(kind schema.GroupVersionKind, goType reflect.Type) protocol.Registration {
	role := "versioned"
	object, _ := reflect.New(goType).Interface().(runtime.Object)
	switch unversioned, _ := scheme.IsUnversioned(object); {
	case unversioned:
		role = "unversioned"
	case everyGroupHas()[goType]:
		role = "added by AddToGroupVersion"
	case kind.Version == runtime.APIVersionInternal:
		role = "internal"
	}
	return protocol.Registration{GVK: protocol.GVK(kind), GoType: goTypeName(goType), Role: role, HasDefaults: hasDefaults(goType)}
}

var registry = sync.OnceValue(func() (all protocol.Registry) {
	known := scheme.AllKnownTypes()
	rank := map[schema.GroupVersion]int{}
	groups := map[string]bool{}
	for kind := range known {
		groups[kind.Group] = true
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		group := protocol.RegistryGroup{Group: name, Versions: []string{}}
		for i, version := range scheme.PrioritizedVersionsForGroup(name) {
			// Negative, so that the internal version, which has no priority, comes last.
			group.Versions, rank[version] = append(group.Versions, version.Version), i-len(known)
		}
		all.Groups = append(all.Groups, group)
	}
	for _, kind := range slices.SortedFunc(maps.Keys(known), func(a, b schema.GroupVersionKind) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(rank[a.GroupVersion()], rank[b.GroupVersion()]), cmp.Compare(a.Kind, b.Kind))
	}) {
		all.Kinds = append(all.Kinds, registration(kind, known[kind]))
	}
	return all
})

func (rules) Registry() protocol.Registry { return registry() }

func (rules) Registered(kind protocol.GVK) (protocol.RegistrationDetail, error) {
	gvk := schema.GroupVersionKind(kind)
	goType, known := scheme.AllKnownTypes()[gvk]
	if !known {
		return protocol.RegistrationDetail{}, notRegistered(kind)
	}
	detail := protocol.RegistrationDetail{Registration: registration(gvk, goType)}
	internal := scheme.AllKnownTypes()[gvk.GroupKind().WithVersion(runtime.APIVersionInternal)]
	if internal != nil {
		detail.Internal = goTypeName(internal)
	}
	for _, other := range registry().Kinds {
		if other.GoType == detail.GoType {
			detail.SameType = append(detail.SameType, other.GVK)
		} else if other.Role == "versioned" && internal != nil &&
			scheme.AllKnownTypes()[schema.GroupVersionKind{Group: other.Group, Version: runtime.APIVersionInternal, Kind: other.Kind}] == internal {
			detail.Convertible = append(detail.Convertible, other.GVK)
		}
	}
	if _, hasMetadata := goType.FieldByName("ObjectMeta"); hasMetadata && detail.Role == "versioned" {
		detail.FieldSelectors = fieldSelectors(gvk, goType)
	}
	return detail, nil
}

// fieldSelectors tries every field near the top of the type, since a Scheme
// has a conversion function for field selectors rather than a list of them.
func fieldSelectors(kind schema.GroupVersionKind, goType reflect.Type) []string {
	labelsOfNoField := []string{"source", "spec.host", "status.successful", "name"}
	labels := slices.DeleteFunc(append(fieldLabels(goType, "", 3), labelsOfNoField...), func(label string) bool {
		_, _, err := scheme.ConvertFieldLabel(kind, label, "")
		return err != nil
	})
	slices.Sort(labels)
	return slices.Compact(labels)
}

func fieldLabels(goType reflect.Type, prefix string, depth int) (labels []string) {
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	if goType.Kind() != reflect.Struct || depth == 0 {
		return nil
	}
	for field := range goType.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			labels = append(append(labels, prefix+name), fieldLabels(field.Type, prefix+name+".", depth-1)...)
		}
	}
	return labels
}
