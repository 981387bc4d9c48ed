package scheme_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/kindscope/kindscope/internal/dev/recordings"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func gzipped(content []byte, times int) string {
	var packed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	for range times {
		_, _ = zipper.Write(content)
	}
	_ = zipper.Close()
	return packed.String()
}

func dump(t testing.TB, name string) string {
	return string(recordings.Read(t, recordings.Path("crowded", "dumps", name)))
}

func winner(e explorer, name string) string {
	e.t.Helper()
	if matches := ask(e, protocol.Resolve{Query: name}).Matches; len(matches) > 0 {
		return matches[0].Qualified()
	}
	return "nothing"
}

func TestAnUnreadableSourceIsNamedAndChangesNothing(t *testing.T) {
	e := light(t).using("", crowded(t, "dumps/aggregated"))
	stream := dump(t, "stream.json")
	for content, want := range map[string]string{
		"":                              "bad: the file is empty",
		"hello":                         "bad: this isn't discovery data",
		pod:                             "To check manifests, give them as input",
		stream[:len(stream)-100]:        "the JSON ends before all its brackets are closed",
		gzipped([]byte(stream), 1)[:99]: "bad: the archive is damaged",
		"kind: CustomResourceDefinition\nspec: {}":                 "bad:1: a CRD needs spec.group",
		`{"kind":"APIResourceList","resources":7}`:                 "bad:1: a field has the wrong type",
		`{"kind":"KindscopeDump","formatVersion":2}`:               "upgrade Kindscope",
		"NAME SHORTNAMES APIVERSION NAMESPACED KIND\npods po":      "bad:2: a row needs",
		gzipped(make([]byte, 1<<20), 257):                          "limit of 256 MB",
		stream + `{"kind":"APIGroupList","groups":[{"name":"a"}]}`: "more than one cluster",
	} {
		expectIn(t, e.Load("bad", []byte(content)), want)
	}
	expectIn(t, winner(e, "cert"), "certificates.certs.example.com")
}

func TestAPartialDumpLoadsAndNamesWhatIsMissing(t *testing.T) {
	stale := strings.Replace(dump(t, "aggregated/apis.json"), `"freshness":"Current"`, `"freshness":"Stale"`, 1)
	partial := dump(t, "aggregated/api.json") + "Error from server (Forbidden): no\n" + stale +
		`{"kind":"Status","message":"service unavailable"}{"apiVersion":"v1","kind":"List","items":[]}{"kind":"APIResourceList","groupVersion":"gone.io/v1"}`
	e := light(t).using("", text("dump", gzipped([]byte(partial), 1)))
	expectIn(t, ask(e, protocol.Describe{}), "`apiregistration.k8s.io/v1`", "Forbidden", "service unavailable", "empty List", "No OpenAPI", "`gone.io/v1`")
	expectIn(t, winner(e, "apiservices")+" "+winner(e, "deploy"), "nothing deployments.apps")
}

func TestTheAggregatedOrderWinsWhereBothAreGiven(t *testing.T) {
	legacy, aggregated := crowded(t, "dumps/legacy"), crowded(t, "dumps/aggregated")
	together := protocol.Attached{Files: slices.Concat(legacy.Files, aggregated.Files)}
	for _, sources := range [][]protocol.Attached{{together}, {legacy, aggregated}, {aggregated, legacy}} {
		expectIn(t, winner(light(t).using("", sources...), "clusters"), "clusters.fleet.example.org")
	}
	e := light(t).using("", legacy)
	expectIn(t, ask(e, protocol.Resolve{Query: "clusters"}).Notes, "If the groups were sorted by name, `clusters.fleet.example.org` would win")
	if notes := ask(e, protocol.Resolve{Query: "secrets"}).Notes; len(notes) > 0 {
		t.Errorf("an answer that doesn't depend on the order says %q", notes)
	}
	expectIn(t, ask(light(t).using("", crowded(t, "dumps/api-resources.txt")), protocol.Resolve{Query: "clusters"}).Notes, "inferred")
}

func TestATableSurvivesPasting(t *testing.T) {
	table := dump(t, "api-resources-wide.txt")
	_, headless, _ := strings.Cut(table, "\n")
	for _, pasted := range []string{
		headless, "$ kubectl api-resources -o wide\n" + table, strings.ReplaceAll(table, " ", "\u00a0"), strings.ReplaceAll(table, "\n", "\r"), "\x1b[1m" + table,
	} {
		expectIn(t, winner(light(t).using("", text("table", pasted)), "cert"), "certificates.certs.example.com")
	}
}

func TestClustersOfOneCacheAreNeverMixed(t *testing.T) {
	cache := crowded(t, "dumps/kubectl-cache")
	cache.Files = append(cache.Files,
		protocol.FileOf("cache/discovery/small_443/servergroups.json", []byte(`{"kind":"APIGroupList","groups":[{"name":""}]}`)),
		protocol.FileOf("cache/discovery/small_443/v1/serverresources.json", []byte(`{"kind":"APIResourceList","groupVersion":"v1","resources":[{"name":"pods","kind":"Pod"}]}`)))
	e := light(t)
	loaded := ask(e, protocol.Load{ID: "cache", Name: "cache", Cluster: "small_443", Attached: cache})
	ask(e, protocol.Use{Sources: []string{"cache"}})
	expectIn(t, fmt.Sprint(loaded.Clusters, ask(e, protocol.Describe{}).Kinds), "[cluster.example.com_6443 small_443] 1")
}

func TestADumpOfFormatOneStillOpens(t *testing.T) {
	e := full(t).using("", filesAt(t, "testdata/dump-format-1.json"))
	expectIn(t, ask(e, protocol.Describe{}), "Release:1.29", "Server:v1.29.4", "metrics.k8s.io/v1beta1: unavailable", "Kinds:2")
	expectEach(t, describe(problems(e.validate(cat+"spec: {lives: 10}\n---\n"+configMap+"immutable: true\n"), diag.Error)), "5:15 spec.lives", "11:1 immutable: unknown field")
}

// The command of commit 41f9114 wrote this dump, of a 1.29 server with one CRD, whose descriptions a proxy took out.
func TestAReleasedDumpStillOpens(t *testing.T) {
	e := full(t).using("", filesAt(t, "testdata/dump-41f9114.json.gz"))
	expectIn(t, ask(e, protocol.Describe{}), "Release:1.29", "Server:v1.29.4")
	expectIn(t, winner(e, "kitty"), "cats.example.com")
	expectEach(t, describe(problems(e.validate(cat+"spec: {lives: 10}\n"), diag.Error)), "5:15 spec.lives")
}

func TestPreviewTellsWhatACRDWouldTakeOrLose(t *testing.T) {
	e := light(t).using("", crowded(t, "dumps/aggregated"))
	ask(e, protocol.Load{ID: "new", Attached: text("crd.yaml", strings.NewReplacer("example.com", "aaa.io", "plural: cats", "plural: clusters, shortNames: [po], categories: [widgets]").Replace(crd("{}")))})
	var got []string
	for _, name := range ask(e, protocol.Preview{Source: "new"}).Names {
		got = append(got, name.Name+" "+name.Fate+" "+name.Rival)
	}
	expectEach(t, got, "clusters takes over clusters.fleet.example.org", "cat free", "Cat free", "po loses pods", "widgets takes over widgets.example.com")
	expectIn(t, winner(e, "clusters"), "clusters.fleet.example.org")
}

func TestResolveTakesWhatKubectlGetTakes(t *testing.T) {
	e := light(t)
	for query, want := range map[string]string{
		"kubectl get -n shop po,svc web": "[/api/v1/namespaces/default/pods /api/v1/namespaces/default/services] [web] []",
		"deploy/web no/a":                "[/apis/apps/v1/namespaces/default/deployments /api/v1/nodes] [web a] []",
		"all/web":                        "[] [web] []",
		"deplyoments":                    "[] [] [deployments deployment]",
		"pods.apps":                      "[] [] [pods",
	} {
		answer := ask(e, protocol.Resolve{Query: query})
		expectIn(t, fmt.Sprint(urls(answer), answer.Names, answer.Suggestions), want)
	}
}

func TestBrowseFiltersSortsAndPages(t *testing.T) {
	kinds := func(question protocol.Browse) (names []string) {
		for _, resource := range ask(light(t), question).Resources {
			names = append(names, resource.Kind)
		}
		return names
	}
	expectEach(t, kinds(protocol.Browse{Filter: "netpol"}), "NetworkPolicy")
	expectEach(t, kinds(protocol.Browse{Filter: "core/", Scope: "cluster", Verb: "deletecollection", SortBy: "-kind"}), "PersistentVolume", "Node")
	expectEach(t, kinds(protocol.Browse{Closed: []string{"core", "apiregistration.k8s.io"}, Offset: 3, Limit: 2}), "DaemonSet", "Deployment")
}

func TestTheExtractOfEveryFormOfDumpLoadsAsTheDumpDoes(t *testing.T) {
	forms, _ := os.ReadDir(recordings.Path("crowded", "dumps"))
	if len(forms) == 0 {
		t.Fatal("there is no dump")
	}
	for _, form := range forms {
		original, extract := crowded(t, "dumps/"+form.Name()), protocol.Attached{}
		for _, file := range slices.Concat(ask(light(t), protocol.Extract{Attached: original})...) {
			extract.Files = append(extract.Files, protocol.FileOf(file.Name, []byte(file.Text)))
		}
		want, got := light(t).using("", original), light(t).using("", extract)
		if difference := cmp.Diff(ask(want, protocol.Browse{}), ask(got, protocol.Browse{}), cmpopts.EquateEmpty()); difference != "" {
			t.Errorf("%s: %.1000s", form.Name(), difference)
		}
		if a, b := ask(want, protocol.Describe{}).Sources[0].Holds, ask(got, protocol.Describe{}).Sources[0].Holds; !slices.Equal(a, b) {
			t.Errorf("%s holds %q, and its extract %q", form.Name(), a, b)
		}
	}
}

func TestAFileWithMoreThanAPIsIsKnown(t *testing.T) {
	const (
		kite   = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  group: example.com\n  names: {kind: Kite, plural: kites}\n  versions:\n  - name: v1\n    schema:\n      openAPIV3Schema:\n        type: object\n"
		secret = "kind: Secret\nstringData:\n  a: hunter2\n"
	)
	var files protocol.Attached
	for i, content := range []string{kite, secret + "---\n" + kite, secret + kite, kite + "stringData: {a: hunter2}\n", kite + "# stringData: {a: hunter2}\n", kite + "---\na: hunter2\n", "hunter2"} {
		files.Files = append(files.Files, protocol.FileOf(fmt.Sprint(i), []byte(content)))
	}
	expectIn(t, fmt.Sprint(ask(light(t), protocol.Load{Attached: files}).Mixed), "[1 2 3 4 5 6]")
	if extract := fmt.Sprint(ask(light(t), protocol.Extract{Attached: files})); strings.Contains(extract, "hunter2") || strings.Count(extract, "kites") != 6 {
		t.Errorf("the extract is %s", extract)
	}
}
