package lsp_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/command/cli"
	"github.com/kindscope/kindscope/internal/dev/lsptest"
)

func TestColumnsAreInTheAgreedEncoding(t *testing.T) {
	const text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: é😀, b: 1}\n"
	for _, c := range []struct {
		offered []string
		chosen  string
		column  int
	}{
		{nil, "utf-16", 18}, {[]string{"utf-7"}, "utf-16", 18}, {[]string{"utf-8", "utf-16"}, "utf-8", 21}, {[]string{"utf-32"}, "utf-32", 17},
	} {
		folder := newFolder(t, nil)
		s := startIn(t, folder, folder, object{"general": object{"positionEncodings": c.offered}})
		found := s.write("a.yaml", text)
		value := lsptest.Range{Start: lsptest.Position{Line: 3, Character: c.column}, End: lsptest.Position{Line: 3, Character: c.column + 1}}
		if s.Encoding != c.chosen || len(found) != 1 || found[0].Range != value {
			t.Fatalf("%v: got %s and %+v", c.offered, s.Encoding, found)
		}
		must(t, s.Change(s.uri("a.yaml"), object{"range": value, "text": "x"}))
		s.await("a.yaml", "")
	}
}

func TestLineEndsAndAByteOrderMarkKeepThePlace(t *testing.T) {
	s := start(t, nil)
	s.expect("a.yaml", strings.ReplaceAll(misspelled, "\n", "\r\n"), "6:3 unknown-field")
	s.expect("a.yaml", "\uFEFF"+misspelled, "6:3 unknown-field")
	s.expect("a.yaml", "\uFEFF{apiVersion: v1, kind: Namespace, x: 1, metadata: {name: a}}", "1:36 unknown-field")
	s.expect("a.yaml", "# a\r# b\n"+misspelled, "8:3 unknown-field")
	s.expect("a.yaml", "# a\r# b\r\n---\n"+misspelled, "9:3 unknown-field")
	s.expect("a.yaml", "{\"apiVersion\": \"v1\",\r\"kind\": \"Namespace\", \"x\": 1, \"metadata\": {\"name\": \"a\"}}", "2:22 unknown-field")
	s.expect("a.yaml", replace(misspelled, "  name: web\n", "  name: web\n  annotations: {a: \"x\u2028y\u0085z\"}\n"), "7:3 unknown-field")
}

func TestAnyTextAndPositionGetAnAnswer(t *testing.T) {
	folder := newFolder(t, overlays.with(chart).with(files{"crd.yaml": catCRD}))
	s := startIn(t, folder, folder, object{"textDocument": object{"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true}}})
	const inline = "resources: [../base]\npatches:\n  - target: {kind: Deployment}\n    patch: |\n      - op: add\n        path: /spec/paused\n        value: true\n"
	texts := []string{
		deployment, cat, catCRD, inline, chart["chart/templates/web.yaml"], "", "\x00", "a: &a [*a]\n", strings.Repeat("[", 5000), "- - - a\n---\n---\n...\nkind: List\nitems: [1, {kind: Pod}]\n",
		`{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}]} {"kind": 1}`, "? [a]\n: b\nkind: Pod\napiVersion: v1\n'': |\n\n",
	}
	pieces := []string{"\n", "\r", "\t", ":", "- ", "|", "{{", "\"", "😀", "\u2028", "---\n", "&a ", "*a", "\uFEFF", "/", "${A}", " "}
	names, random := []string{"a.yaml", "prod/kustomization.yaml", "prod/size.yaml", "chart/templates/web.yaml", "chart/values.yaml", "untitled:a"}, rand.New(rand.NewPCG(3, 4))
	for range 300 {
		name, text := names[random.IntN(len(names))], []rune(texts[random.IntN(len(texts))])
		for range random.IntN(4) {
			at := random.IntN(len(text) + 1)
			text = []rune(string(text[:at]) + pieces[random.IntN(len(pieces))] + string(text[min(at+random.IntN(3), len(text)):]))
		}
		s.write(name, string(text))
		for range 3 {
			position := lsptest.Position{Line: random.IntN(strings.Count(string(text), "\n") + 3), Character: random.IntN(24)}
			params := object{"textDocument": object{"uri": s.uri(name)}, "position": position, "range": lsptest.Range{End: position}, "context": object{"diagnostics": []any{}, "triggerKind": 1}}
			for _, method := range []string{"completion", "hover", "definition", "documentSymbol", "codeAction"} {
				if err := s.Call(t.Context(), "textDocument/"+method, params, nil); err != nil {
					t.Fatalf("%s at %v of %s with %q: %v", method, position, name, string(text), err)
				}
			}
		}
	}
	s.expect("a.yaml", misspelled, "6:3 unknown-field")
	if messages := s.Messages(); len(messages) > 0 {
		t.Errorf("the server has reported %q", messages)
	}
}

func TestWrongMessagesDontEndTheServer(t *testing.T) {
	s := start(t, nil)
	s.expect("a.yaml", deployment, "")
	must(t, s.Change(s.uri("a.yaml"), json.RawMessage(`{"text": "# \ud83d half of an emoji\napiVersion: v1\nkind: Namespace\nmetadata: {name: A}\n"}`)))
	s.await("a.yaml", "4:18 invalid-value")
	must(t, s.Change(s.uri("a.yaml"), object{"range": lsptest.Range{Start: lsptest.Position{Line: 99}, End: lsptest.Position{Line: 1}}, "text": "x: 1\n"}))
	s.await("a.yaml", "4:18 invalid-value, 5:1 unknown-field")
	must(t, s.Notify("textDocument/didChange", "nonsense"))
	must(t, s.Notify("unknown/method", nil))
	for method, params := range map[string]any{"textDocument/hover": []int{1}, "textDocument/rename": object{}, "workspace/executeCommand": object{"command": "rm"}} {
		if err := s.Call(t.Context(), method, params, nil); err == nil {
			t.Errorf("%s should fail", method)
		}
	}
	if text := call[any](s, "textDocument/hover", object{"textDocument": object{"uri": s.uri("closed.yaml")}, "position": lsptest.Position{}}); text != nil {
		t.Errorf("a file that isn't open has the hover %v", text)
	}
	s.expect("a.yaml", misspelled, "6:3 unknown-field")
}

func TestMessagesHaveNoSecretAndNoEscape(t *testing.T) {
	s := start(t, nil)
	found := s.write("a.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata: {password: hunter2!}\n---\napiVersion: v1\nkind: Namespace\nmetadata: {name: \"\\e[31m\"}\n")
	if len(found) < 2 {
		t.Fatalf("got %+v", found)
	}
	for _, one := range found {
		if strings.Contains(one.Message, "hunter2") || strings.Contains(one.Message, "\x1b") {
			t.Errorf("got %q", one.Message)
		}
	}
}

func TestTheExitStatusSaysWhetherShutdownCameFirst(t *testing.T) {
	s := start(t, nil, "--stdio")
	must(t, s.Exit())
	if status := <-s.status; status != 0 {
		t.Errorf("got %d after shutdown", status)
	}
	s = start(t, nil)
	must(t, s.Notify("exit", nil))
	if status := <-s.status; status != 1 {
		t.Errorf("got %d without shutdown", status)
	}
}

func serveScript(t *testing.T, messages ...string) (status int, output string) {
	var script, out strings.Builder
	for _, message := range messages {
		fmt.Fprintf(&script, "Content-Length: %d\r\n\r\n%s", len(message), message)
	}
	status = cli.Run(t.Context(), "test", []string{"lsp"}, strings.NewReader(script.String()), &out, &out)
	return status, out.String()
}

func TestRequestsAreAnsweredAlsoIfTheInputEndsAtOnce(t *testing.T) {
	const initialize = `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}`
	folder := newFolder(t, chart.with(files{".kindscope.yaml": "build-timeout: 0\n", "chart/templates/web.yaml": endless}))
	for range 20 {
		status, output := serveScript(t, initialize, `{"jsonrpc": "2.0", "id": 2, "method": "shutdown"}`, `{"jsonrpc": "2.0", "method": "exit"}`)
		if status != 0 || strings.Count(output, `"result"`) != 2 {
			t.Fatalf("got %d and %s", status, output)
		}
	}
	values := `{"uri": "` + lsptest.URI(folder+"/chart/values.yaml") + `", "version": 1, "text": ""}`
	status, output := serveScript(t, initialize, `{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": `+values+`}}`,
		`{"jsonrpc": "2.0", "id": 2, "method": "textDocument/definition", "params": {"textDocument": `+values+`, "position": {"line": 0, "character": 0}}}`)
	if status != 0 || strings.Contains(output, `"id":2`) {
		t.Errorf("a request that waits for a build should end with the input: got %d and %s", status, output)
	}
	_, output = serveScript(t, initialize, "{broken", `{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": `+values+`}}`,
		`{"jsonrpc": "2.0", "id": "a", "method": "textDocument/definition", "params": {"textDocument": `+values+`, "position": {"line": 0, "character": 0}}}`,
		`{"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": "a"}}`)
	if !strings.Contains(output, `"code":-32700`) || !strings.Contains(output, `"id":"a","error":{"code":-32800`) {
		t.Errorf("want a parse error and a cancelled request, got %s", output)
	}
	var errs strings.Builder
	if status := cli.Run(t.Context(), "test", []string{"lsp"}, strings.NewReader("hello\r\n\r\nthere"), io.Discard, &errs); status != 2 || !strings.Contains(errs.String(), "header") {
		t.Errorf("a stream that isn't the protocol got %d and %q", status, errs.String())
	}
}
