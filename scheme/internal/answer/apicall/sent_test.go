package apicall_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

var (
	pods = protocol.GVK{Version: "v1", Kind: "Pod"}
	jobs = protocol.GVK{Group: "batch", Version: "v1", Kind: "Job"}
)

func resourcesOf(t *testing.T, e protocol.Asker) []protocol.Resource {
	return slices.DeleteFunc(enginetest.Ask(t, e, protocol.Browse{}).Resources, func(r protocol.Resource) bool {
		return !slices.Contains([]protocol.GVK{pods, jobs, deployments, namespaces}, r.GVK)
	})
}

// forms are every verb of every subresource of some kinds, each also as a dry run, and then the other controls.
func forms(resources []protocol.Resource) (all []protocol.Call) {
	for _, resource := range resources {
		for _, sub := range append(resource.Subresources, protocol.Subresource{Verbs: resource.Verbs}) {
			for _, verb := range sub.Verbs {
				form := protocol.Call{GVK: resource.GVK, Verb: verb, Namespace: "shop", Name: "web", Subresource: sub.Name}
				all = append(all, form)
				if !slices.Contains([]string{"get", "list", "watch"}, verb) {
					ticked, typed := form, form
					ticked.DryRun, typed.Query = true, "dryRun=All&timeout=10s"
					all = append(all, ticked, typed)
				}
			}
		}
	}
	for on, queries := range map[[2]string][]string{
		{"patch"}: {
			"dryRun=All", "dryRun=All&dryRun=All", "dryRun=", "dryRun=server", "fieldManager=me", "fieldManager=", "fieldManager=a&fieldManager=b",
			"fieldManager=me&force=true", "fieldValidation=Ignore", "timeout=10", "timeout=0s",
		},
		{"delete"}: {"gracePeriodSeconds=0", "propagationPolicy=Orphan&dryRun=All"},
		{"list"}:   {"watch=true", "watch=false", "labelSelector=a%3Db", "limit=3&continue=abc"},
		{"create", "exec"}: {
			"command=sh&command=-c&command=echo+'a'+$b&container=NAME&stdin=true&stdout=true&stderr=true", "stdin=true", "stdout=false&stderr=true",
			"stdout=true&stderr=false", "tty=true&stdout=true", "command=ls&timeout=5s", "container=NAME&container=other",
		},
		{"get", "exec"}:                {"dryRun=All"},
		{"delete", "exec"}:             {""},
		{"patch", "exec"}:              {""},
		{"patch", "eviction"}:          {""},
		{"get", "attach"}:              {"stdin=true&stdout=true", "command=ls"},
		{"create", "portforward"}:      {"ports=80,443", "ports=http", "ports=80&dryRun=All"},
		{"get", "log"}:                 {"container=NAME&follow=true"},
		{"deletecollection", "status"}: {""},
	} {
		for _, query := range queries {
			all = append(all, protocol.Call{GVK: pods, Verb: on[0], Subresource: on[1], Namespace: "shop", Name: "web", Query: query})
		}
	}
	for _, verb := range []string{"get", "update", "patch", "delete"} {
		for _, name := range []string{"--all", "a,b", "it's $(web) ü?"} {
			all = append(all, protocol.Call{GVK: deployments, Verb: verb, Namespace: "shop", Name: name})
		}
		all = append(all, protocol.Call{GVK: pods, Verb: verb, Namespace: "shop", Name: "web:80", Subresource: "proxy", Path: "/a b/c?/"})
	}
	for _, verb := range []string{"list", "watch", "deletecollection"} {
		all = append(all, protocol.Call{GVK: pods, Verb: verb, LabelSelector: "app in (a,b),!tier", FieldSelector: "spec.nodeName!=a", Limit: "010"})
	}
	return append(all, protocol.Call{GVK: pods, Verb: "patch", Name: "web", Subresource: "status", Path: "/more"})
}

// difference says how the requests that a client sent differ from the one that is shown.
// A client may read first, and may add a parameter only if a note says so.
func difference(shown protocol.Request, got []received, notes string) string {
	isShown := func(r received) bool { return r.method == shown.Method && r.path == unescaped(shown.Path) }
	writes := slices.DeleteFunc(slices.Clone(got), func(r received) bool { return r.method == "GET" })
	// kubectl tries a POST after a GET that fails to become a stream.
	if shown.Method == "GET" && len(writes) == 1 && writes[0].path == unescaped(shown.Path) && shown.Go == "" {
		writes = nil
	}
	at := slices.IndexFunc(got, isShown)
	if at < 0 || len(writes) > 1 || len(writes) == 1 && !isShown(writes[0]) {
		return "another method or path"
	}
	want, _ := url.ParseQuery(shown.Query)
	if strings.Contains(notes, "`ports` inside the stream") {
		want.Del("ports")
	}
	sent := maps.Clone(got[at].query)
	maps.DeleteFunc(sent, func(name string, values []string) bool {
		return !want.Has(name) && strings.Contains(notes, "`"+name+"="+values[0]+"`")
	})
	if sent.Encode() != want.Encode() {
		return "other parameters"
	}
	var sentBody, shownBody map[string]any
	_, _ = json.Unmarshal([]byte(got[at].body), &sentBody), json.Unmarshal([]byte(shown.Body), &shownBody)
	for _, body := range []map[string]any{sentBody, shownBody} {
		if metadata, _ := body["metadata"].(map[string]any); metadata != nil {
			delete(metadata, "namespace")
		}
	}
	if shown.Body != "" && !reflect.DeepEqual(sentBody, shownBody) {
		return "another body"
	}
	return ""
}

func unescaped(path string) string {
	path, _ = url.PathUnescape(path)
	return path
}

func TestWhatIsShownSendsTheFormsRequest(t *testing.T) {
	e := explorer()
	resources := resourcesOf(t, e)
	server, all := newRecorder(t, resources), forms(resources)
	var requests []protocol.Request
	for _, form := range all {
		request := enginetest.Ask(t, e, protocol.Build{Call: form})
		if (form.DryRun || strings.Contains(form.Query, "dryRun=All")) != strings.Contains(request.Query, "dryRun=All") {
			t.Errorf("%+v has the query %q", form, request.Query)
		}
		requests = append(requests, request)
	}
	check := func(t *testing.T, work, reason string, script func(i int) string, notesCount bool) {
		shown := 0
		for i, request := range requests {
			notes := strings.Join(request.Notes, " ")
			if script(i) == "" {
				if !strings.Contains(notes, reason) {
					t.Errorf("%+v: nothing is shown, and no note says why", all[i])
				}
				continue
			}
			if shown++; !notesCount {
				notes = ""
			}
			write(t, filepath.Join(work, "object.json"), request.Body)
			got, output := server.run(t, work, script(i))
			if how := difference(request, got, notes); how != "" {
				t.Errorf("%s %s?%s\n%s\nsends %s: %v\n%s", request.Method, request.Path, request.Query, script(i), how, got, output)
			}
		}
		if t.Logf("%d of %d forms have one", shown, len(requests)); shown < len(requests)*3/4 {
			t.Error("too few are shown")
		}
	}
	t.Run("kubectl", func(t *testing.T) {
		need(t, "kubectl")
		check(t, t.TempDir(), "No kubectl command", func(i int) string { return requests[i].Kubectl }, true)
	})
	t.Run("Go", func(t *testing.T) {
		check(t, compile(t, requests), "No Go program", func(i int) string {
			if requests[i].Go == "" {
				return ""
			}
			return fmt.Sprint("./trials ", i)
		}, false)
	})
}

func TestAFormThatWouldMisleadIsRefused(t *testing.T) {
	for want, form := range map[string]protocol.Call{
		"ignores `dry-run`": {Verb: "delete", Query: "dry-run=server"},
		"ignores `dryrun`":  {Verb: "delete", Query: "dryrun=All"},
		"can't hold":        {Verb: "delete", Subresource: "proxy", Path: "/../../db"},
	} {
		form.GVK = pods
		if _, err := protocol.Ask(explorer(), protocol.Build{Call: form}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", form, err, want)
		}
	}
}

func TestCurlIsReadAsCurlSendsIt(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("curl isn't installed")
	}
	e, work := explorer(), t.TempDir()
	server := newRecorder(t, resourcesOf(t, e))
	write(t, filepath.Join(work, "delete.json"), "{}")
	for _, line := range []string{
		`curl POD`,
		`curl POD -X DELETE`,
		`curl -X DELETE POD`,
		`curl "POD?dryRun=All" -XDELETE`,
		`curl 'POD' --request DELETE | cat`,
		`curl -sSX PATCH POD -d '{}'`,
		`curl POD -skX 'DELETE'`,
		`curl -X GET POD -X DELETE`,
		"curl -s \\\n  POD \\\n  -X DELETE",
		`curl --url POD -X PUT --data-binary @delete.json`,
		`curl PODS -d @delete.json`,
		`curl --json '{"a": "GET /api/v1/nodes"}' PODS`,
		`curl -T delete.json POD`,
		`curl -o delete.json -H 'X-Why: delete it' -e http://127.0.0.1/api/v1/nodes POD`,
		`curl -H "Authorization: Bearer $(echo "a b" | cat)" "$SERVER/api/v1/namespaces/shop/pods/web" -X DELETE`,
		`curl -G PODS --data-urlencode 'labelSelector=app in (a,b)' -d limit=5`,
		`curl PODS -G -d dryRun=All -X DELETE`,
		`curl POD -X DELETE -d '{"kind": "DeleteOptions", "apiVersion": "v1", "dryRun": ["All"], "gracePeriodSeconds": 1000000}'`,
		`curl "POD?dryRun=All" -X DELETE -d '{"propagationPolicy": "Orphan"}'`,
		`curl POD # -X DELETE`,
		`curl POD && curl PODS -X DELETE; echo $(curl -X PATCH POD)`,
		`curl POD --next -X DELETE PODS`,
	} {
		line = strings.NewReplacer("PODS", server.URL+"/api/v1/namespaces/shop/pods", "POD", server.URL+"/api/v1/namespaces/shop/pods/web").Replace(line)
		got, output := server.run(t, work, line)
		read := enginetest.Ask(t, e, protocol.ReadCalls{Text: line})
		if len(read) != len(got) {
			t.Errorf("%s sends %v, and is read as %+v\n%s", line, got, read, output)
			continue
		}
		for i := range read {
			built := enginetest.Ask(t, e, protocol.Build{Call: read[i].Call})
			// The builder has an example in the place of any body.
			if built.Body = ""; difference(built, got[i:i+1], "") != "" {
				t.Errorf("%s sends %v, and is read as %s %s?%s", line, got[i], built.Method, built.Path, built.Query)
			}
		}
	}
}
