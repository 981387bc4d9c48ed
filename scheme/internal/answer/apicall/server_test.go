package apicall_test

import (
	"context"
	"encoding/json"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kindscope/kindscope/internal/dev/apiserver"
	"github.com/kindscope/kindscope/internal/dev/enginetest"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// trials are calls, each with what both its command and its program print on a server that has the objects of setUp.
var trials = [][2]string{
	{"GET /api/v1/namespaces/shop/pods/web", "web"},
	{"GET /api/v1/pods?labelSelector=run+in+(web)&limit=5", "web"},
	{"GET /api/v1/namespaces/shop/pods?resourceVersion=0&timeoutSeconds=1&watch=true", "ADDED"},
	{"GET /apis/apps/v1/namespaces/shop/deployments/web/scale", "web"},
	{"PUT /apis/apps/v1/namespaces/shop/deployments/web/scale", "Scale"},
	{"PATCH /apis/apps/v1/namespaces/shop/deployments/web/scale?dryRun=All", "web"},
	{"PUT /apis/apps/v1/namespaces/shop/deployments/web/status", "Deployment"},
	{"PATCH /apis/apps/v1/namespaces/shop/deployments/web/status", "web"},
	{"PUT /apis/apps/v1/namespaces/shop/deployments/web", "web"},
	{"PUT /apis/apps/v1/namespaces/shop/deployments/web?fieldManager=mine", "Deployment"},
	{"PATCH /apis/apps/v1/namespaces/shop/deployments/web?fieldManager=mine&force=true", "web"},
	{"POST /apis/apps/v1/namespaces/shop/deployments?dryRun=All", "example"},
	{"POST /api/v1/namespaces?dryRun=All&fieldValidation=Strict", "example"},
	{"PUT /api/v1/namespaces/shop/finalize?dryRun=All", "Namespace"},
	{"POST /api/v1/namespaces/shop/pods/web/eviction?dryRun=All", "Success"},
	{"POST /api/v1/namespaces/shop/pods/web/binding?dryRun=All", "Success"},
	{"POST /api/v1/namespaces/shop/serviceaccounts/default/token", "expirationTimestamp"},
	{"GET /api/v1/namespaces/shop/pods/web/log", ""},
	{"DELETE /api/v1/namespaces/shop/pods/web?dryRun=All", "deleted"},
	{"DELETE /api/v1/namespaces/shop/pods?dryRun=All&labelSelector=run%3Dweb", ""},
	{"GET /api/v1/namespaces/shop/pods/web/status", "web"},
}

const setUp = `kubectl create namespace shop && kubectl -n shop create serviceaccount default &&
kubectl -n shop run web --image=web && kubectl -n shop create deployment web --image=web`

func buildTrials(t *testing.T) (requests []protocol.Request) {
	e := explorer()
	for _, trial := range trials {
		requests = append(requests, enginetest.Ask(t, e, protocol.Build{Call: enginetest.Ask(t, e, protocol.ReadCalls{Text: trial[0]})[0].Call}))
	}
	return requests
}

// overlay puts the programs inside this module, for its dependencies, without writing to it.
// They become files of one program, which takes a number, since linking each would take long.
func overlay(t *testing.T, requests []protocol.Request) string {
	here, _ := os.Getwd()
	files, mains := map[string]string{}, ""
	for i, request := range requests {
		if request.Go == "" {
			continue
		}
		if formatted, err := format.Source([]byte(request.Go)); err != nil || string(formatted) != request.Go {
			t.Errorf("gofmt changes the program: %v\n%s", err, request.Go)
		}
		name := fmt.Sprint("trial", i)
		files[name+".go"] = strings.NewReplacer("func main", "func "+name, "check(", name+"Check(").Replace(request.Go)
		mains += fmt.Sprintf(`"%d": %s, `, i, name)
	}
	files["main.go"] = "package main\nimport \"os\"\nfunc main() { map[string]func(){" + mains + "}[os.Args[1]]() }\n"
	replacements := map[string]string{}
	for name, text := range files {
		replacements[filepath.Join(here, "trials", name)] = write(t, filepath.Join(t.TempDir(), "main.go"), text)
	}
	encoded, _ := json.Marshal(map[string]any{"Replace": replacements})
	return write(t, filepath.Join(t.TempDir(), "overlay.json"), string(encoded))
}

// compile returns a folder with the program `trials`.
func compile(t *testing.T, requests []protocol.Request) string {
	work := t.TempDir()
	if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-overlay", overlay(t, requests), "-o", work, "./trials").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return work
}

func write(t *testing.T, path, text string) string {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCommandsAndProgramsWorkOnARealServer(t *testing.T) {
	programs := os.Getenv("KINDSCOPE_SERVER_DIR")
	if _, err := os.Stat(filepath.Join(programs, "kubectl")); programs == "" || err != nil {
		t.Skip("set KINDSCOPE_SERVER_DIR to a folder with kube-apiserver, etcd and kubectl")
	}
	requests := buildTrials(t)
	work := compile(t, requests)
	server, err := apiserver.Start(t.Context(), programs)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	run := func(script, want string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		shell := exec.CommandContext(ctx, "sh", "-ec", script)
		shell.Dir, shell.Env = work, []string{"PATH=" + programs, "HOME=" + work, "KUBECONFIG=" + server.Kubeconfig}
		if output, err := shell.CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
			t.Errorf("%s: %v, and %q is wanted of\n%s", script, err, want, output)
		}
	}
	run(setUp, "created")
	for i, request := range requests {
		write(t, filepath.Join(work, "object.json"), request.Body)
		if request.Kubectl != "" {
			run(request.Kubectl, trials[i][1])
		}
		run(fmt.Sprintf("./trials %d # %s", i, trials[i][0]), trials[i][1])
	}
}
