package live

import (
	"cmp"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// State is the cluster's content partway through an apply.
type State struct {
	set        *Set
	createsAll bool
	// byKind is keyed by a Ref without a name. Each list is in the order of names.
	byKind map[server.Ref][]*Object
	// inhabited are the namespaces that contain an object, and therefore exist.
	inhabited map[string]bool
	// namespaces maps a Ref without a namespace to the alphabetically first namespace that has such an object.
	namespaces map[server.Ref]string
	// Defines has the Namespaces that the input defines, and the kinds of its CRDs. A kind's key is a Ref without a name.
	Defines map[server.Ref]Definition
	// Choose, which may be nil, can override which live object an applied object updates, or decide that there is none.
	Choose func(server.Ref) (_ *Object, isDecided bool)
}

// Definition is the place where the input defines a namespace or a kind.
type Definition struct {
	diag.Related
	// Passed is set once the apply has reached the definition.
	Passed bool
}

// In returns the set with each object in the namespace that a cluster has it in.
// A manifest may lack one, or have one that its kind ignores.
func (s *Set) In(served *catalog.Catalog) *Set {
	if slices.ContainsFunc(s.objects, func(object *Object) bool { return !served.BuiltIn(object.Group) }) {
		served = served.WithOffers()
	}
	clusterScoped := map[server.Ref]bool{}
	for _, entry := range served.Kinds() {
		clusterScoped[server.RefOf(entry.GVK, "", "")] = !entry.Namespaced
	}
	placed := *s
	placed.objects = nil
	for _, object := range s.objects {
		moved, sent := *object, object.origin.document.Applied()
		if isClusterScoped, known := clusterScoped[server.Ref{Group: moved.Group, Kind: moved.Kind}]; isClusterScoped {
			moved.Namespace = ""
		} else if known {
			moved.Namespace = cmp.Or(moved.Namespace, sent.Namespace, s.DefaultNamespace())
		} else {
			moved.Namespace = cmp.Or(moved.Namespace, sent.Namespace)
		}
		placed.objects = append(placed.objects, &moved)
	}
	return &placed
}

// Scope says which live objects one apply sees. The zero Scope is all of them.
type Scope struct {
	// Sees, which may be nil, selects the objects that are visible.
	Sees func(*Object) bool
	// CreatesAll treats every applied object as new, even if a live object has its name.
	CreatesAll bool
}

// Begin returns the cluster before anything is applied. If two objects have the same name, the later one is used.
func (s *Set) Begin(scope Scope) *State {
	state := &State{
		set: s, createsAll: scope.CreatesAll, namespaces: map[server.Ref]string{}, byKind: map[server.Ref][]*Object{}, Defines: map[server.Ref]Definition{},
		inhabited: map[string]bool{"default": true, "kube-system": true, "kube-public": true, "kube-node-lease": true},
	}
	for _, object := range s.objects {
		if scope.Sees == nil || scope.Sees(object) {
			state.Put(object)
		}
	}
	return state
}

func kindOf(ref server.Ref) server.Ref {
	ref.Name = ""
	return ref
}

func byName(object *Object, name string) int { return cmp.Compare(object.Name, name) }

// Put adds an object, or replaces the one of its name.
func (s *State) Put(object *Object) {
	siblings := s.byKind[kindOf(object.Ref)]
	if at, found := slices.BinarySearchFunc(siblings, object.Name, byName); found {
		siblings[at] = object
	} else {
		s.byKind[kindOf(object.Ref)] = slices.Insert(siblings, at, object)
	}
	s.inhabited[object.Namespace] = true
	anywhere := server.Ref{Group: object.Group, Kind: object.Kind, Name: object.Name}
	if first, isKnown := s.namespaces[anywhere]; !isKnown || object.Namespace < first {
		s.namespaces[anywhere] = object.Namespace
	}
}

func (s *State) get(ref server.Ref) *Object {
	siblings := s.byKind[kindOf(ref)]
	if at, found := slices.BinarySearchFunc(siblings, ref.Name, byName); found {
		return siblings[at]
	}
	return nil
}

// Named lists the objects of any kind that have the given name, and are in the namespace or cluster-scoped. They are sorted by kind.
func (s *State) Named(namespace, name string) (found []*Object) {
	for ref := range s.byKind {
		if ref.Name = name; ref.Namespace != namespace && ref.Namespace != "" {
			continue
		}
		if object := s.get(ref); object != nil {
			found = append(found, object)
		}
	}
	slices.SortFunc(found, func(a, b *Object) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Group, b.Group)) })
	return found
}

// elsewhere finds an object of this kind and name in another namespace.
func (s *State) elsewhere(ref server.Ref) *Object {
	ref.Namespace = ""
	ref.Namespace = s.namespaces[ref]
	return s.get(ref)
}
