package render

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
	kresource "sigs.k8s.io/kustomize/api/resource"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// overlay is a built kustomization. It finds the source of a problem by applying the object's patches
// to its base again, one by one, and seeing which of them brings the value or the problem.
type overlay struct {
	*Input
	top     *kustomization
	objects []*builtObject
	// paths has the name by which each file was reached, by its key.
	paths map[string]string
}

type builtObject struct {
	line   int
	text   []byte
	origin *kresource.Origin

	// The rest is worked out when it is first needed.
	node *yaml.Node
	// base is the object in its file, or its generator's entry in a kustomization.
	file      *source
	base      *yaml.Node
	generated bool
	// chain has the kustomizations that the object went through, the innermost first.
	chain    []*kustomization
	versions []*version
}

// version is the object after one more patch. The first has none.
type version struct {
	patch    onePatch
	node     *yaml.Node
	problems []diag.Problem
	checked  bool
}

func (o *overlay) root() string { return o.top.file }

func (o *overlay) objectAt(line int) *builtObject {
	object := o.objects[max(sort.Search(len(o.objects), func(i int) bool { return o.objects[i].line > line })-1, 0)]
	if object.node == nil {
		object.node = first(newSource("", string(object.text)).documents())
		o.findBase(object)
	}
	return object
}

// findBase takes the object of the same kind with the longest name that the built name still holds.
func (o *overlay) findBase(object *builtObject) {
	object.file, object.chain = o.top.source, []*kustomization{o.top}
	name, kind, best := text(object.node, "metadata", "name"), text(object.node, "kind"), -1
	consider := func(file *source, node *yaml.Node, own string, generated bool) {
		score := 2 * len(own)
		if text(node, "metadata", "namespace") == text(object.node, "metadata", "namespace") {
			score++
		}
		if !strings.Contains(name, own) {
			score = 0
		}
		if score > best {
			best, object.file, object.base, object.generated = score, file, node, generated
		}
	}
	origin := ""
	if object.origin != nil {
		origin = o.paths[key(o.top.path(object.origin.Path+object.origin.ConfiguredIn))]
	}
	o.top.walk(func(k *kustomization) {
		for _, path := range k.resources {
			if origin != "" && path != origin {
				continue
			}
			for _, node := range o.sources.at(path).objects() {
				if text(node, "kind") == kind {
					consider(o.sources.at(path), node, text(node, "metadata", "name"), false)
				}
			}
		}
		generators := map[string]string{"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}
		for _, node := range items(child(first(k.documents()), generators[kind])) {
			if origin == "" || k.file == origin {
				consider(k.source, node, text(node, "name"), true)
			}
		}
	})
	if chain := o.top.chainTo(object.file.file, object.node); chain != nil {
		object.chain = chain
	}
}

// chainTo lists the kustomizations that an object of a file went through. Of several ways, it takes one whose affixes the name has.
func (k *kustomization) chainTo(file string, built *yaml.Node) (chain []*kustomization) {
	root, name := first(k.documents()), text(built, "metadata", "name")
	reached, fits := k.file == file || slices.Contains(k.resources, file), false
	for _, base := range k.bases {
		inner := base.chainTo(file, built)
		switch {
		case inner != nil && !fits:
			chain, reached = inner, true
			fits = !slices.ContainsFunc(inner, func(step *kustomization) bool {
				own := first(step.documents())
				namespace := text(own, "namespace")
				return !strings.Contains(name, text(own, "namePrefix")) || !strings.Contains(name, text(own, "nameSuffix")) ||
					step == base && text(root, "namespace") == "" && namespace != "" && namespace != text(built, "metadata", "namespace")
			})
		case base.component && reached:
			base.walk(func(component *kustomization) {
				if component.component {
					chain = append(chain, component)
				}
			})
		}
	}
	if !reached {
		return nil
	}
	return append(chain, k)
}

func (o *overlay) versionsOf(object *builtObject) []*version {
	if object.versions == nil {
		object.versions = []*version{{node: object.base}}
		for _, k := range object.chain {
			for _, p := range k.patches(o.sources) {
				if p.isFor(object.base, object.node) {
					object.versions = append(object.versions, &version{patch: p, node: p.apply(object.versions[len(object.versions)-1].node)})
				}
			}
		}
	}
	return object.versions
}

func (o *overlay) locate(line int) place {
	object := o.objectAt(line)
	if line == object.line {
		return object.file.placeOf(object.base)
	}
	column := len(newSource("", string(object.text)).line(line - object.line + 1))
	at, _ := o.source(object, diag.Problem{Span: diag.Span{Line: line, Column: column}})
	return at
}

func (o *overlay) move(problem *diag.Problem) {
	object, built := o.objectAt(problem.Line), *problem
	at, whole := o.source(object, built)
	at.mark(problem)
	if at.file != o.top.file {
		top := o.top.placeOf(nil)
		problem.Related = append(problem.Related, diag.Related{File: top.file, Span: top.Span, Message: "as built by this kustomization"})
	}
	// A fix that replaces just the marked word holds in the source too.
	word := place{excerpt: newSource("", string(object.text)).line(built.Line - object.line + 1), Span: built.Span}.marked()
	if whole && at.marked() == word {
		offerMoved(problem, built)
	}
}

// source finds what caused a problem. whole is set when the place is the very key or value that the problem marks.
func (o *overlay) source(object *builtObject, problem diag.Problem) (at place, whole bool) {
	to, onKey := trailTo(object.node, problem.Line-object.line+1, problem.Column)
	if object.base == nil || len(to) == 0 || problem.Line == object.line && problem.Path == "" && onKey {
		return object.file.placeOf(object.base), false
	}
	if object.generated {
		return object.inGenerator(to), false
	}
	has := func(v *version) bool {
		walked := to.follow(v.node)
		return len(walked) == len(to) && (onKey || walked.last().value.Value == to.last().value.Value)
	}
	versions := o.versionsOf(object)
	since := lasting(versions, has)
	if since == len(versions) {
		if at, found := object.inTransformers(to); found {
			return at, false
		}
		since = lasting(versions, func(v *version) bool { return len(to.follow(v.node)) == len(to) }) % len(versions)
	}
	// A patch can also bring a problem to a line that it leaves alone.
	if len(versions) > since+1 && problem.Code != "" {
		if brought := lasting(versions, func(v *version) bool { return o.hasProblem(v, problem) }); brought > since && brought < len(versions) {
			since = brought
		}
	}
	if since > 0 {
		return versions[since].patch.nearest(to, onKey)
	}
	walked := to.follow(object.base)
	if len(walked) == 0 {
		return object.file.placeOf(object.base), false
	}
	return object.file.placeOf(walked.last().node(onKey || len(walked) < len(to))), len(walked) == len(to)
}

// lasting is the first version from which a condition holds to the end, or their number if the last fails it.
func lasting(versions []*version, holds func(*version) bool) int {
	since := len(versions)
	for since > 0 && holds(versions[since-1]) {
		since--
	}
	return since
}

var index = regexp.MustCompile(`\[\d+\]`)

func (o *overlay) hasProblem(v *version, problem diag.Problem) bool {
	if !v.checked {
		v.problems, v.checked = o.options.Check(encode(v.node)), true
	}
	// A patch may move the items of a list.
	return slices.ContainsFunc(v.problems, func(p diag.Problem) bool {
		return p.Code == problem.Code && index.ReplaceAllString(p.Path, "") == index.ReplaceAllString(problem.Path, "")
	})
}

// inGenerator finds the literal or file that gives a key, in the outermost generator that has it.
func (object *builtObject) inGenerator(to trail) place {
	if at, found := object.inTransformers(to); found && to[0].key.Value == "metadata" {
		return at
	}
	if last := to.last().key; last != nil && len(to) > 1 {
		gives := func(value string) bool {
			return value == last.Value || strings.HasPrefix(value, last.Value+"=") || strings.HasSuffix(value, "/"+last.Value)
		}
		if node := scalar(object.base, gives); node != nil {
			return object.file.placeOf(node)
		}
	}
	return object.file.placeOf(object.base)
}

var plainName = regexp.MustCompile(`^[a-z0-9.-]*$`)

// inTransformers finds the setting of a kustomization that gave a value which neither the base nor a patch has.
func (object *builtObject) inTransformers(to trail) (place, bool) {
	pointer, value := strings.Join(to.pointer(), "/"), to.last().value.Value
	holds := func(setting string) bool { return setting != "" && strings.Contains(value, setting) }
	var fields string
	var tests []func(string) bool
	switch name := to.pointer()[len(to)-1]; {
	case pointer == "metadata/name" && !plainName.MatchString(text(object.base, "metadata", "name")+text(object.base, "name")):
		return place{}, false
	case pointer == "metadata/name":
		fields, tests = "namePrefix nameSuffix", append(tests, func(affix string) bool { return !plainName.MatchString(affix) }, holds)
	case name == "namespace":
		fields, tests = "namespace", append(tests, holds)
	case name == "replicas":
		fields, tests = "replicas", append(tests, equals(value))
	case name == "image":
		fields, tests = "images", append(tests, func(setting string) bool { return holds(setting) && strings.HasSuffix(value, setting) }, holds)
	case to.last().key != nil:
		fields, tests = "labels commonLabels commonAnnotations", append(tests, equals(to.last().key.Value))
	}
	for _, test := range tests {
		for _, k := range slices.Backward(object.chain) {
			for field := range strings.FieldsSeq(fields) {
				if node := scalar(child(first(k.documents()), field), test); node != nil {
					return k.placeOf(node), true
				}
			}
		}
	}
	return place{}, false
}
