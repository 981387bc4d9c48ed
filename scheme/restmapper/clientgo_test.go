package restmapper_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/discovery"
	clientgo "k8s.io/client-go/restmapper"

	"github.com/kindscope/kindscope/scheme/restmapper"
)

// The pools are small, so that nearly every name collides.
var (
	groupPool   = []string{"", "apps", "app.example.com", "apps.example.com", "v1.example.com", "zoo.org"}
	versionPool = []string{"v1", "v2", "v1beta1"}
	kindPool    = []string{"Cat", "Dog", "Policy", "Class", "CatList", "Endpoints"}
	namePool    = []string{"cat", "cats", "dog", "dogs", "policies", "classes", "catlist", "catlists", "lists", "c", "d", "all"}
)

func some(random *rand.Rand, pool []string, most int) []string {
	var chosen []string
	for _, i := range random.Perm(len(pool))[:random.IntN(most+1)] {
		chosen = append(chosen, pool[i])
	}
	return chosen
}

func one(random *rand.Rand, pool []string, more ...string) string {
	pool = slices.Concat(pool, more)
	return pool[random.IntN(len(pool))]
}

func randomCluster(random *rand.Rand) []restmapper.Group {
	var groups []restmapper.Group
	for _, name := range some(random, groupPool, len(groupPool)) {
		group := restmapper.Group{Name: name, PreferredVersion: one(random, versionPool, "")}
		for _, version := range some(random, versionPool, 3) {
			var resources []metav1.APIResource
			// As on a server, no name means two resources within one version. client-go would answer at random.
			taken := sets.New("list", "lists")
			for _, plural := range some(random, namePool, 6) {
				kind, singular := one(random, kindPool), one(random, namePool, "", "", "")
				list := strings.ToLower(kind) + "list"
				names := []string{plural, cmp.Or(singular, strings.ToLower(kind)), list, list + "s"}
				if taken.HasAny(names...) || sets.New(names...).Len() < len(names) {
					continue
				}
				taken.Insert(names...)
				resources = append(resources, metav1.APIResource{
					Name: plural + one(random, []string{"", "", "", "/status"}), SingularName: singular,
					Kind: kind, Namespaced: random.IntN(2) == 0,
					ShortNames: some(random, namePool, 2), Categories: some(random, namePool, 2),
				})
			}
			group.Versions = append(group.Versions, restmapper.Version{Name: version, Resources: resources})
		}
		groups = append(groups, group)
	}
	return groups
}

// served shows groups to client-go.
type served struct {
	discovery.DiscoveryInterface
	groups []*metav1.APIGroup
	lists  []*metav1.APIResourceList
}

func (s served) ServerGroupsAndResources() ([]*metav1.APIGroup, []*metav1.APIResourceList, error) {
	return s.groups, s.lists, nil
}

func serve(groups []restmapper.Group) served {
	s := served{groups: []*metav1.APIGroup{}, lists: []*metav1.APIResourceList{}}
	for _, group := range groups {
		theirs := &metav1.APIGroup{Name: group.Name, PreferredVersion: metav1.GroupVersionForDiscovery{Version: group.PreferredVersion}}
		for _, version := range group.Versions {
			name := schema.GroupVersion{Group: group.Name, Version: version.Name}.String()
			theirs.Versions = append(theirs.Versions, metav1.GroupVersionForDiscovery{GroupVersion: name, Version: version.Name})
			s.lists = append(s.lists, &metav1.APIResourceList{GroupVersion: name, APIResources: version.Resources})
		}
		s.groups = append(s.groups, theirs)
	}
	return s
}

func clientGoMapper(t testing.TB, server served) meta.RESTMapper {
	resources, err := clientgo.GetAPIGroupResources(server)
	if err != nil {
		t.Fatal(err)
	}
	return clientgo.NewDiscoveryRESTMapper(resources)
}

type answer struct {
	Value     any
	ErrorType string
	Error     string
}

func answered[T any](value T, err error) answer {
	if err != nil {
		return answer{ErrorType: fmt.Sprintf("%T", err), Error: err.Error()}
	}
	return answer{Value: value}
}

func askAll(m meta.RESTMapper, resource schema.GroupVersionResource, kind schema.GroupKind, versions []string) map[string]answer {
	return map[string]answer{
		"KindFor":              answered(m.KindFor(resource)),
		"KindsFor":             answered(m.KindsFor(resource)),
		"ResourceFor":          answered(m.ResourceFor(resource)),
		"ResourcesFor":         answered(m.ResourcesFor(resource)),
		"RESTMapping":          answered(m.RESTMapping(kind, versions...)),
		"RESTMappings":         answered(m.RESTMappings(kind, versions...)),
		"ResourceSingularizer": answered(m.ResourceSingularizer(resource.Resource)),
	}
}

func TestEveryQuestionAgreesWithClientGo(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 1))
		groups := randomCluster(random)
		server := serve(groups)
		var ourWarnings, theirWarnings []string
		ours, theirs := restmapper.New(groups), clientGoMapper(t, server)
		var versions []restmapper.Mapper
		for _, list := range server.lists {
			version, _ := schema.ParseGroupVersion(list.GroupVersion)
			versions = append(versions, restmapper.NewVersion(version, list.APIResources))
		}
		pairs := map[string][2]meta.RESTMapper{
			"priority": {ours, theirs},
			"traced":   {ours.Traced(&restmapper.Trace{}), theirs},
			"deferred": {restmapper.NewDeferred(&cache{server: groups}), theirs},
			"union":    {restmapper.NewUnion(versions...), theirs.(*meta.PriorityRESTMapper).Delegate},
			"shortcut": {
				restmapper.NewShortcutExpander(ours, groups, func(w string) { ourWarnings = append(ourWarnings, w) }),
				clientgo.NewShortcutExpander(theirs, server, func(w string) { theirWarnings = append(theirWarnings, w) }),
			},
		}
		for range 40 {
			resource := schema.GroupVersionResource{
				Group: one(random, groupPool, "", "", "", "app", "z"), Version: one(random, versionPool, "", "", "", "__internal"),
				Resource: one(random, namePool, "CATS", "policy", "", "cats/status"),
			}
			kind := schema.GroupKind{Group: one(random, groupPool), Kind: one(random, kindPool, "cat", "List", "DogList")}
			asked := some(random, append([]string{""}, versionPool...), 2)
			for name, pair := range pairs {
				want := askAll(pair[1], resource, kind, asked)
				for question, got := range askAll(pair[0], resource, kind, asked) {
					if !reflect.DeepEqual(got, want[question]) {
						t.Fatalf("seed %d, %s mapper, %s of %#v, %v %q:\n got %+v\nwant %+v", seed, name, question, resource, kind, asked, got, want[question])
					}
				}
			}
		}
		slices.Sort(ourWarnings)
		slices.Sort(theirWarnings)
		if !slices.Equal(slices.Compact(ourWarnings), slices.Compact(theirWarnings)) {
			t.Fatalf("seed %d: warned %q, client-go %q", seed, ourWarnings, theirWarnings)
		}
	}
}

func TestCategoriesAgreeWithClientGo(t *testing.T) {
	table := map[string][]schema.GroupResource{"all": {{Resource: "cats"}, {Group: "apps", Resource: "dogs"}}}
	for seed := range uint64(150) {
		groups := randomCluster(rand.New(rand.NewPCG(seed, 2)))
		ours, theirs := restmapper.NewDiscoveryCategoryExpander(groups), clientgo.NewDiscoveryCategoryExpander(serve(groups))
		for _, pair := range [][2]restmapper.CategoryExpander{
			{ours, theirs},
			{
				restmapper.UnionCategoryExpander{restmapper.SimpleCategoryExpander(table), ours},
				clientgo.UnionCategoryExpander{clientgo.SimpleCategoryExpander{Expansions: table}, theirs},
			},
		} {
			for _, category := range namePool {
				got, gotOK := pair[0].Expand(category)
				want, wantOK := pair[1].Expand(category)
				if gotOK != wantOK || !slices.Equal(got, want) {
					t.Fatalf("seed %d, %s: got %v, client-go %v", seed, category, got, want)
				}
			}
		}
	}
}

// BenchmarkLookup resolves plurals and short names among 3,000 kinds in 150 groups.
func BenchmarkLookup(b *testing.B) {
	var groups []restmapper.Group
	var names []string
	for g := range 150 {
		version := restmapper.Version{Name: "v1"}
		for k := range 20 {
			kind := fmt.Sprintf("Kind%dx%d", g, k)
			singular, short := strings.ToLower(kind), fmt.Sprintf("k%dx%d", g, k)
			version.Resources = append(version.Resources, metav1.APIResource{Name: singular + "s", SingularName: singular, Kind: kind, ShortNames: []string{short}})
			names = append(names, singular+"s", short)
		}
		groups = append(groups, restmapper.Group{Name: fmt.Sprintf("g%d.example.com", g), PreferredVersion: "v1", Versions: []restmapper.Version{version}})
	}
	server := serve(groups)
	for name, mapper := range map[string]meta.RESTMapper{
		"kindscope": restmapper.NewShortcutExpander(restmapper.New(groups), groups, nil),
		"client-go": clientgo.NewShortcutExpander(clientGoMapper(b, server), server, nil),
	} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i += 997 {
				if _, err := mapper.KindFor(schema.GroupVersionResource{Resource: names[i%len(names)]}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
