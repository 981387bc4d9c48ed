package recordings

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
)

// unknowable are the keys whose values a cluster allocates, or takes from its clock or its user.
var unknowable = []string{
	"uid", "creationTimestamp", "managedFields", "resourceVersion", "clusterIP", "clusterIPs", "nodePort", "healthCheckNodePort",
	"controller-uid", "batch.kubernetes.io/controller-uid", "lastPhaseTransitionTime", "timeAdded", "extra", "lastTransitionTime",
}

var uuid = regexp.MustCompile(`^[0-9a-f-]{36}$`)

// StoredDifference lists the scalars that only one of two stored objects has.
func StoredDifference(ours, theirs json.RawMessage) (difference []string) {
	a, b := leaves(ours), leaves(theirs)
	for _, leaf := range a {
		if !slices.Contains(b, leaf) {
			difference = append(difference, "ours "+leaf)
		}
	}
	for _, leaf := range b {
		if !slices.Contains(a, leaf) {
			difference = append(difference, "theirs "+leaf)
		}
	}
	slices.Sort(difference)
	return difference
}

func leaves(encoded json.RawMessage) (all []string) {
	var collect func(path string, value any)
	collect = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, child := range value {
				if !isUnknowable(value, key) {
					collect(path+"."+key, child)
				}
			}
		case []any:
			for i, item := range value {
				collect(fmt.Sprintf("%s[%d]", path, i), item)
			}
		case nil:
		default:
			all = append(all, fmt.Sprintf("%s=%#v", path, value))
		}
	}
	var value any
	if err := json.Unmarshal(encoded, &value); err != nil {
		return []string{err.Error()}
	}
	collect("", value)
	return all
}

// Knowable is a stored object without what differs from one request to the next.
func Knowable(encoded json.RawMessage) json.RawMessage {
	var value any
	if err := json.Unmarshal(encoded, &value); err != nil {
		return encoded
	}
	var clean func(any)
	clean = func(value any) {
		fields, _ := value.(map[string]any)
		for key, child := range fields {
			if clean(child); isUnknowable(fields, key) {
				delete(fields, key)
			}
		}
		items, _ := value.([]any)
		for _, item := range items {
			clean(item)
		}
	}
	clean(value)
	cleaned, _ := json.Marshal(value)
	return cleaned
}

func isUnknowable(fields map[string]any, key string) bool {
	name, _ := fields["name"].(string)
	return key == "name" && (fields["generateName"] != nil || uuid.MatchString(name)) || slices.Contains(unknowable, key)
}
