package cli

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/slip"
)

const leakySecret = `apiVersion: v1
kind: Secret
metadata:
  name: login # was hunter2
  annotations:
    example.com/copy: hunter2-copy
type: kubernetes.io/dockerconfigjson
data:
  .dockerconfigjson: aHVudGVyMg==
  plain: hunter2-not-base64!
stringData:
  pin: 918273645
  octal: 07654321
  curly: “hunter2”
  words: correct horse
  nested: {a: hunter2}
  flow: {password:hunter2}
  text: |
    hunter2 line
`

const liveSecret = `{apiVersion: v1, kind: Secret, immutable: true, data: {pin: aHVudGVyMi1vbGQ=}, metadata: {name: login, uid: u1, annotations: {
  example.com/copy: hunter2-old, kubectl.kubernetes.io/last-applied-configuration: '{"kind":"Secret","stringData":{"pin":"hunter2-old"}}'}}}
`

// leak matches the values, as they are written and as they are read: in base64, in hex, and the octal one in decimal.
var leak = regexp.MustCompile(`hunter|aHVudGVy|68 75 6e 74|918273645|7654321|2054353|horse`)

func write(t *testing.T, files map[string]string) {
	t.Helper()
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestNoOutputShowsASecretsValue(t *testing.T) {
	t.Chdir(t.TempDir())
	random := rand.New(rand.NewPCG(2026, 18))
	lines := strings.Split(leakySecret, "\n")
	sound := strings.Split(strings.Split(leakySecret, "  plain:")[0]+"stringData: {pin: hunter2}\n", "\n")
	texts := []string{leakySecret, strings.Join(sound, "\n")}
	for range 150 {
		from := [][]string{lines, sound}[random.IntN(2)]
		at := random.IntN(len(from))
		_, slipped := slip.In(random, from[at])
		texts = append(texts, strings.Join(slices.Concat(from[:at], slipped, from[at+1:]), "\n"))
	}
	write(t, map[string]string{"all.yaml": strings.Join(texts, "---\n"), "live.yaml": liveSecret})
	for _, line := range []string{
		"validate", "validate -o json", "validate -o sarif", "validate -o junit", "validate -o github", "validate --release 1.20,1.37", "validate --references",
		"inspect", "inspect -o json", "inspect --trace", "inspect --trace -o json --live live.yaml", "upgrade 1.24 1.37 -o json",
		"plan --live live.yaml", "plan --live live.yaml -o json", "plan --live live.yaml --server-side",
	} {
		printed := run(t, "", line, "all.yaml")
		if at := leak.FindStringIndex(printed.stdout + printed.stderr); at != nil || printed.status == exitUsage {
			all := printed.stdout + printed.stderr
			t.Errorf("%s: exit %d:\n%.700s", line, printed.status, all[max(append(at, 0)[0]-500, 0):])
		}
	}
	for _, line := range []string{"dry-run", "clean"} {
		if printed := run(t, "", line, "all.yaml"); leak.MatchString(printed.stderr) || !leak.MatchString(printed.stdout) {
			t.Errorf("%s must print the values in the objects alone:\n%.2000s", line, printed.stderr)
		}
	}
	for _, text := range texts[:60] {
		write(t, map[string]string{"one.yaml": text, "kustomization.yaml": "resources: [one.yaml]\n"})
		for _, line := range []string{"validate --render kustomization.yaml", "validate live.yaml --live one.yaml", "resources --from one.yaml"} {
			if printed := run(t, "", line); leak.MatchString(printed.stdout + printed.stderr) {
				t.Errorf("%s:\n%s\n%s%s", line, text, printed.stdout, printed.stderr)
			}
		}
	}
}
