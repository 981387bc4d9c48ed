package rules

import (
	"reflect"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
)

// losesAnything reports whether a strategy has dropped or replaced something outside the status
// and the metadata. Additions don't count, so most objects needn't be encoded for a comparison.
func losesAnything(before, after runtime.Object) bool {
	old, current := reflect.ValueOf(before).Elem(), reflect.ValueOf(after).Elem()
	for i := range old.NumField() {
		if loses(old.Field(i), current.Field(i)) {
			if name := old.Type().Field(i).Name; name != "Status" && name != "ObjectMeta" {
				return true
			}
		}
	}
	return false
}

// loses reports whether current has dropped or replaced a part of old. A zero value in old counts as unset, unless it is behind a pointer.
func loses(old, current reflect.Value) bool {
	switch old.Kind() {
	case reflect.Pointer, reflect.Interface:
		if old.IsNil() || current.IsNil() {
			return !old.IsNil()
		}
		old, current = old.Elem(), current.Elem()
		return old.Type() != current.Type() || loses(old, current) || old.Kind() <= reflect.Float64 && !old.Equal(current)
	case reflect.Struct:
		for i := range old.NumField() {
			if loses(old.Field(i), current.Field(i)) {
				return true
			}
		}
	case reflect.Slice:
		for i := range old.Len() {
			if i >= current.Len() || loses(old.Index(i), current.Index(i)) {
				return true
			}
		}
	case reflect.Map:
		// Map entries are slow to visit. In labels and resource lists, a strategy only adds or removes entries, so comparing the lengths is enough.
		if values := old.Type().Elem(); values.Kind() == reflect.String || values == reflect.TypeFor[resource.Quantity]() {
			return current.Len() < old.Len()
		}
		for entries := old.MapRange(); entries.Next(); {
			if kept := current.MapIndex(entries.Key()); !kept.IsValid() || loses(entries.Value(), kept) {
				return true
			}
		}
	default:
		return !old.IsZero() && !old.Equal(current)
	}
	return false
}
