package lesson

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindscope/kindscope/internal/dev/apiserver"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// editor makes a document's changes in the file that `kubectl edit` has opened.
const editor = `#!/bin/sh
kubectl patch --local --filename="$1" --patch-file=document.yaml --output=yaml > edited.yaml && mv edited.yaml "$1"
`

var (
	comment   = regexp.MustCompile(`(?m)^# (kubectl .*)`)
	printedAs = map[string]string{"created": "created", "configured": "updated", "edited": "updated", "unchanged": "unchanged"}
)

// The engine holds each lesson to its promises, and this holds the engine to kubectl and a server, on the same scripts.
func TestScriptsEndAsOnARealServer(t *testing.T) {
	programs := os.Getenv("KINDSCOPE_SERVER_DIR")
	if programs == "" {
		t.Skip("set KINDSCOPE_SERVER_DIR to a folder with kube-apiserver, etcd and kubectl")
	}
	server, err := apiserver.Start(t.Context(), programs)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	work := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(work, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	run := func(line string) (string, error) {
		shell := exec.CommandContext(t.Context(), "sh", "-c", line)
		shell.Dir, shell.Env = work, []string{"PATH=" + programs + ":/usr/bin:/bin", "HOME=" + work, "TMPDIR=" + work, "KUBECONFIG=" + server.Kubeconfig, "KUBE_EDITOR=./editor"}
		output, err := shell.Output()
		return strings.TrimSpace(string(output)), err
	}
	write("editor", editor)
	var scripts []string
	for _, lesson := range builtIn(t) {
		walk(lesson.Body, func(m *protocol.Markup) {
			if m.Promise != nil && (m.Tool == "merge" || m.Tool == "owners") {
				scripts = append(scripts, m.Text)
			}
		})
	}
	for i, script := range scripts {
		steps, err := protocol.Ask(engine(), protocol.Run{Tool: "owners", Input: script})
		namespace := fmt.Sprint("script-", i)
		if _, refusal := run("kubectl create namespace " + namespace); err != nil || refusal != nil {
			t.Fatal(err, refusal)
		}
		onDocument := " --filename=document.yaml --namespace=" + namespace
		for at, document := range strings.Split(script, "\n---\n") {
			write("document.yaml", document)
			output, err := run(comment.FindStringSubmatch(document)[1] + onDocument)
			got, want := printedAs[output[strings.LastIndexByte(output, ' ')+1:]], steps[at].Facts[0].Value
			// A server-side apply doesn't say what it did.
			if (err != nil) != (want == protocol.Rejected) || got != "" && got != want {
				t.Errorf("%s\nis %s, but kubectl gives %q, %v", document, want, output, err)
			}
		}
		var stored struct {
			Metadata metav1.ObjectMeta
			Data     map[string]string
		}
		if output, _ := run("kubectl get --show-managed-fields --output=json" + onDocument); json.Unmarshal([]byte(output), &stored) != nil {
			t.Fatalf("kubectl get gives %q", output)
		}
		var want, got []string
		for key := range stored.Data {
			var owners []string
			for _, entry := range stored.Metadata.ManagedFields {
				if encoded, _ := json.Marshal(entry.FieldsV1); strings.Contains(string(encoded), `"f:`+key+`"`) {
					owners = append(owners, entry.Manager)
				}
			}
			want = append(want, "data."+key+": "+strings.Join(slices.Sorted(slices.Values(owners)), ", "))
		}
		for _, fact := range steps[len(steps)-1].Facts {
			if strings.HasPrefix(fact.Name, "data.") && fact.Value != "nobody" {
				got = append(got, fact.Name+": "+fact.Value)
			}
		}
		if slices.Sort(want); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Errorf("%s\nleaves %q, but on a server %q", script, got, want)
		}
	}
	if len(scripts) == 0 {
		t.Error("no lesson has a script")
	}
}
