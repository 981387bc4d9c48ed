package render

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

func resolved(node *yaml.Node) *yaml.Node {
	if node != nil && node.Alias != nil {
		return node.Alias
	}
	return node
}

// entry finds a key of a map, and its value.
func entry(node *yaml.Node, name string) (key, value *yaml.Node) {
	if node = resolved(node); node == nil || node.Kind != yaml.MappingNode {
		return nil, nil
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Value == name {
			return pair[0], resolved(pair[1])
		}
	}
	return nil, nil
}

func child(node *yaml.Node, path ...string) *yaml.Node {
	for _, name := range path {
		_, node = entry(node, name)
	}
	return node
}

func text(node *yaml.Node, path ...string) string {
	if node = child(node, path...); node == nil {
		return ""
	}
	return node.Value
}

// scalar finds the first scalar under a node that passes a test.
func scalar(node *yaml.Node, test func(value string) bool) *yaml.Node {
	if node == nil || node.Kind == yaml.ScalarNode && test(node.Value) {
		return node
	}
	for _, inner := range node.Content {
		if found := scalar(inner, test); found != nil {
			return found
		}
	}
	return nil
}

func equals(want string) func(string) bool { return func(value string) bool { return value == want } }

// step leads from a map to a value, or from a list to an item.
type step struct {
	// key is nil for an item.
	key   *yaml.Node
	index int
	value *yaml.Node
}

// trail leads from an object to one of its nodes.
type trail []step

// trailTo finds the innermost node that starts at a position, or else the last one before it.
func trailTo(node *yaml.Node, line, column int) (found trail, onKey bool) {
	before := func(n *yaml.Node) bool { return n.Line < line || n.Line == line && n.Column <= column }
	for {
		var next step
		for i := 0; i < len(node.Content) && before(node.Content[i]); i++ {
			if next = (step{index: i, value: node.Content[i]}); node.Kind == yaml.MappingNode {
				i++
				next = step{key: node.Content[i-1], value: node.Content[i]}
			}
		}
		if next.value == nil {
			return found, false
		}
		if found, node = append(found, next), next.value; next.key != nil && !before(node) {
			return found, true
		}
	}
}

func (t trail) last() step { return t[len(t)-1] }

// mergeKeys tell the items of Kubernetes' lists apart, the more telling first.
var mergeKeys = []string{"mountPath", "devicePath", "containerPort", "port", "name", "ip", "topologyKey", "key"}

// follow walks another version of the object, as far as that has the same fields and items.
func (t trail) follow(node *yaml.Node) (walked trail) {
	for _, wanted := range t {
		var next step
		if wanted.key != nil {
			next.key, next.value = entry(node, wanted.key.Value)
		} else if node.Kind == yaml.SequenceNode {
			if next.index = indexOf(wanted, node.Content); next.index >= 0 {
				next.value = resolved(node.Content[next.index])
			}
		}
		if next.value == nil {
			break
		}
		walked, node = append(walked, next), next.value
	}
	return walked
}

// indexOf finds an item by its merge keys, and else by its value or its position. It returns -1 for none.
func indexOf(item step, items []*yaml.Node) int {
	best, bestScore := -1, 0
	keys := slices.DeleteFunc(slices.Clone(mergeKeys), func(key string) bool { return text(item.value, key) == "" })
	for i, other := range items {
		score := 0
		for _, key := range keys {
			if text(other, key) == text(item.value, key) {
				score += 2
			}
		}
		if item.value.Kind == yaml.ScalarNode && other.Value == item.value.Value {
			score = 2
		}
		if i == item.index && (score > 0 || len(keys) == 0) {
			score++
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// pointer is the trail's JSON pointer, a part a step, with "" for an item.
func (t trail) pointer() (parts []string) {
	for _, s := range t {
		if s.key == nil {
			parts = append(parts, "")
		} else {
			parts = append(parts, strings.NewReplacer("~", "~0", "/", "~1").Replace(s.key.Value))
		}
	}
	return parts
}
