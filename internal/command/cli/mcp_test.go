package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kindscope/kindscope/internal/command/mcp"
	"github.com/kindscope/kindscope/internal/dev/slip"
)

type toolArguments = map[string]any

// callTool returns a tool's text, with "! " before that of an error.
func callTool(ctx context.Context, client *sdk.ClientSession, tool string, arguments any) string {
	result, err := client.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return "!! " + err.Error()
	} else if text := result.Content[0].(*sdk.TextContent).Text; !result.IsError {
		return text
	}
	return "! " + result.Content[0].(*sdk.TextContent).Text
}

type mcpClientKey struct{}

// mcpClient runs one of these in a script:
//
//	mcp start ARG...       starts `kindscope mcp` as a child process, and connects the SDK's client to it
//	mcp TOOL NAME=VALUE... calls a tool, and adds its answer to `printed`. A VALUE of <FILE is that file's text.
func mcpClient(ts *testscript.TestScript, _ bool, args []string) {
	client := ts.Value(mcpClientKey{}).(**sdk.ClientSession)
	addToPrinted(ts, "$ mcp "+strings.Join(args, " ")+"\n")
	if args[0] == "start" {
		server := exec.Command("kindscope", append([]string{"mcp"}, args[1:]...)...)
		server.Dir = ts.MkAbs(".")
		for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData", "KUBECONFIG"} {
			server.Env = append(server.Env, name+"="+ts.Getenv(name))
		}
		session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(context.Background(), &sdk.CommandTransport{Command: server}, nil)
		ts.Check(err)
		ts.Defer(func() { ts.Check(session.Close()) })
		*client = session
		return
	}
	arguments := toolArguments{}
	for _, pair := range args[1:] {
		name, value, _ := strings.Cut(pair, "=")
		if arguments[name] = value; value == "true" {
			arguments[name] = true
		} else if file, isFile := strings.CutPrefix(value, "<"); isFile {
			arguments[name] = ts.ReadFile(file)
		}
	}
	addToPrinted(ts, callTool(context.Background(), *client, args[0], arguments)+"\n")
}

// startMCP runs the server in this process, in an empty folder and without packs.
func startMCP(t *testing.T) *sdk.ClientSession {
	t.Chdir(t.TempDir())
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	status := make(chan int)
	go func() { status <- Run(context.Background(), "test", []string{"mcp"}, serverIn, serverOut, os.Stderr) }()
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err, status := client.Close(), <-status; err != nil || status != exitOK {
			t.Errorf("the server ended with %v and the status %d", err, status)
		}
	})
	return client
}

func writeTree(t *testing.T, files map[string]string) {
	t.Helper()
	for name := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	write(t, files)
}

func TestMCPToolsAreReadOnlyAndNeedOnlyTheirOwnArguments(t *testing.T) {
	listed, err := startMCP(t).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, tool := range listed.Tools {
		if got = append(got, fmt.Sprint(tool.Name, " ", tool.InputSchema.(map[string]any)["required"])); !tool.Annotations.ReadOnlyHint || *tool.Annotations.OpenWorldHint {
			t.Errorf("%s has %+v", tool.Name, tool.Annotations)
		}
	}
	if want := []string{"compare [old new]", "explain [path]", "resolve [name]", "search [query]", "starter [kind]", "validate <nil>"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestMCPAnswersAreShortAndSayWhatTheyLack(t *testing.T) {
	client := startMCP(t)
	var warned, rejected strings.Builder
	for i := range 2500 {
		fmt.Fprintf(&warned, "---\n{apiVersion: v1, kind: Endpoints, metadata: {name: a%d}}\n", i)
		fmt.Fprintf(&rejected, "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: A%d}}\n", i)
	}
	for _, c := range []struct {
		tool      string
		arguments toolArguments
		// The answer has these in its first line, anywhere, and in its last line.
		first, within, last string
	}{
		{"validate", toolArguments{"manifest": warned.String() + rejected.String()}, `error: metadata.name: "A0"`, "2500 errors, 2500 warnings", "of 5000 problems"},
		{"validate", toolArguments{"manifest": namespace + "? " + strings.Repeat("long", 100_000) + "\n: a\n"}, "[unknown-field]", "1 rejected", ""},
		{"explain", toolArguments{"path": "pod.spec"}, "Pod", "\n  volumes <[]Volume>", "Left out: the details of"},
		{"explain", toolArguments{"path": "pod", "recursive": true}, "Pod", "\n  status <PodStatus>", "Left out: the details of 5 fields"},
		{"search", toolArguments{"query": "a"}, "APIService", "", "matches. Add a word"},
		{"compare", toolArguments{"old": "1.20", "new": "1.37"}, "1.20 -> Kubernetes 1.37", "PodSecurityPolicy is no longer served", "lines. Breaking changes come first"},
		{"resolve", toolArguments{"name": strings.Repeat("a", 100_000)}, "! only the argument `manifest`", "", ""},
		{"resolve", toolArguments{strings.Repeat("a", 100_000): "a"}, "! there is no argument", "bytes left out", "this tool takes `name`, `release`"},
		{"explain", toolArguments{"path": "pod", "release": 1.3}, "! the argument `release` must be a string", "", ""},
		{"explain", toolArguments{"path": "pod", "recursive": "yes"}, "! the argument `recursive` must be true or false", "", ""},
		{"search", nil, "! the argument `query` is missing", "", ""},
	} {
		got := callTool(t.Context(), client, c.tool, c.arguments)
		lines := strings.Split(got, "\n")
		if len(got) > mcp.MaxAnswerBytes || !strings.Contains(lines[0], c.first) || !strings.Contains(got, c.within) || !strings.Contains(lines[len(lines)-1], c.last) {
			t.Errorf("%s %.100s gives %d bytes:\n%s", c.tool, fmt.Sprint(c.arguments), len(got), got)
		}
	}
}

func TestMCPAnswersShowNoSecretsValue(t *testing.T) {
	client := startMCP(t)
	files := map[string]string{
		"secret.yaml":                  leakySecret,
		"generated/kustomization.yaml": "secretGenerator: [{name: a, envs: [login.env], files: [key.yaml]}]\n",
		"generated/login.env":          "A=hunter2\nb c hunter2\nA=hunter2\n",
		"generated/key.yaml":           "password: hunter2: a\n",
		"literal/kustomization.yaml":   "secretGenerator: [{name: a, literals: [hunter2]}]\n",
		"unused/.env":                  "A=hunter2\n",
		"unused/production.yaml":       "password: hunter2\n",
		"schema/values.schema.json":    `{"properties": {"password": {"pattern": "^a$"}}}`,
		"loop/templates/loop.yaml":     "{{ range .Values.password }}{{ end }}",
		"unknown/templates/fail.yaml":  "{{ fail .Values.dsn }}",
	}
	for chart, values := range map[string]string{
		"syntax": "password: hunter2: a", "alias": "password: *hunter2", "tag": "password: !!int hunter2", "number": "password: 918273645",
		"rendered": `password: "hunter2: a"`, "schema": "password: horse", "loop": "password: horse", "unknown": "dsn: db://a:hunter2@b",
	} {
		files[chart+"/Chart.yaml"], files[chart+"/values.yaml"] = "{apiVersion: v2, name: a, version: 1.0.0}", values
		files[chart+"/templates/secret.yaml"] = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  password: {{ .Values.password }}\n"
	}
	writeTree(t, files)
	check := func(tool string, arguments toolArguments) string {
		got := callTool(t.Context(), client, tool, arguments)
		if leak.MatchString(got) {
			t.Errorf("%s %v:\n%s", tool, arguments, got)
		}
		return got
	}
	for name := range files {
		if got := check("validate", toolArguments{"path": name}); !strings.Contains(got, "error: ") {
			t.Errorf("%s has no error to give a value away:\n%s", name, got)
		}
		check("compare", toolArguments{"old": name, "new": "1.37"})
	}
	random := rand.New(rand.NewPCG(2027, 1))
	lines := strings.Split(leakySecret, "\n")
	for at := range lines {
		_, slipped := slip.In(random, lines[at])
		check("validate", toolArguments{"manifest": strings.Join(slices.Concat(lines[:at], slipped, lines[at+1:]), "\n")})
	}
	const asJSON = `{"apiVersion": "v1", "kind": "Secret", "stringData": {"pin": "hunter2"}}`
	for _, misplaced := range []toolArguments{{"manifest": json.RawMessage(asJSON)}, {"path": asJSON}, {"path": leakySecret}} {
		check("validate", misplaced)
	}
}

func TestMCPCallsLeaveEachOtherAlone(t *testing.T) {
	client := startMCP(t)
	const job = "{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: a}}\n"
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: cats.example.com}, spec: {group: example.com, scope: Cluster,
		names: {kind: Cat, plural: cats}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
	const cat = "{apiVersion: example.com/v1, kind: Cat, metadata: {name: a}}\n"
	questions := []toolArguments{{"manifest": job, "release": "1.20"}, {"manifest": job}, {"manifest": "# Both.\n" + crd + "\n---\n" + cat}, {"manifest": cat}}
	var want []string
	for _, question := range questions {
		want = append(want, callTool(t.Context(), client, "validate", question))
	}
	if want[0] == want[1] || !strings.Contains(want[2], "2 accepted") || !strings.Contains(want[3], "[unknown-kind]") {
		t.Fatalf("got %q", want)
	}
	var calls sync.WaitGroup
	for i := range 3 * len(questions) {
		calls.Go(func() {
			if got := callTool(t.Context(), client, "validate", questions[i%len(questions)]); got != want[i%len(questions)] {
				t.Errorf("got\n%s\nwant\n%s", got, want[i%len(questions)])
			}
		})
	}
	calls.Wait()
}

// The build never ends by itself, so the test ends only if cancelling the call ends the build.
func TestACancelledMCPCallEndsItsBuild(t *testing.T) {
	t.Chdir(t.TempDir())
	writeTree(t, map[string]string{
		"endless/Chart.yaml":       "{apiVersion: v2, name: a, version: 1.0.0}",
		"endless/templates/a.yaml": "{{ range until 100000 }}{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}{{ end }}",
		".kindscope.yaml":          "build-timeout: 0s\n",
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Second/2)
	defer cancel()
	if answer, err := new(mcpTools).Validate(ctx, mcp.Validate{Path: "endless"}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v and %v", answer, err)
	}
}
