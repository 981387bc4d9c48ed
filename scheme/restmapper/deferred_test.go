package restmapper_test

import (
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindscope/kindscope/scheme/restmapper"
)

// cache answers from stale, when that is set, until it is invalidated.
type cache struct {
	server, stale []restmapper.Group
	reads         int
}

func (c *cache) Fresh() bool { return c.stale == nil }
func (c *cache) Invalidate() { c.stale = nil }

func (c *cache) Groups() ([]restmapper.Group, error) {
	c.reads++
	if c.stale != nil {
		return c.stale, nil
	}
	return c.server, nil
}

func groupOf(name, plural, kind string) restmapper.Group {
	resources := []metav1.APIResource{{Name: plural, Kind: kind}}
	return restmapper.Group{Name: name, PreferredVersion: "v1", Versions: []restmapper.Version{{Name: "v1", Resources: resources}}}
}

func TestDeferredRetriesOnlyOnAStaleCache(t *testing.T) {
	pods := groupOf("", "pods", "Pod")
	discovery := &cache{stale: []restmapper.Group{pods}, server: []restmapper.Group{pods, groupOf("a.example.com", "cats", "Cat")}}
	mapper := restmapper.NewDeferred(discovery)
	expect := func(name string, found bool, reads int) {
		t.Helper()
		_, err := mapper.KindFor(schema.GroupVersionResource{Resource: name})
		if found == meta.IsNoMatchError(err) || discovery.reads != reads {
			t.Fatalf("%s: error %v after %d reads; want found=%v after %d", name, err, discovery.reads, found, reads)
		}
	}
	if discovery.reads != 0 {
		t.Fatal("discovery was read before the first question")
	}
	expect("pods", true, 1)
	expect("cats", true, 2)
	discovery.server = append(discovery.server, groupOf("b.example.com", "dogs", "Dog"))
	expect("dogs", false, 2)
	mapper.Reset()
	expect("dogs", true, 3)
}

func TestTraceNamesCandidatesAndTheRuleThatChose(t *testing.T) {
	var trace restmapper.Trace
	mapper := restmapper.New([]restmapper.Group{groupOf("a.example.com", "cats", "Cat"), groupOf("b.example.com", "cats", "Cat")})
	if _, err := mapper.Traced(&trace).KindFor(schema.GroupVersionResource{Resource: "cat"}); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, step := range trace.Steps {
		for _, candidate := range step.Candidates {
			got = append(got, string(step.Stage)+" "+candidate.Group)
		}
	}
	if want := []string{"candidates a.example.com", "candidates b.example.com", "priority a.example.com"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
