package render

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/filters/patchjson6902"
	"sigs.k8s.io/kustomize/api/filters/patchstrategicmerge"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/kio"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
)

// onePatch is a strategic merge patch, or one operation of a JSON patch.
type onePatch struct {
	*source
	node        *yaml.Node
	isOperation bool
	// target is nil when the patch names its object itself.
	target *yaml.Node
}

// patches lists a kustomization's own, in the order in which Kustomize applies them.
func (k *kustomization) patches(files sources) (all []onePatch) {
	add := func(from *source, item *yaml.Node) {
		inline, path := child(item, "patch"), text(item, "path")
		if item.Kind == yaml.ScalarNode && isYAML(item.Value) {
			inline = item
		} else if item.Kind == yaml.ScalarNode {
			path = item.Value
		}
		if inline != nil {
			from = from.inline(inline)
		} else if path != "" {
			from = files.at(k.path(path))
		} else {
			return
		}
		for _, node := range from.objects() {
			if node.Kind != yaml.SequenceNode {
				all = append(all, onePatch{from, node, false, child(item, "target")})
				continue
			}
			for _, operation := range node.Content {
				all = append(all, onePatch{from, operation, true, child(item, "target")})
			}
		}
	}
	root := first(k.documents())
	for _, field := range []string{"patchesStrategicMerge", "patches", "patchesJson6902"} {
		for _, item := range items(child(root, field)) {
			add(k.source, resolved(item))
		}
	}
	for _, item := range items(child(root, "transformers")) {
		configs := k.inline(item)
		if !isYAML(item.Value) {
			configs = files.at(k.path(item.Value))
		}
		for _, config := range configs.objects() {
			for _, one := range append([]*yaml.Node{config}, items(child(config, "paths"))...) {
				if strings.HasPrefix(text(config, "kind"), "Patch") {
					add(configs, one)
				}
			}
		}
	}
	return all
}

func items(list *yaml.Node) []*yaml.Node {
	if list == nil {
		return nil
	}
	return list.Content
}

// isFor reports whether a patch applies to an object, which had a name between that of its base and its last.
func (p onePatch) isFor(base, built *yaml.Node) bool {
	if p.target == nil {
		name, namespace := text(p.node, "metadata", "name"), text(p.node, "metadata", "namespace")
		own := text(base, "metadata", "namespace")
		return text(p.node, "kind") == text(built, "kind") && (namespace == "" || own == "" || namespace == own || namespace == text(built, "metadata", "namespace")) &&
			strings.Contains(name, text(base, "metadata", "name")) && strings.Contains(text(built, "metadata", "name"), name)
	}
	var selector types.Selector
	return p.target.Decode(&selector) == nil && slices.ContainsFunc([]*yaml.Node{base, built}, func(object *yaml.Node) bool {
		one, err := resmap.NewFactory(provider.NewDefaultDepProvider().GetResourceFactory()).NewResMapFromBytes(encode(object))
		if err != nil {
			return false
		}
		selected, _ := one.Select(selector)
		return len(selected) > 0
	})
}

// encode expands aliases, whose anchors may stand outside the node.
func encode(node *yaml.Node) []byte {
	var value any
	// Kustomize has read the same node.
	_ = node.Decode(&value)
	encoded, _ := yaml.Marshal(value)
	return encoded
}

// apply returns the object unchanged if the patch doesn't fit it, as when it builds on a transformer's work.
func (p onePatch) apply(object *yaml.Node) *yaml.Node {
	patched := object
	_ = guarded(func() error {
		var filter kio.Filter = patchstrategicmerge.Filter{Patch: kyaml.MustParse(string(encode(p.node)))}
		if p.isOperation {
			filter = patchjson6902.Filter{Patch: string(encode(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{p.node}}))}
		}
		result, err := filter.Filter([]*kyaml.RNode{kyaml.MustParse(string(encode(object)))})
		if err == nil && len(result) == 1 {
			patched = result[0].YNode()
		}
		return err
	})
	return patched
}

// nearest finds the line of the patch that comes closest to a node of the built object. whole is set if it is that node.
func (p onePatch) nearest(to trail, onKey bool) (at place, whole bool) {
	node := p.node
	if p.isOperation {
		anchor := child(p.node, "path")
		parts, wanted := strings.Split(text(p.node, "path"), "/")[1:], to.pointer()
		for i, part := range parts {
			if _, err := strconv.Atoi(part); i >= len(wanted) || part != wanted[i] && (wanted[i] != "" || err != nil && part != "-") {
				return p.placeOf(anchor), false
			}
		}
		if node, to = child(p.node, "value"), to[len(parts):]; node == nil || len(to) == 0 && (onKey || node.Kind != yaml.ScalarNode) {
			return p.placeOf(anchor), false
		} else if len(to) == 0 {
			return p.placeOf(node), true
		}
	}
	walked := to.follow(node)
	if len(walked) == len(to) && len(to) > 0 && (onKey || to.last().value.Kind == yaml.ScalarNode) {
		return p.placeOf(walked.last().node(onKey)), true
	}
	if len(walked) > 0 {
		node = walked.last().value
	} else if spec := child(node, "spec"); spec != nil {
		node = spec
	}
	return p.placeOf(firstChange(node)), false
}

// firstChange is the first key under a node that does more than lead somewhere, a deletion before all.
func firstChange(node *yaml.Node) *yaml.Node {
	var leaves, deletions []*yaml.Node
	var walk func(node *yaml.Node, isItem bool)
	walk = func(node *yaml.Node, isItem bool) {
		for i, inner := range node.Content {
			switch {
			case inner.Kind != yaml.ScalarNode:
				walk(inner, node.Kind == yaml.SequenceNode)
			case node.Kind != yaml.MappingNode:
				leaves = append(leaves, inner)
			case i%2 == 0:
			case inner.Tag == "!!null" || node.Content[i-1].Value == "$patch":
				deletions = append(deletions, node.Content[i-1])
			case !isItem || node.Content[i-1].Value != "name":
				leaves = append(leaves, node.Content[i-1])
			}
		}
	}
	walk(node, true)
	return slices.Concat(deletions, leaves, []*yaml.Node{node})[0]
}

// node is the key or the value, whichever a problem marks. A map or a list is marked at its key.
func (s step) node(onKey bool) *yaml.Node {
	if s.key != nil && (onKey || s.value.Kind != yaml.ScalarNode) {
		return s.key
	}
	return s.value
}
