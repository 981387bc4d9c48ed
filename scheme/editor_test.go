package scheme_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

func TestAnEditChecksOnlyItsDocument(t *testing.T) {
	e := full(t)
	documents := []string{crd("{type: object}"), cat}
	for i := range 300 {
		documents = append(documents, strings.Replace(configMap, "name: a", fmt.Sprint("name: a", i), 1))
	}
	review := func() protocol.Report {
		return ask(e, protocol.Review{Cursor: e.editing(strings.Join(documents, "---\n"))})
	}
	expectIn(t, review(), "Objects:302 Rejected:0", "Checked:302")

	documents[100] += "colour: 1‸\n"
	report := review()
	expectIn(t, report, "Rejected:1", "Checked:1 ", "Selected:100")
	expectEach(t, describe(report.Problems), "510:1 colour")
	expectIn(t, report.Nearby[report.Selected-report.First].Name, "a98")

	documents[2] = "# moved down\n" + documents[2]
	expectEach(t, describe(review().Problems), "511:1 colour")

	// A changed CRD touches its own objects, and no others.
	documents[0] = strings.Replace(documents[0], "type: object, properties", "type: object, required: [spec], properties", 1)
	expectIn(t, review(), "Rejected:2", "Checked:2 ")
}

func TestADumpInTheEditorIsOfferedAsASource(t *testing.T) {
	e := light(t)
	for _, name := range []string{"stream.json", "aggregated/apis.json", "api-resources.txt", "api-resources.json", "kubectl-cache-stream.json"} {
		expectIn(t, ask(e, protocol.Review{Cursor: e.editing(dump(t, name))}), "Errors:0", "Dump:a.yaml")
	}
	expectIn(t, ask(e, protocol.Review{Cursor: e.editing(configMap + "data: {a: '{\"openapi\": \"3\"}'}")}), "Objects:1 ", "Dump: ")
}

const liveService = `apiVersion: v1
kind: Service
metadata:
  name: web # ours
  uid: u1
  resourceVersion: "7"
  deletionTimestamp: "2030-01-01T00:00:00Z"
  finalizers: [example.com/hold]
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: "{}"
  managedFields:
    - {manager: helm, operation: Apply, fieldsV1: {"f:spec": {"f:ports": {'k:{"port":443}': {".": {}, "f:port": {}}}}}}
spec:
  clusterIP: 10.0.0.1
  ports:
    - port: 80
    - port: 443
status: {loadBalancer: {}}
`

func TestCleanTakesTheObjectAtTheCursor(t *testing.T) {
	e := full(t)
	cursor := e.editing(configMap + "---\n‸" + liveService)
	want := "apiVersion: v1\nkind: Service\nmetadata:\n  name: web # ours\n  finalizers: [example.com/hold]\nspec:\n  ports:\n    - port: 80\n    - port: 443\n"
	if got := ask(e, protocol.Clean{Cursor: cursor}).YAML; got != want {
		t.Errorf("the clean copy is:\n%s", got)
	}
}

func TestStoredMarksWhatIsAddedChangedAndDropped(t *testing.T) {
	e := full(t)
	stored := ask(e, protocol.Stored{Cursor: e.editing(pod + "      resources: {limits: {cpu: 0.5}}\n      lifecycle: {stopSignal: SIGTERM}\n")})
	expectIn(t, stored.Lines, "restartPolicy: Always Change:added", "cpu: 500m Change:changed Was:0.5", "stopSignal: SIGTERM Change:removed", "2030-01-01")
	expectIn(t, ask(e, protocol.Stored{Cursor: e.editing(configMap + "a: 1")}).Refusal, "rejected")
}

func TestAnEditOfAListChecksOnlyItsItem(t *testing.T) {
	e, items := full(t), make([]string, 300)
	for i := range items {
		items[i] = fmt.Sprintf("- {apiVersion: v1, kind: ConfigMap, metadata: {name: a%d}}\n", i)
	}
	review := func(head string) protocol.Report {
		return ask(e, protocol.Review{Cursor: e.editing(head + "apiVersion: v1\nitems:\n" + strings.Join(items, "") + "kind: List\n")})
	}
	first := review("‸")
	items[100] = "- {apiVersion: v1, kind: ConfigMap, metadata: {name: A‸}}\n"
	second := review("")
	got := fmt.Sprint(first.Objects, first.Checked, first.Selected, ";", second.Rejected, second.Checked, second.Selected)
	if want := "300 300 0;1 1 100"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheSchemeAndItsCodecs(t *testing.T) {
	e := full(t)
	registered := func(link string) protocol.RegistrationDetail {
		kind, _ := protocol.ParseLink(link)
		return ask(e, protocol.Registered{GVK: kind})
	}
	expectIn(t, registered("core/v1/Pod"), "k8s.io/api/core/v1.Pod", "spec.nodeName")
	expectIn(t, registered("extensions/v1beta1/Ingress").Convertible, "networking.k8s.io/v1 Ingress")
	expectIn(t, registered("apps/v1/WatchEvent").SameType, "batch/v1 WatchEvent")
	for link, want := range map[string]string{
		"apps/v1/Deployment": "versioned true", "apps/__internal/Deployment": "internal false", "core/v1/Status": "unversioned false", "apps/v1/ListOptions": "added by AddToGroupVersion false",
	} {
		expectEach(t, []string{fmt.Sprint(registered(link).Role, " ", registered(link).HasDefaults)}, want)
	}
	expectIn(t, ask(e, protocol.Scheme{}).Groups, "Group:autoscaling Versions:[v2 v1]")

	encoded := ask(e, protocol.Run{Tool: "encode", Input: configMap})[2].Data
	expectIn(t, encoded, "6b 38 73 00")
	expectIn(t, ask(e, protocol.Run{Tool: "decode", Input: encoded}), "Value:v1 ConfigMap", "name: a")
	expectIn(t, ask(e, protocol.Run{Tool: "decode", Input: "aGVsbG8="}), "starts with the bytes")
}
