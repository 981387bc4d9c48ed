package apicall_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// received is a request as a server takes it. The options in a DELETE's body stand in for those in its query.
type received struct {
	method, path string
	query        url.Values
	body         string
}

func (r received) String() string {
	return r.method + " " + r.path + "?" + r.query.Encode() + " " + r.body
}

// recorder is a server on loopback that notes each request for a resource, and answers just enough for a client to go on.
type recorder struct {
	*httptest.Server
	resources []protocol.Resource
	documents map[string]any
	mutex     sync.Mutex
	requests  []received
}

func newRecorder(t *testing.T, resources []protocol.Resource) *recorder {
	r := &recorder{resources: resources, documents: discoveryOf(resources)}
	r.Server = httptest.NewServer(r)
	t.Cleanup(r.Close)
	return r
}

// discoveryOf also has enough OpenAPI for kubectl to leave validation to the server.
func discoveryOf(resources []protocol.Resource) map[string]any {
	type object = map[string]any
	groups, schemas := &metav1.APIGroupList{}, object{}
	documents := object{"/api": metav1.APIVersions{Versions: []string{"v1"}}, "/apis": groups, "/openapi/v3": object{"paths": schemas}}
	for _, resource := range resources {
		root := "/apis/" + resource.APIVersion()
		if resource.Group == "" {
			root = "/api/v1"
		}
		if documents[root] == nil {
			documents[root], documents["/openapi/v3"+root] = &metav1.APIResourceList{GroupVersion: resource.APIVersion()}, object{"openapi": "3.0.0", "paths": object{}}
			schemas[root[1:]] = object{"serverRelativeURL": "/openapi/v3" + root}
			if version := (metav1.GroupVersionForDiscovery{GroupVersion: resource.APIVersion(), Version: resource.Version}); resource.Group != "" {
				groups.Groups = append(groups.Groups, metav1.APIGroup{Name: resource.Group, Versions: []metav1.GroupVersionForDiscovery{version}, PreferredVersion: version})
			}
		}
		list := documents[root].(*metav1.APIResourceList)
		list.APIResources = append(list.APIResources, metav1.APIResource{Name: resource.Resource, Kind: resource.Kind, Namespaced: resource.Namespaced, Verbs: resource.Verbs})
		documents["/openapi/v3"+root].(object)["paths"].(object)[root+"/"+resource.Resource] = object{"patch": object{
			"x-kubernetes-group-version-kind": object{"group": resource.Group, "version": resource.Version, "kind": resource.Kind},
			"parameters":                      []object{{"name": "fieldValidation", "in": "query"}},
		}}
	}
	return documents
}

func (r *recorder) ServeHTTP(w http.ResponseWriter, asked *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	info, _ := (&request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}).NewRequestInfo(asked)
	at := slices.IndexFunc(r.resources, func(known protocol.Resource) bool { return known.Resource == info.Resource })
	if at < 0 {
		_ = json.NewEncoder(w).Encode(r.documents[asked.URL.Path])
		return
	}
	body, _ := io.ReadAll(asked.Body)
	r.note(received{asked.Method, asked.URL.Path, asked.URL.Query(), string(body)})
	switch kind := r.resources[at]; {
	case asked.Header.Get("Upgrade") != "" || info.Verb == "watch" || asked.Method == http.MethodDelete:
		// A client that is refused neither waits nor tries another way.
		w.WriteHeader(http.StatusForbidden)
	case info.Verb == "list":
		_, _ = fmt.Fprintf(w, `{"apiVersion": %q, "kind": "%sList", "items": []}`, kind.APIVersion(), kind.Kind)
	default:
		_, _ = fmt.Fprintf(w, `{"apiVersion": %q, "kind": %q, "metadata": {"name": %q, "namespace": %q, "resourceVersion": "1"},
			"spec": {"containers": [{"name": "NAME", "stdin": true}]}, "status": {"phase": "Running"}}`, kind.APIVersion(), kind.Kind, info.Name, info.Namespace)
	}
}

func (r *recorder) note(got received) {
	var options metav1.DeleteOptions
	if got.method == http.MethodDelete && json.Unmarshal([]byte(got.body), &options) == nil {
		for _, name := range []string{"dryRun", "propagationPolicy", "gracePeriodSeconds"} {
			got.query.Del(name)
		}
		inBody, _ := metav1.ParameterCodec.EncodeParameters(&options, metav1.SchemeGroupVersion)
		for name, values := range inBody {
			got.query[name] = values
		}
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.requests = append(r.requests, got)
}

// run gives a script to a shell whose only cluster is the recorder, and returns the requests that came of it.
func (r *recorder) run(t *testing.T, work, script string) (requests []received, output string) {
	kubeconfig := write(t, filepath.Join(work, "kubeconfig"), fmt.Sprintf(
		`{"current-context": "a", "clusters": [{"name": "a", "cluster": {"server": %q}}], "contexts": [{"name": "a", "context": {"cluster": "a", "namespace": "elsewhere"}}]}`, r.URL))
	shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
	shell.Dir, shell.Env = work, []string{"PATH=" + searchPath(), "HOME=" + work, "KUBECONFIG=" + kubeconfig, "SERVER=" + r.URL}
	// Many requests are refused, so only what was sent counts.
	printed, _ := shell.CombinedOutput()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	requests, r.requests = r.requests, nil
	return requests, string(printed)
}

func searchPath() string {
	return strings.TrimPrefix(os.Getenv("KINDSCOPE_SERVER_DIR")+":"+os.Getenv("PATH"), ":")
}

// need skips a test without a program, unless the folder of programs should have had it.
func need(t *testing.T, name string) {
	folder := os.Getenv("KINDSCOPE_SERVER_DIR")
	if _, err := exec.LookPath(filepath.Join(folder, name)); err != nil && folder != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s isn't installed", name)
	}
}
