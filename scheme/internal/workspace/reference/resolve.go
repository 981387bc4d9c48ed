package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
)

// Links are the references among some objects, which they name by index.
type Links struct {
	Found    []Link
	Problems []Problem
}

// Link is a reference whose target exists.
type Link struct {
	From, To int
	Verb     string
	// Path is the field of From that names or selects To.
	Path fieldpath.Path
	// Parts are the fields of From that name a key or a port of To.
	Parts []fieldpath.Path
}

// Problem is a reference whose target is missing, or may be.
type Problem struct {
	From    int
	Path    fieldpath.Path
	Code    diag.Code
	Message string
	// Related is another relevant object, or -1. Role describes how it relates to the problem.
	Related int
	Role    string
	// Part is the key or port that Related lacks.
	Part string
	// Absent is set when an object that isn't there was named.
	Absent *Absent
}

// IsWarning reports whether the problem is probably a mistake, rather than a target that is defined elsewhere.
func (p Problem) IsWarning() bool { return p.Code.Entry().Severity == diag.Warning }

// Absent is an object that a reference names, but that doesn't exist.
type Absent struct{ Kind, Name, Verb string }

type named struct {
	kind Kind
	name string
}

type placed struct {
	named
	namespace string
}

type absence struct {
	named
	from int
}

type resolver struct {
	Links
	catalog *catalog.Catalog
	objects []*Facts
	hasLive bool
	byName  map[named][]int
	byKind  map[Kind][]int
	// placed has the objects by their namespace too, which is "" for those that may be in any.
	placed map[placed][]int
	// absent has the missing targets that have already been reported for each object.
	absent map[absence]bool
	// operated has the custom objects by their names and the values of their labels.
	operated map[string][]int
	// vague has the objects whose names aren't known.
	vague map[Kind][]int
	// used has every name that some object refers to.
	used map[named]bool
	workloads
}

// Resolve follows every reference among objects that are applied together. Live objects must come first.
func Resolve(c *catalog.Catalog, objects []*Facts) Links {
	hasLive := len(objects) > 0 && objects[0].IsLive && !objects[0].IsOfOtherUnit
	if hasLive {
		objects = withoutCopies(objects)
	}
	r := resolver{catalog: c, objects: objects, hasLive: hasLive, byName: map[named][]int{}, byKind: map[Kind][]int{}, vague: map[Kind][]int{}, used: map[named]bool{}, workloads: indexWorkloads(objects)}
	r.placed, r.absent, r.operated = map[placed][]int{}, map[absence]bool{}, map[string][]int{}
	for i, object := range objects {
		r.add(i, object)
	}
	for i, object := range objects {
		if object.IsOfOtherUnit {
			continue
		}
		for _, next := range object.uses {
			r.follow(i, next)
		}
		if r.followSelection(i); object.IsLive {
			continue
		}
		for _, port := range object.probedPorts {
			r.report(i, port.path, diag.MissingPort, fmt.Sprintf("this container has no port named `%s`", port.text))
		}
		for _, rule := range object.rules {
			for _, resource := range rule.resources {
				if code, message := checkRule(c, rule.groups, resource.text); code != "" {
					r.report(i, resource.path, code, message)
				}
			}
		}
	}
	r.excuseLive()
	return r.Links
}

func (r *resolver) report(from int, path fieldpath.Path, code diag.Code, message string) *Problem {
	r.Problems = append(r.Problems, Problem{From: from, Path: path, Code: code, Message: message, Related: -1})
	return &r.Problems[len(r.Problems)-1]
}

func (r *resolver) add(index int, object *Facts) {
	for _, next := range object.uses {
		r.used[named{next.kind, next.name.text}] = true
	}
	if r.indexOperated(index, object); object.Name == "" {
		return
	}
	key, isClusterScoped := named{object.Kind, object.Name}, r.isClusterScoped(object.Kind)
	namesakes := r.byName[key]
	if !isClusterScoped {
		namesakes = r.mayBeIn(key, cmp.Or(object.Namespace, "default"))
	}
	for _, earlier := range slices.Backward(namesakes) {
		if r.objects[earlier].IsLive {
			break
		}
		if cmp.Or(r.objects[earlier].Namespace, "default") == cmp.Or(object.Namespace, "default") || isClusterScoped {
			problem := r.report(index, fieldpath.Path{"metadata", "name"}, diag.DefinedTwice, fmt.Sprintf("the %s `%s` is defined twice, and this definition replaces the earlier one", object.Kind.Name, object.Name))
			problem.Related, problem.Role = earlier, "the earlier one"
			break
		}
	}
	r.byName[key], r.byKind[object.Kind] = append(r.byName[key], index), append(r.byKind[object.Kind], index)
	at := placed{key, object.Namespace}
	if placeholder.IsUnknown(at.namespace) {
		at.namespace = ""
	}
	if r.placed[at] = append(r.placed[at], index); placeholder.IsUnknown(object.Name) {
		r.vague[object.Kind] = append(r.vague[object.Kind], index)
	}
}

// mayBeIn returns the objects with a name that could be in a namespace, in input order.
func (r *resolver) mayBeIn(name named, namespace string) []int {
	if namespace == "" || placeholder.IsUnknown(namespace) || name.kind == clusterRole {
		return slices.Clone(r.byName[name])
	}
	return slices.Sorted(slices.Values(slices.Concat(r.placed[placed{name, namespace}], r.placed[placed{name, ""}])))
}

func (r *resolver) isClusterScoped(kind Kind) bool {
	return slices.ContainsFunc(r.catalog.VersionsOf(protocol.GVK{Group: kind.Group, Kind: kind.Name}), func(e *catalog.Entry) bool { return e.Group == kind.Group && !e.Namespaced })
}

// mayShare reports whether two namespaces could be the same. An object without a namespace goes wherever it is applied.
func mayShare(a, b string) bool { return a == "" || b == "" || placeholder.Matches(a, b) }

func (r *resolver) follow(from int, u use) {
	namespace := cmp.Or(u.namespace, r.objects[from].Namespace)
	reaches := func(index int) bool { return u.kind == clusterRole || mayShare(r.objects[index].Namespace, namespace) }
	targets := slices.DeleteFunc(r.mayBeIn(named{u.kind, u.name.text}, namespace), func(index int) bool { return !reaches(index) })
	if len(targets) == 0 {
		r.reportAbsent(from, u, reaches)
		return
	}
	to := targets[len(targets)-1]
	r.Found = append(r.Found, Link{From: from, To: to, Verb: u.verb, Path: u.name.path, Parts: pathsOf(u.key, u.port)})
	lacks := func(part located, offered func(*Facts) []string) bool {
		return part.text != "" && !u.optional && !slices.ContainsFunc(targets, func(index int) bool { return mayHave(offered(r.objects[index]), part.text) })
	}
	target := r.objects[to]
	var problem *Problem
	// A Secret without any keys is one that a controller fills.
	if lacks(u.key, func(f *Facts) []string { return f.keys }) && (len(target.keys) > 0 || u.kind != secret) {
		problem = r.report(from, u.key.path, diag.MissingKey, fmt.Sprintf("the %s `%s` has no key `%s`%s", u.kind.Name, u.name.text, u.key.text, choices(u.key.text, target.keys)))
		problem.Part = u.key.text
	} else if lacks(u.port, func(f *Facts) []string { return f.ports }) && len(target.ports) > 0 {
		problem = r.report(from, u.port.path, diag.MissingPort, fmt.Sprintf("the %s `%s` has no port `%s`%s", u.kind.Name, u.name.text, u.port.text, choices(u.port.text, target.ports)))
		problem.Part = u.port.text
	}
	if problem != nil {
		problem.Related, problem.Role = to, "the "+u.kind.Name
	}
}

func pathsOf(parts ...located) (paths []fieldpath.Path) {
	for _, part := range parts {
		if part.text != "" {
			paths = append(paths, part.path)
		}
	}
	return paths
}

// choices suggests the name that was meant, or lists the names that exist.
func choices(wanted string, offered []string) string {
	offered = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(offered))), func(name string) bool { return name == "" })
	if near := spelling.Nearest(wanted, offered); near != "" {
		return "; did you mean `" + near + "`?"
	} else if len(offered) == 0 {
		return ""
	}
	return ", only " + spelling.Names(offered, "and")
}

// everyClusterHas reports whether Kubernetes creates an object in every cluster.
func everyClusterHas(kind Kind, name string) bool {
	switch kind {
	case serviceAccount:
		return name == "default"
	case configMap:
		return name == "kube-root-ca.crt"
	case clusterRole:
		return strings.HasPrefix(name, "system:") || slices.Contains([]string{"cluster-admin", "admin", "edit", "view"}, name)
	case role:
		return strings.HasPrefix(name, "system:") || name == "extension-apiserver-authentication-reader"
	}
	return false
}

// reportAbsent warns if the input suggests a mistake, and otherwise notes that the object must be defined elsewhere.
func (r *resolver) reportAbsent(from int, u use, reaches func(int) bool) {
	const mostCompared = 200
	name := u.name.text
	if u.optional || everyClusterHas(u.kind, name) || placeholder.IsUnknown(name) ||
		slices.ContainsFunc(r.vague[u.kind], func(index int) bool { return placeholder.Matches(r.objects[index].Name, name) }) {
		return
	}
	if r.absent[absence{named{u.kind, name}, from}] {
		return
	}
	r.absent[absence{named{u.kind, name}, from}] = true
	var unused []string
	peers := false
	for _, index := range r.byKind[u.kind][:min(len(r.byKind[u.kind]), mostCompared)] {
		if other := r.objects[index].Name; reaches(index) {
			if peers = true; !r.used[named{u.kind, other}] {
				unused = append(unused, other)
			}
		}
	}
	message := fmt.Sprintf("the input has no %s `%s`", u.kind.Name, name)
	if r.hasLive {
		message = fmt.Sprintf("the input and the live objects have no %s `%s`", u.kind.Name, name)
	}
	problem := r.report(from, u.name.path, diag.MissingObject, message)
	problem.Absent = &Absent{u.kind.Name, name, u.verb}
	if near := spelling.Nearest(name, unused); near != "" {
		problem.Message += "; did you mean `" + near + "`?"
	} else if namesakes := r.byName[named{u.kind, name}]; len(namesakes) > 0 {
		problem.Message += fmt.Sprintf(" in this namespace, only in `%s`", r.objects[namesakes[0]].Namespace)
		problem.Related, problem.Role = namesakes[0], "the one in another namespace"
	} else if !u.local || !peers {
		problem.Code, problem.Message = diag.OutsideReference, message+", so it must come from elsewhere"
	}
}
