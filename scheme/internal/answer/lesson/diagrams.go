package lesson

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/answer/inspect"
	"github.com/kindscope/kindscope/scheme/internal/answer/naming"
)

// run is what a tool made of an input. Diagrams are drawn from its facts, so the two can't disagree.
type run struct {
	Toolbox
	input string
	steps steps
}

// diagram draws a run. One that stopped early, or whose tool has no picture of its own, is drawn as its steps.
func (r run) diagram(tool string) protocol.Graph {
	switch {
	case tool == "resolve":
		return naming.Candidates(r.Catalog, naming.Resolve(r.Catalog, r.input))
	case tool == "identify" && len(r.steps) > 1:
		return r.identity()
	case r.failure() != "":
		return r.pipeline()
	}
	draw := map[string]func() protocol.Graph{
		"metadata": r.authors, "discovery": r.discovered, "mapper": r.layers, "deferred": r.reads, "unstructured": r.twoForms,
		"accessor": r.interfaces, "roles": r.hub, "crd": r.registered, "encode": r.codecs,
	}[tool]
	if draw == nil {
		return r.pipeline()
	}
	return draw()
}

// lookup finds the last fact of a name.
func (r run) lookup(name string) (found protocol.Fact, has bool) {
	for _, step := range r.steps {
		for _, f := range step.Facts {
			if f.Name == name {
				found, has = f, true
			}
		}
	}
	return found, has
}

func (r run) value(name string) string {
	found, _ := r.lookup(name)
	return found.Value
}

// list reads a fact that joins names.
func (r run) list(name string) []string {
	if value := r.value(name); value != "" && value != listed(nil) {
		return strings.Split(value, ", ")
	}
	return nil
}

func (r run) failure() (last string) {
	for _, step := range r.steps {
		last = cmp.Or(step.Failure, last)
	}
	return last
}

// box draws a fact, in its word's colour if that has one.
func (r run) box(name string) protocol.Node {
	node := protocol.Node{Caption: name, Label: r.value(name)}
	if slices.Contains([]string{protocol.GroupNode, protocol.VersionNode, protocol.KindNode, protocol.ResourceNode}, name) {
		node.Names = name
	}
	return node
}

func chosen(node protocol.Node) protocol.Node {
	node.State = protocol.NodeChosen
	return node
}

func (r run) pipeline() (g protocol.Graph) {
	var previous []int
	for _, step := range r.steps {
		node := protocol.Node{Label: step.Title}
		if step.Failure != "" {
			node.State, node.Note = protocol.NodeFailed, step.Failure
		} else if len(step.Facts) > 0 {
			node.Note = step.Facts[0].Name + ": " + step.Facts[0].Value
		}
		previous = []int{g.Add(node, previous...)}
	}
	return g
}

func (r run) identity() (g protocol.Graph) {
	gvk := protocol.GVK{Group: strings.Trim(r.value("group"), `"`), Version: r.value("version")}
	apiVersion := g.Add(protocol.Node{Caption: "apiVersion", Label: gvk.APIVersion()})
	parts := []int{g.Add(r.box("group"), apiVersion), g.Add(r.box("version"), apiVersion), g.Add(r.box("kind"))}
	if failure := r.failure(); failure != "" {
		g.Add(protocol.Node{Caption: "resource", Label: "none", State: protocol.NodeFailed, Note: failure}, parts...)
		return g
	}
	resource := r.box("resource")
	resource.Note = r.value("scope")
	g.Add(chosen(r.box("URL")), g.Add(resource, parts...))
	return g
}

func (r run) authors() (g protocol.Graph) {
	object := g.Add(protocol.Node{Label: r.value("kind"), Names: protocol.KindNode})
	typeMeta, objectMeta := g.Add(protocol.Node{Label: "TypeMeta", Note: "What it is"}, object), g.Add(protocol.Node{Label: "ObjectMeta", Note: "Which one it is"}, object)
	g.Add(r.box("apiVersion"), typeMeta)
	g.Add(r.box("kind"), typeMeta)
	authors := map[string]int{}
	for _, f := range r.steps[len(r.steps)-1].Facts {
		author := inspect.SetBy(f.Name)
		if author == "" {
			continue
		}
		if _, drawn := authors[author]; !drawn {
			authors[author] = g.Add(protocol.Node{Caption: "set by", Label: author}, objectMeta)
		}
		g.Add(protocol.Node{Caption: f.Name, Label: f.Value}, authors[author])
	}
	return g
}

func (r run) discovered() (g protocol.Graph) {
	name, wanted := groupAndVersion(r.input)
	preferred := r.value("preferred version")
	group := g.Add(protocol.Node{Caption: r.steps[0].Title, Label: name, Names: protocol.GroupNode})
	for _, version := range r.list("versions") {
		node := protocol.Node{Label: version, Names: protocol.VersionNode}
		if version == preferred {
			node.State, node.Note = protocol.NodeChosen, "preferred"
		}
		at := g.Add(node, group)
		if version != cmp.Or(wanted, preferred) {
			continue
		}
		for _, resource := range r.list("resources") {
			g.Add(protocol.Node{Label: resource, Names: protocol.ResourceNode}, at)
		}
	}
	return g
}

// layers draws the mapper from the inside out, with only the small mappers that know the name.
func (r run) layers() (g protocol.Graph) {
	asked := g.Add(protocol.Node{Caption: "asked for", Label: strings.TrimSpace(r.input)})
	all, one := "KindsFor", "KindFor"
	// A fact's note is the mapper's error.
	if kinds, _ := r.lookup(all); kinds.Note != "" {
		all, one = "RESTMappings", "RESTMapping"
	}
	if matches, _ := r.lookup(all); matches.Note != "" {
		g.Add(protocol.Node{Caption: "union", Label: "no match", State: protocol.NodeFailed, Note: "No small mapper knows this name."}, asked)
		return g
	}
	var small []int
	for _, match := range r.list(all) {
		apiVersion, name, _ := strings.Cut(match, " ")
		small = append(small, g.Add(protocol.Node{Caption: "mapper of " + apiVersion, Label: name}, asked))
	}
	union := g.Add(protocol.Node{Caption: "union", Label: all}, small...)
	g.Follow(union, "priority", chosen(r.box(one)))
	return g
}

// reads draws the script's lines in turn, and which of them made the mapper ask the server.
func (r run) reads() (g protocol.Graph) {
	server, reads := g.Add(protocol.Node{Label: "the server"}), "0"
	var previous []int
	for _, step := range r.steps {
		line, node := run{steps: steps{step}}, protocol.Node{Label: step.Title}
		result, isGet := line.lookup("result")
		if isGet {
			if node.Note, node.State = result.Value, protocol.NodeChosen; result.Value == noMatch {
				node.State = protocol.NodeFailed
			}
		}
		previous = []int{g.Add(node, previous...)}
		if now := line.value("discovery reads"); isGet && now != reads {
			g.Edges, reads = append(g.Edges, protocol.Edge{From: server, To: previous[0], Label: "discovery", Weak: true}), now
		}
	}
	return g
}

func (r run) twoForms() (g protocol.Graph) {
	text := g.Add(protocol.Node{Label: "the manifest"})
	g.Follow(text, "as maps", protocol.Node{Label: r.value("Go type"), Note: "Keeps every field."})
	goType, typed := r.lookup("typed Go type")
	if !typed {
		return g
	} else if goType.Value == noGoType {
		g.Follow(text, "as a struct", protocol.Node{Label: "no Go type", State: protocol.NodeDropped})
		return g
	}
	structure := g.Follow(text, "as a struct", protocol.Node{Label: goType.Value, Note: "Keeps only the known fields."})
	for _, path := range r.list("dropped") {
		g.Follow(structure, "drops", protocol.Node{Label: path, State: protocol.NodeDropped})
	}
	return g
}

func (r run) interfaces() (g protocol.Graph) {
	object := g.Add(protocol.Node{Label: "runtime.Object"})
	typeMeta := g.Follow(object, "GetObjectKind", protocol.Node{Label: "schema.ObjectKind", Note: "TypeMeta"})
	objectMeta := g.Follow(object, "meta.Accessor", protocol.Node{Label: "metav1.Object", Note: "ObjectMeta"})
	if outcome, _ := r.lookup("meta.Accessor"); outcome.Note != "" {
		g.Nodes[objectMeta].State, g.Nodes[objectMeta].Note = protocol.NodeFailed, "This type has no ObjectMeta."
	}
	for _, call := range r.steps[1].Facts {
		through := objectMeta
		if strings.HasSuffix(call.Name, "GroupVersionKind") {
			through = typeMeta
		}
		g.Add(protocol.Node{Caption: call.Name, Label: call.Value}, through)
	}
	return g
}

const defaultingStep = "Default it"

var nothingDefaulted = fact("defaulted", listed(nil))

// hub draws the way from one version to another, through defaulting and the internal type.
func (r run) hub() (g protocol.Graph) {
	typed := g.Add(protocol.Node{Caption: "Go type", Label: withoutFolders(r.value("Go type"))})
	var defaults []string
	for _, step := range r.steps {
		for _, f := range step.Facts {
			if step.Title == defaultingStep && f != nothingDefaulted {
				defaults = append(defaults, f.Name[strings.LastIndexByte(f.Name, '.')+1:]+"="+f.Value)
			}
		}
	}
	defaulted := g.Add(protocol.Node{Label: "defaults", Note: listed(defaults)}, typed)
	if internal := r.value("internal type"); internal != "" {
		g.Add(chosen(r.box("converted to")), g.Add(protocol.Node{Caption: "internal type", Label: withoutFolders(internal)}, defaulted))
	}
	return g
}

func withoutFolders(goType string) string { return goType[strings.LastIndexByte(goType, '/')+1:] }

func (r run) registered() (g protocol.Graph) {
	crd := g.Add(protocol.Node{Label: "the CRD"})
	discovery := g.Follow(crd, "adds to", protocol.Node{Label: "discovery"})
	g.Follow(crd, "serves", r.box("URL"))
	g.Follow(crd, "leaves alone", protocol.Node{Label: "the Scheme", State: protocol.NodeDropped, Note: "No Go type"})
	g.Add(r.box("resource"), discovery)
	g.Add(r.box("kind"), discovery)
	for _, fate := range []string{protocol.TakesOver, protocol.Loses} {
		for _, name := range r.list(fate) {
			g.Add(protocol.Node{Caption: fate, Label: name, State: protocol.NodeWarning}, discovery)
		}
	}
	return g
}

func (r run) codecs() (g protocol.Graph) {
	object := g.Add(protocol.Node{Label: "the object"})
	for _, codec := range []string{"JSON", "YAML", "protobuf"} {
		if _, has := r.lookup(codec); has {
			g.Add(r.box(codec), object)
		}
	}
	return g
}
