package scheme_test

import (
	"fmt"
	"go/format"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kindscope/kindscope/internal/protocol"
)

var (
	deployments = protocol.GVK{Group: "apps", Version: "v1", Kind: "Deployment"}
	namespaces  = protocol.GVK{Version: "v1", Kind: "Namespace"}
	calls       = []protocol.Call{
		{GVK: deployments, Verb: "get", Namespace: "shop", Name: "it's $(web) ü?", Subresource: "scale"},
		{GVK: deployments, Verb: "list", LabelSelector: "app in (a,b),tier!=db", FieldSelector: "metadata.name=web", Limit: "5"},
		{GVK: deployments, Verb: "watch", Namespace: "shop", LabelSelector: "a=b"},
		{GVK: deployments, Verb: "create", Namespace: "shop", DryRun: true},
		{GVK: namespaces, Verb: "update", Name: "shop", Subresource: "status"},
		{GVK: namespaces, Verb: "patch", Name: "shop", DryRun: true},
		{GVK: namespaces, Verb: "delete", Name: "shop"},
		{GVK: deployments, Verb: "deletecollection", Namespace: "shop", LabelSelector: "a=b"},
	}
)

func TestRequestsAreThoseOfClientGo(t *testing.T) {
	sent := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent <- r.Method + " " + r.RequestURI
		w.WriteHeader(http.StatusTeapot)
	}))
	defer server.Close()
	e, ctx := light(t), t.Context()
	for _, call := range calls {
		resource := schema.GroupVersionResource{Group: call.GVK.Group, Version: "v1", Resource: strings.ToLower(call.GVK.Kind) + "s"}
		client := dynamic.NewForConfigOrDie(&rest.Config{Host: server.URL}).Resource(resource).Namespace(call.Namespace)
		list, object := metav1.ListOptions{LabelSelector: call.LabelSelector, FieldSelector: call.FieldSelector}, &unstructured.Unstructured{}
		_, _ = fmt.Sscan(call.Limit, &list.Limit)
		object.SetName(call.Name)
		var dryRun []string
		if call.DryRun {
			dryRun = []string{metav1.DryRunAll}
		}
		switch subresource := strings.Fields(call.Subresource); call.Verb {
		case "get":
			_, _ = client.Get(ctx, call.Name, metav1.GetOptions{}, subresource...)
		case "list":
			_, _ = client.List(ctx, list)
		case "watch":
			_, _ = client.Watch(ctx, list)
		case "create":
			_, _ = client.Create(ctx, object, metav1.CreateOptions{DryRun: dryRun})
		case "update":
			_, _ = client.Update(ctx, object, metav1.UpdateOptions{DryRun: dryRun}, subresource...)
		case "patch":
			_, _ = client.Patch(ctx, call.Name, types.MergePatchType, nil, metav1.PatchOptions{DryRun: dryRun})
		case "delete":
			_ = client.Delete(ctx, call.Name, metav1.DeleteOptions{})
		default:
			_ = client.DeleteCollection(ctx, metav1.DeleteOptions{}, list)
		}
		built, want := ask(e, protocol.Build{Call: call}), <-sent
		if got := built.Method + " " + strings.TrimSuffix(built.Path+"?"+built.Query, "?"); got != want {
			t.Errorf("got %s, client-go %s", got, want)
		}
		if back := ask(e, protocol.ParseURL{URL: want}); back != call {
			t.Errorf("%s reads back as %+v", want, back)
		}
	}
}

func TestTheKubectlCommandSurvivesAShell(t *testing.T) {
	request := ask(light(t), protocol.Build{Call: calls[0]})
	words, err := exec.Command("sh", "-c", "printf '%s\\n' "+request.Kubectl).Output()
	if err != nil {
		t.Fatal(err)
	}
	expectEach(t, strings.Split(strings.TrimSpace(string(words)), "\n"), "kubectl", "get", "deployments.v1.apps/it's $(web) ü?", "--namespace=shop", "--subresource=scale")
	expectIn(t, request.RBAC, "resources: [deployments/scale]", "verbs: [get]")
	expectIn(t, ask(light(t), protocol.Build{Call: protocol.Call{GVK: deployments, Verb: "deletecollection", DryRun: true}}).Kubectl, "?dryRun=All")
}

func TestSnippetsCompile(t *testing.T) {
	// An overlay puts the programs inside this module, for its dependencies, without writing to it.
	var replacements, packages []string
	for _, call := range calls {
		program := ask(light(t), protocol.Build{Call: call}).Go
		if formatted, err := format.Source([]byte(program)); err != nil || string(formatted) != program {
			t.Errorf("gofmt changes the snippet of %s: %v\n%s", call.Verb, err, program)
		}
		here, _ := os.Getwd()
		replacements = append(replacements, fmt.Sprintf("%q: %q", filepath.Join(here, "snippet", call.Verb, "main.go"), writeFile(t, program)))
		packages = append(packages, "./snippet/"+call.Verb)
	}
	overlay := writeFile(t, `{"Replace": {`+strings.Join(replacements, ",")+"}}")
	// Listing with -export compiles without linking.
	if output, err := exec.Command("go", append([]string{"list", "-export", "-overlay", overlay}, packages...)...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
