package crdrule

import (
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/common"
)

// place is a value of an object.
type place struct {
	path  *field.Path
	value any
	// paired has the old value too. If there is no old value, nearest is the closest ancestor that has one, which ratcheting uses.
	paired, nearest *common.CorrelatedObject
}

func (p place) old() any {
	if p.paired == nil {
		return nil
	}
	return p.paired.OldValue
}

func (p place) field() string {
	if p.path == nil {
		return ""
	}
	return p.path.String()
}

// placesIn lists where an object has the node's field. Old is nil on a create.
func (n *node) placesIn(object, old map[string]any) (places []place) {
	if object == nil {
		return nil
	}
	if n.parent == nil {
		top := place{value: object}
		if old != nil {
			top.paired = common.NewCorrelatedObject(object, old, &model.Structural{Structural: n.schema})
			top.nearest = top.paired
		}
		return []place{top}
	}
	for _, above := range n.parent.placesIn(object, old) {
		add := func(path *field.Path, value any, paired *common.CorrelatedObject) {
			nearest := paired
			if nearest == nil {
				nearest = above.nearest
			}
			if value != nil {
				places = append(places, place{path, value, paired, nearest})
			}
		}
		fields, _ := above.value.(map[string]any)
		switch n.keyword {
		case "properties":
			add(above.path.Child(n.name), fields[n.name], above.paired.Key(n.name))
		case "additionalProperties":
			for _, key := range slices.Sorted(maps.Keys(fields)) {
				add(above.path.Key(key), fields[key], above.paired.Key(key))
			}
		default:
			items, _ := above.value.([]any)
			for i, item := range items {
				add(above.path.Index(i), item, above.paired.Index(i))
			}
		}
	}
	return places
}
