package lesson

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/dev/apiserver"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// editor makes a document's changes in the file that `kubectl edit` has opened.
const editor = `#!/bin/sh
kubectl patch --local --filename="$1" --patch-file=document.yaml --output=yaml > edited.yaml && mv edited.yaml "$1"
`

var (
	comment   = regexp.MustCompile(`(?m)^# ((?:kubectl|helm) .*)`)
	printedAs = map[string]string{"created": "created", "configured": "updated", "edited": "updated", "unchanged": "unchanged"}
)

// terminal runs commands in a folder, against a throw-away server.
type terminal struct {
	*testing.T
	programs, folder, kubeconfig string
}

func (t terminal) write(name, text string) {
	path := filepath.Join(t.folder, name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
}

func (t terminal) run(line string) (string, error) {
	shell := exec.CommandContext(t.Context(), "sh", "-c", line)
	shell.Dir, shell.Env = t.folder, []string{"PATH=" + t.programs + ":/usr/bin:/bin", "HOME=" + t.folder, "TMPDIR=" + t.folder, "KUBECONFIG=" + t.kubeconfig, "KUBE_EDITOR=./editor"}
	output, err := shell.Output()
	return strings.TrimSpace(string(output)), err
}

// send runs a document's command. Helm gets a chart that lacks what Helm should add.
func (t terminal) send(document, namespace string) (string, error) {
	t.write("document.yaml", document)
	command := "kubectl apply"
	if match := comment.FindStringSubmatch(document); match != nil {
		command = match[1]
	}
	if strings.HasPrefix(command, "kubectl") {
		return t.run(command + " --filename=document.yaml --namespace=" + namespace)
	}
	t.write("chart/Chart.yaml", chartFile)
	t.write("chart/templates/object.yaml", asRendered(document))
	return t.run("cd chart && " + command + " --namespace=" + namespace)
}

type configMap struct {
	Metadata metav1.ObjectMeta
	Data     map[string]string
}

// stored is the live object of the last document that was sent, and is empty if there is none.
func (t terminal) stored(namespace string) (object configMap) {
	output, err := t.run("kubectl get --ignore-not-found --show-managed-fields --output=json --filename=document.yaml --namespace=" + namespace)
	if err = cmp.Or(err, json.Unmarshal([]byte(cmp.Or(output, "{}")), &object)); err != nil {
		t.Fatalf("kubectl get gives %q, %v", output, err)
	}
	return object
}

// The engine holds each lesson to its promises, and this holds the engine to kubectl, Helm and a server, on the same scripts.
func TestScriptsEndAsOnARealServer(t *testing.T) {
	programs := os.Getenv("KINDSCOPE_SERVER_DIR")
	if programs == "" {
		t.Skip("set KINDSCOPE_SERVER_DIR to a folder with kube-apiserver, etcd, kubectl and helm")
	}
	server, err := apiserver.Start(t.Context(), programs)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	shell := terminal{t, programs, t.TempDir(), server.Kubeconfig}
	shell.write("editor", editor)
	var scripts []string
	for _, lesson := range builtIn(t) {
		walk(lesson.Body, func(m *protocol.Markup) {
			tool, script := m.Tool, m.Text
			if m.Quiz != nil {
				tool, script = m.Quiz.Tool, strings.ReplaceAll(m.Quiz.Input, "{answer}", m.Quiz.Solution)
			}
			if m.Tag != "try" && (tool == "merge" || tool == "owners") {
				scripts = append(scripts, script)
			}
		})
	}
	for i, script := range scripts {
		shell.compare(script, fmt.Sprint("script-", i))
	}
	if len(scripts) == 0 {
		t.Error("no lesson has a script")
	}
	shell.checkClientSideHelm()
}

// checkClientSideHelm covers what a lesson says of a release that wasn't applied server-side, which the engine doesn't run.
func (t terminal) checkClientSideHelm() {
	const namespace, object = "default", "\n{apiVersion: v1, kind: ConfigMap, metadata: {name: shop}, data: {country: %s}}"
	for _, command := range [][2]string{{"helm install shop . --server-side=false", "SE"}, {"kubectl edit", "DK"}, {"helm upgrade shop .", "SE"}} {
		if output, err := t.send("# "+command[0]+fmt.Sprintf(object, command[1]), namespace); err != nil {
			t.Fatalf("%s gives %q, %v", command[0], output, err)
		}
	}
	if stored := t.stored(namespace); stored.Data["country"] != "SE" || stored.Metadata.Annotations[protocol.LastApplied] != "" {
		t.Errorf("the upgrade leaves %v, %v", stored.Data, stored.Metadata.Annotations)
	}
}

func (t terminal) compare(script, namespace string) {
	steps, err := protocol.Ask(engine(), protocol.Run{Tool: "owners", Input: script})
	if _, refusal := t.run("kubectl create namespace " + namespace); err != nil || refusal != nil {
		t.Fatal(err, refusal)
	}
	for at, document := range strings.Split(script, "\n---\n") {
		output, err := t.send(document, namespace)
		if steps[at].Failure != "" {
			if err == nil {
				t.Errorf("%s\nstops the example, but its command gives %q", document, output)
			}
			return
		}
		got, want := printedAs[output[strings.LastIndexByte(output, ' ')+1:]], steps[at].Facts[0].Value
		// Helm and a server-side apply don't say what they did.
		if (err != nil) != (want == protocol.Rejected) || got != "" && got != want {
			t.Errorf("%s\nis %s, but its command gives %q, %v", document, want, output, err)
		}
		if err == nil && strings.HasPrefix(document, "# helm ") {
			t.compareMetadata(document, namespace)
		}
	}
	var got []string
	for _, fact := range steps[len(steps)-1].Facts {
		if strings.HasPrefix(fact.Name, "data.") && fact.Value != "nobody" {
			got = append(got, fact.Name+": "+fact.Value)
		}
	}
	if want := t.stored(namespace).owners(); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("%s\nleaves %q, but on a server %q", script, got, want)
	}
}

func (t terminal) compareMetadata(document, namespace string) {
	var shown configMap
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(document, "namespace: default", "namespace: "+namespace)), &shown); err != nil {
		t.Fatal(err)
	}
	if stored := t.stored(namespace).Metadata; !maps.Equal(stored.Labels, shown.Metadata.Labels) || !maps.Equal(stored.Annotations, shown.Metadata.Annotations) {
		t.Errorf("%s\nhas other metadata than Helm sends: %v, %v", document, stored.Labels, stored.Annotations)
	}
}

func (c configMap) owners() (facts []string) {
	for key := range c.Data {
		var owners []string
		for _, entry := range c.Metadata.ManagedFields {
			if encoded, _ := json.Marshal(entry.FieldsV1); strings.Contains(string(encoded), `"f:`+key+`"`) {
				owners = append(owners, entry.Manager)
			}
		}
		facts = append(facts, "data."+key+": "+strings.Join(slices.Sorted(slices.Values(owners)), ", "))
	}
	return slices.Sorted(slices.Values(facts))
}
