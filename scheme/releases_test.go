package scheme_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientgo "k8s.io/client-go/restmapper"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/dumpfile"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
)

const oldCronJob = `apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: a}
spec:
  schedule: "0 3 * * *" # nightly
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: b}]}}}}
`

func TestEveryReleaseResolvesAsClientGoDoesOnItsRecording(t *testing.T) {
	releases := ask(light(t), protocol.Describe{}).Releases
	for i, release := range releases {
		var recorded dumpfile.Dump
		data, _ := fs.ReadFile(samples.FS, "releases/"+release+"/discovery.json")
		if err := json.Unmarshal(data, &recorded); err != nil || release != fmt.Sprint("1.", 20+i) || !strings.HasPrefix(recorded.ServerVersion, "v"+release+".") {
			t.Fatalf("release %d is %s, recorded from %q: %v", i, release, recorded.ServerVersion, err)
		}
		var groups []*clientgo.APIGroupResources
		for _, group := range recorded.Groups {
			groups = append(groups, &clientgo.APIGroupResources{Group: group, VersionedResources: map[string][]metav1.APIResource{}})
			for _, list := range recorded.Resources {
				if version, _ := schema.ParseGroupVersion(list.GroupVersion); version.Group == group.Name {
					groups[len(groups)-1].VersionedResources[version.Version] = list.APIResources
				}
			}
		}
		theirs, e := clientgo.NewDiscoveryRESTMapper(groups), light(t).using(release)
		for _, resource := range ask(e, protocol.Browse{}).Resources {
			want, _ := theirs.KindFor(schema.GroupVersionResource{Resource: resource.Resource})
			if got := ask(e, protocol.Resolve{Query: resource.Resource}).Matches[0].GVK; got != protocol.GVK(want) {
				t.Errorf("%s: %s is %s, and to client-go %s", release, resource.Resource, got, want)
			}
			if object := e.validate("apiVersion: " + resource.APIVersion() + "\nkind: " + resource.Kind).Objects[0]; object.CheckedBy == "" {
				t.Errorf("%s: %s has no schema: %s", release, resource.GVK, object.Basis)
			}
		}
	}
}

type recordingFS struct {
	fs.FS
	opened *[]string
}

func (r recordingFS) Open(name string) (fs.File, error) {
	*r.opened = append(*r.opened, name)
	return r.FS.Open(name)
}

func TestAReleaseIsReadOnlyWhenItIsNeeded(t *testing.T) {
	var opened []string
	explorer{scheme.New(scheme.Options{Samples: recordingFS{samples.FS, &opened}, Release: "1.29"}), t}.validate(pod)
	expectEach(t, opened, "releases/index.json", "releases/1.29/discovery.json", "releases/1.29/schemas.json.gz")
}

func TestAnotherReleaseDecidesWhatExists(t *testing.T) {
	on := func(release, manifest string, severity diag.Severity) []string {
		return describe(problems(full(t).using(release).validate(manifest), severity))
	}
	expectEach(t, on("1.24", oldCronJob, diag.Error))
	expectEach(t, on("1.24", oldCronJob, diag.Warning), "1:13 …deprecated in v1.21+, unavailable in v1.25+")
	expectEach(t, on("1.25", oldCronJob, diag.Error), "1:13 …removed in 1.25 (served in 1.20–1.24); use `batch/v1`")
	expectEach(t, on("1.25", pod+"  schedulingGates: [{name: a}]\n", diag.Error), "9:3 …it exists in 1.26–1.37")
	expectEach(t, on("1.24", configMap+"  clusterName: a\n", diag.Error))
	expectEach(t, on("1.29", pod+"  hostname: A\n", diag.Error), "9:13 spec.hostname")
	expectEach(t, on("1.29", "apiVersion: resource.k8s.io/v1\nkind: DeviceClass\n", diag.Error), "1:13 …newer than 1.29 (served in 1.34–1.37)")
}

func TestAVersionThatIsOffByDefaultHasRulesAndItsWarning(t *testing.T) {
	const served = `{"kind":"APIResourceList","groupVersion":"networking.k8s.io/v1beta1","resources":[{"name":"servicecidrs","kind":"ServiceCIDR"}]}`
	found := full(t).using("1.35", text("dump", served)).validate("apiVersion: networking.k8s.io/v1beta1\nkind: ServiceCIDR\nmetadata: {name: a}\nspec: {cidrs: [nope]}\n")
	expectEach(t, describe(found.Objects[0].Problems), "1:13 …deprecated in v1.34+", "4:16 spec.cidrs[0]")
}

func TestHistory(t *testing.T) {
	e := full(t)
	expectIn(t, ask(e, protocol.History{GVK: protocol.GVK{Group: "batch", Version: "v1", Kind: "CronJob"}}),
		"introduced and preferred in 1.21", "already preferred in 1.20, deprecated in 1.21, removed in 1.25")
}

func changes(comparison protocol.Comparison, breaking bool) (lines []string) {
	for _, change := range comparison.Changes {
		if change.Breaking == breaking {
			lines = append(lines, strings.TrimSpace(change.Kind+" "+change.Path)+" "+change.Message)
		}
	}
	return lines
}

func TestCompareReleases(t *testing.T) {
	between := func(from, to protocol.Side) protocol.Comparison {
		return ask(light(t), protocol.Compare{Old: from, New: to})
	}
	removal := between(protocol.Side{Release: "1.24"}, protocol.Side{Release: "1.25"})
	expectIn(t, changes(removal, true), "CronJob is no longer served; use `batch/v1`", "ObjectMeta metadata.clusterName is removed", "use `events.k8s.io/v1`")
	if !removal.Changes[removal.Breaking-1].Breaking || removal.Changes[removal.Breaking].Breaking {
		t.Error("breaking changes don't come first")
	}
	// 1.24 began to publish enums.
	published := between(protocol.Side{Release: "1.23"}, protocol.Side{Release: "1.24"})
	expectEach(t, changes(published, true))
	expectIn(t, changes(published, false), "now publishes an enum")
	expectIn(t, changes(between(protocol.Side{Release: "1.22"}, protocol.Side{Release: "1.23"}), false), "`autoscaling` now prefers `v2` to `v1`")
	expectIn(t, changes(between(protocol.Side{Kind: "hpa.v1.autoscaling"}, protocol.Side{Kind: "autoscaling/v2/HorizontalPodAutoscaler"}), true), "spec.targetCPUUtilizationPercentage is removed")
	expectIn(t, between(protocol.Side{Kind: "extensions/v1beta1/Ingress"}, protocol.Side{Kind: "ing"}).Old, "1.21")
}

func TestCompareNamesThatResolveElsewhere(t *testing.T) {
	e := light(t).using("", crowded(t, "dumps/legacy"), crowded(t, "dumps/aggregated"))
	comparison := ask(e, protocol.Compare{Old: protocol.Side{Source: "source 0"}, New: protocol.Side{Source: "source 1"}})
	expectIn(t, changes(comparison, false), "`kubectl get clusters` now means `clusters.fleet.example.org`, not `clusters.postgres.example.com`")
}
