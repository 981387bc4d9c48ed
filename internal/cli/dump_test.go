package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/discovery"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/apiserver"
	"github.com/kindscope/kindscope/internal/cluster"
)

func TestDumpOfARealServer(t *testing.T) {
	programs := os.Getenv("KINDSCOPE_SERVER_DIR")
	if programs == "" {
		t.Skip("set KINDSCOPE_SERVER_DIR to a folder with kube-apiserver and etcd")
	}
	server, err := apiserver.Start(t.Context(), programs)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	config, err := cluster.Config(server.Kubeconfig, apiserver.Admin)
	if err != nil {
		t.Fatal(err)
	}
	client := discovery.NewDiscoveryClientForConfigOrDie(config).RESTClient()
	cats, _ := os.ReadFile("testdata/cats.yaml")
	for path, manifest := range map[string]string{
		"/apis/apiextensions.k8s.io/v1/customresourcedefinitions": strings.Replace(string(cats), "name: cats.example.com", "name: cats.example.com, annotations: {a: private-note}", 1),
		"/api/v1/namespaces/default/configmaps":                   "metadata: {name: private-name}",
		// Its Service doesn't exist, so the server has nothing to dial.
		"/apis/apiregistration.k8s.io/v1/apiservices": "metadata: {name: v1.down.example.com}\nspec: {group: down.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 1, service: {name: absent, namespace: default}}",
	} {
		body, _ := yaml.YAMLToJSON([]byte(manifest))
		if err := client.Post().AbsPath(path).SetHeader("Content-Type", "application/json").Body(body).Do(t.Context()).Error(); err != nil {
			t.Fatal(err)
		}
	}

	file := filepath.Join(t.TempDir(), "cluster.json")
	var content []byte
	// Discovery trails what was just created.
	for range 100 {
		run(t, "", "dump --kubeconfig", server.Kubeconfig, file).expect(t, 0)
		content, _ = os.ReadFile(file)
		if text := string(content); strings.Contains(text, "com.example.v2.Cat") && strings.Contains(text, "down.example.com/v1: unavailable") {
			break
		}
		time.Sleep(200 * time.Millisecond)
	}
	var header struct{ FormatVersion int }
	if err := json.Unmarshal(content, &header); err != nil || header.FormatVersion != 1 {
		t.Errorf("the format is %d: %v", header.FormatVersion, err)
	}
	for _, secret := range []string{config.BearerToken, strings.TrimPrefix(config.Host, "https://"), "private-n"} {
		if strings.Contains(string(content), secret) {
			t.Errorf("the dump holds %q", secret)
		}
	}
	const cat = "apiVersion: example.com/v2\nkind: Cat\nmetadata: {name: a}\nspec: {lives: 10}\n"
	run(t, "", "resolve pets --from", file).expect(t, 0, "cats.example.com", "down.example.com/v1: unavailable")
	run(t, cat+"---\n"+namespace, "validate - --from", file).expect(t, 1, "1 accepted, 1 rejected")

	run(t, "", "dump --context "+apiserver.Guest+" --kubeconfig", server.Kubeconfig, file).expect(t, 0, "CRDs: forbidden")
	run(t, cat, "validate - --from", file).expect(t, 1, "must be at most 9")
}

func TestDumpSaysWhatIsWrongWithItsKubeconfig(t *testing.T) {
	run(t, "", "dump --kubeconfig", filepath.Join(t.TempDir(), "absent")).expect(t, 2, "absent")
}
