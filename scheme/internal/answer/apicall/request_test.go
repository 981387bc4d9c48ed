package apicall_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
)

func explorer() protocol.Asker { return scheme.New(scheme.Options{Samples: samples.FS}) }

func TestScenarios(t *testing.T) {
	enginetest.Run(t, "testdata/*.txtar", scheme.Options{}, map[string]enginetest.Command{
		"read":  func(s *enginetest.Session, text string) error { return play(s, text, false) },
		"spell": func(s *enginetest.Session, text string) error { return play(s, text, true) },
	})
}

// play reads a text, or the file of that name, and builds each of its calls again.
func play(s *enginetest.Session, text string, whole bool) error {
	if file := s.File(text); file != nil {
		text = string(file)
	}
	found, err := protocol.Ask(s.Engine, protocol.ReadCalls{Text: text})
	for _, read := range found {
		if read.Failure != "" {
			s.Line("%s %s: %s", read.Method, read.URL, read.Failure)
			continue
		}
		built, err := protocol.Ask(s.Engine, protocol.Build{Call: read.Call})
		if err != nil {
			return err
		}
		s.Line("%s %s %s: %s %s", read.Call.Verb, read.Call.GVK.Kind, path.Join(read.Call.Namespace, read.Call.Name, read.Call.Subresource), built.Method, strings.TrimSuffix(built.Path+"?"+built.Query, "?"))
		parts := append([]string{read.Note, built.Kubectl}, built.Notes...)
		if whole {
			parts = append(parts, built.Body, built.RBAC, built.Go)
		}
		for line := range strings.Lines(strings.Join(parts, "\n")) {
			if line = strings.TrimSuffix(line, "\n"); line != "" {
				s.Line("  %s", line)
			}
		}
	}
	return err
}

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
	e, ctx := explorer(), t.Context()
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
		built, want := enginetest.Ask(t, e, protocol.Build{Call: call}), <-sent
		if got := built.Method + " " + strings.TrimSuffix(built.Path+"?"+built.Query, "?"); got != want {
			t.Errorf("got %s, client-go %s", got, want)
		}
		if back := enginetest.Ask(t, e, protocol.ReadCalls{Text: want})[0].Call; back != call {
			t.Errorf("%s reads back as %+v", want, back)
		}
	}
}

func TestTheKubectlCommandSurvivesAShell(t *testing.T) {
	words, err := exec.Command("sh", "-c", "printf '%s\\n' "+enginetest.Ask(t, explorer(), protocol.Build{Call: calls[0]}).Kubectl).Output()
	if want := "kubectl\nget\ndeployments.v1.apps/it's $(web) ü?\n--namespace=shop\n--subresource=scale\n"; err != nil || string(words) != want {
		t.Errorf("got %q, %v; want %q", words, err, want)
	}
}
