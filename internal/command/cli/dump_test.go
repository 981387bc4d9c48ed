package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/command/kubeclient"
	"github.com/kindscope/kindscope/internal/dev/apiserver"
)

func realServer(t *testing.T) (*apiserver.Server, *rest.Config, rest.Interface) {
	programs := os.Getenv("KINDSCOPE_SERVER_DIR")
	if programs == "" {
		t.Skip("set KINDSCOPE_SERVER_DIR to a folder with kube-apiserver and etcd")
	}
	server, err := apiserver.Start(t.Context(), programs)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	config, err := kubeclient.Config(server.Kubeconfig, apiserver.Admin)
	if err != nil {
		t.Fatal(err)
	}
	return server, config, discovery.NewDiscoveryClientForConfigOrDie(config).RESTClient()
}

func create(t *testing.T, client rest.Interface, path, manifest string) {
	body, _ := yaml.YAMLToJSON([]byte(manifest))
	if err := client.Post().AbsPath(path).SetHeader("Content-Type", "application/json").Body(body).Do(t.Context()).Error(); err != nil {
		t.Fatal(err)
	}
}

func saved(t *testing.T, snapshot result) string {
	live := filepath.Join(t.TempDir(), "live.yaml")
	if err := os.WriteFile(live, []byte(snapshot.stdout), 0o600); err != nil {
		t.Fatal(err)
	}
	return live
}

func TestSnapshotOfARealServer(t *testing.T) {
	server, _, client := realServer(t)
	create(t, client, "/api/v1/namespaces", "metadata: {name: shop}")
	create(t, client, "/api/v1/namespaces/shop/secrets", "metadata: {name: keys, annotations: {objectset.rio.cattle.io/applied: H4sIprivate, meta.helm.sh/release-name: shop-1}}\ntype: example.com/a\nstringData: {password: hunter2}")
	create(t, client, "/api/v1/namespaces/shop/configmaps", "metadata: {name: unrelated}")
	create(t, client, "/api/v1/namespaces/shop/limitranges", "metadata: {name: small}\nspec: {limits: [{type: Container, max: {cpu: 1}}]}")
	const input = `{apiVersion: v1, kind: Secret, metadata: {name: keys, namespace: shop}, type: example.com/b}
---
{apiVersion: v1, kind: Pod, metadata: {name: big, namespace: shop}, spec: {containers: [{name: a, image: b, resources: {limits: {cpu: 2}}}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: lost, namespace: absent}}
`
	snapshot := run(t, input, "snapshot - --kubeconfig", server.Kubeconfig)
	for _, private := range []string{"hunter2", "aHVudGVyMg", "unrelated", "H4sIprivate"} {
		if snapshot.status != 0 || strings.Contains(snapshot.stdout, private) {
			t.Errorf("%s is in the snapshot:\n%s%s", private, snapshot.stdout, snapshot.stderr)
		}
	}
	snapshot.expect(t, 0, "shop-1")
	run(t, input, "validate - --live", saved(t, snapshot)).expect(t, 1, "[immutable-field]", "maximum cpu usage per Container is 1", `namespaces "absent" not found`, "0 accepted, 3 rejected")

	// The Namespace has been asked for already when its own turn comes.
	const withNamespace = input + "---\n{apiVersion: v1, kind: Namespace, metadata: {name: shop}}\n"
	for _, format := range []string{"text", "json"} {
		refused := run(t, withNamespace, "snapshot - -o "+format+" --context "+apiserver.Guest+" --kubeconfig", server.Kubeconfig)
		refused.expect(t, 0, "Not in the snapshot: Secret keys in shop: forbidden.")
		run(t, withNamespace, "plan - --live", saved(t, refused)).expect(t, 0, "0 to create, 0 to update, 0 unchanged, 0 rejected, 4 unchecked", "[unknown-live]")
	}
}

func TestTheFirstServerSideApplyAgreesWithKubectl(t *testing.T) {
	server, _, _ := realServer(t)
	kubectl := func(stdin, line string) string {
		process := exec.CommandContext(t.Context(), filepath.Join(os.Getenv("KINDSCOPE_SERVER_DIR"), "kubectl"), strings.Fields(line)...)
		process.Stdin, process.Env = strings.NewReader(stdin), []string{"HOME=" + t.TempDir(), "KUBECONFIG=" + server.Kubeconfig}
		output, err := process.CombinedOutput()
		if err != nil {
			t.Fatalf("kubectl %s: %v\n%s", line, err, output)
		}
		return string(output)
	}
	for _, manager := range []string{"kubectl", "ci"} {
		const older, newer = "{dropped: a, mode: a}}", "{added: b, mode: a}}"
		const start = "{apiVersion: v1, kind: ConfigMap, metadata: {name: \"${NAME}\"}, data: "
		named, flags := strings.ReplaceAll(start, "${NAME}", manager), " --server-side --field-manager "+manager
		kubectl("---\n"+named+older, "apply -f -")
		live := saved(t, run(t, "---\n"+start+newer, "snapshot - --var NAME="+manager+" --kubeconfig", server.Kubeconfig))
		kubectl("---\n"+named+newer, "apply -f -"+flags)
		if data := kubectl("", "get configmap -o jsonpath={.data} "+manager); data != `{"added":"b","mode":"a"}` {
			t.Errorf("%s: the server holds %s", manager, data)
		}
		run(t, "---\n"+start+newer, "plan - --var NAME="+manager+flags+" --live", live).expect(t, 0, "- data.dropped: a", "+ data.added: b")
	}
}

func TestAFailedSnapshotIsNoEmptyCluster(t *testing.T) {
	t.Chdir(t.TempDir())
	failed := run(t, namespace, "snapshot - --kubeconfig absent")
	failed.expect(t, 2, "absent")
	write(t, map[string]string{"live.yaml": failed.stdout})
	run(t, namespace, "plan - --live live.yaml").expect(t, 0, "the snapshot failed", "0 to create", "1 unchecked")
}

func TestDumpOfARealServer(t *testing.T) {
	server, config, client := realServer(t)
	cats, _ := os.ReadFile("testdata/cats.yaml")
	for path, manifest := range map[string]string{
		"/apis/apiextensions.k8s.io/v1/customresourcedefinitions": strings.Replace(string(cats), "name: cats.example.com", "name: cats.example.com, annotations: {a: private-note}", 1),
		"/api/v1/namespaces/default/configmaps":                   "metadata: {name: private-name}",
		// Its Service doesn't exist, so the server has nothing to dial.
		"/apis/apiregistration.k8s.io/v1/apiservices": "metadata: {name: v1.down.example.com}\nspec: {group: down.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 1, service: {name: absent, namespace: default}}",
	} {
		create(t, client, path, manifest)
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
