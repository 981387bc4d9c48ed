package cli

import (
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/tools/txtar"

	"github.com/kindscope/kindscope/internal/dev/apiserver"
	"github.com/kindscope/kindscope/internal/dev/recordings"
	"github.com/kindscope/kindscope/scheme/rules"
)

// The scenarios are model-written. internal/dev/recordaccess has recorded their answers.
func TestCanIAgreesWithKubectl(t *testing.T) {
	recorded, _ := filepath.Glob(recordings.Path("access", "*.jsonl"))
	if len(recorded) == 0 {
		t.Fatal("there are no recordings")
	}
	for _, path := range recorded {
		name, release, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".jsonl"), ".")
		t.Run(name+" "+release, func(t *testing.T) {
			t.Parallel()
			arguments := append(writeScenario(t, name), "--release", release)
			for line := range strings.Lines(string(recordings.Read(t, path))) {
				var want recordings.AccessAnswer
				if err := json.Unmarshal([]byte(line), &want); err != nil {
					t.Fatal(err)
				}
				compareAccess(t, want, run(t, "", "can-i "+want.Question, arguments...), release)
			}
		})
	}
}

// writeScenario returns the arguments that give the command a scenario's objects.
func writeScenario(t *testing.T, name string) (arguments []string) {
	folder := t.TempDir()
	for _, file := range txtar.Parse(recordings.Read(t, recordings.Path("access", name+".txtar"))).Files {
		path := filepath.Join(folder, file.Name)
		if err := os.WriteFile(path, file.Data, 0o644); err != nil {
			t.Fatal(err)
		}
		arguments = append(arguments, map[string][]string{"live.yaml": {"--live", path}, "input.yaml": {path}}[file.Name]...)
	}
	return arguments
}

func compareAccess(t *testing.T, want recordings.AccessAnswer, printed result, release string) {
	got, status := recordings.AccessAnswer{Question: want.Question, Warnings: recordings.Warnings(printed.stderr)}, exitOK
	switch {
	case want.Error != "":
		got.Error, status = want.Error, exitUsage
	case want.Rows != nil:
		got.Rows = recordings.RuleRows(printed.stdout)
	default:
		if got.Answer, _, _ = strings.Cut(printed.stdout, "\n"); want.Answer == "no" {
			status = exitFound
		}
	}
	// The warnings are those of the newest kubectl.
	if release != "1.37" {
		got.Warnings = want.Warnings
	}
	if printed.status != status || !reflect.DeepEqual(got, want) {
		t.Errorf("kubectl: %+v\nKindscope, with status %d: %+v\n%s", want, printed.status, got, printed.stderr)
	}
}

func viewers(user string) string {
	return "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: viewers}\n" +
		"roleRef: {kind: ClusterRole, name: view}\nsubjects: [{kind: User, name: \"" + user + "\"}]\n"
}

func TestRolesAreReadHoweverTheyWereSaved(t *testing.T) {
	const question = "can-i get pods --as intern "
	windows := "\ufeff" + strings.ReplaceAll(namespace+"---\n"+viewers("intern"), "\n", "\r\n")
	var wide []byte
	for _, unit := range utf16.Encode([]rune(windows)) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	for _, text := range []string{windows, string(wide)} {
		run(t, text, question+"-").expect(t, exitOK, "ClusterRoleBinding viewers", ":6)")
		run(t, text, question+"--live -").expect(t, exitOK, "ClusterRoleBinding viewers", ":6)")
	}
}

func TestAFullExportBringsItsOwnDefaults(t *testing.T) {
	var export strings.Builder
	defaults, _ := rules.New().DefaultPolicy(struct {
		Minor int
		Gates string
	}{Minor: 24})
	for _, object := range defaults {
		export.WriteString(strings.Replace(string(object.Body), `"metadata":{`, `"metadata":{"uid":"u",`, 1) + "\n")
	}
	const question = "can-i delete secrets --as system:serviceaccount:kube-system:legacy-service-account-token-cleaner"
	run(t, "", question).expect(t, exitOK)
	run(t, export.String(), question+" --live -").expect(t, exitFound)
}

func TestTheRolesOfARealServer(t *testing.T) {
	server, _, client := realServer(t)
	create(t, client, "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings", viewers("intern"))
	snapshot := run(t, "", "snapshot --rbac --kubeconfig", server.Kubeconfig)
	run(t, "", "can-i get pods --as intern --live", saved(t, snapshot)).expect(t, exitOK, "ClusterRoleBinding viewers")

	refused := run(t, "", "snapshot --rbac --context "+apiserver.Guest+" --kubeconfig", server.Kubeconfig)
	run(t, "", "can-i get pods --as intern --live", saved(t, refused)).expect(t, exitFound, "couldn't read all roles and bindings")
}
