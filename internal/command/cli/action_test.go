package cli

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/testscript"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/dev/remotetest"
)

type actionFile struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			Env map[string]string
			Run string
		}
	}
}

func readAction(testdata string) (action actionFile, _ error) {
	text, err := os.ReadFile(filepath.Join(testdata, "../../../../action.yml"))
	if err == nil {
		err = yaml.Unmarshal(text, &action)
	}
	return action, err
}

// asOnGitHub are the arguments that GitHub gives bash for a step.
func asOnGitHub(script string) []string {
	return []string{"--noprofile", "--norc", "-eo", "pipefail", "-c", script}
}

func TestTheActionUnpacksOnlyAVerifiedBinary(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the test links programs into a folder")
	}
	action, err := readAction("testdata")
	if err != nil {
		t.Fatal(err)
	}
	archive := remotetest.Archive(map[string]string{"kindscope": "the binary"})
	right, wrong := fmt.Sprintf("%x", sha256.Sum256(archive)), strings.Repeat("0", 64)
	const linux = "kindscope-linux-amd64.tar.gz"
	for name, c := range map[string]struct {
		system, processor, summer string
		// archive and checksums are "" if the release lacks the file.
		archive, checksums, failure string
	}{
		"Linux":         {"Linux", "X64", "sha256sum", linux, wrong + "  kindscope-site.tar.gz\n" + right + "  " + linux + "\n", ""},
		"macOS":         {"macOS", "ARM64", "shasum", "kindscope-darwin-arm64.tar.gz", right + "  kindscope-darwin-arm64.tar.gz\n", ""},
		"Windows":       {"Windows", "X64", "sha256sum", "kindscope-windows-amd64.tar.gz", right + " *kindscope-windows-amd64.tar.gz\r\n", ""},
		"no release":    {"Linux", "X64", "sha256sum", "", "", ""},
		"wrong":         {"Linux", "X64", "sha256sum", linux, wrong + "  " + linux + "\n" + right + "  kindscope-site.tar.gz\n", "isn't the one in"},
		"wrong on Mac":  {"macOS", "X64", "shasum", "kindscope-darwin-amd64.tar.gz", wrong + "  kindscope-darwin-amd64.tar.gz\n", "isn't the one in"},
		"not listed":    {"Linux", "X64", "sha256sum", linux, right + "  " + linux + ".old\n", "has no checksum for " + linux},
		"no list":       {"Linux", "X64", "sha256sum", linux, "", "can't be verified"},
		"no way to sum": {"Linux", "X64", "cat", linux, right + "  " + linux + "\n", "shasum"},
	} {
		t.Run(name, func(t *testing.T) {
			files := fstest.MapFS{}
			if c.archive != "" {
				files[c.archive] = &fstest.MapFile{Data: archive}
			}
			if c.checksums != "" {
				files["checksums.txt"] = &fstest.MapFile{Data: []byte(c.checksums)}
			}
			release := httptest.NewServer(http.FileServerFS(files))
			defer release.Close()
			programs, temporary := t.TempDir(), t.TempDir()
			for _, program := range []string{"mkdir", "tr", "sed", "curl", "awk", "cut", "tar", "gzip", c.summer} {
				found, err := exec.LookPath(program)
				if err != nil {
					t.Skip(err)
				}
				if err := os.Symlink(found, filepath.Join(programs, program)); err != nil {
					t.Fatal(err)
				}
			}
			step := exec.Command("bash", asOnGitHub(action.Runs.Steps[0].Run)...)
			step.Env = []string{
				"PATH=" + programs, "HOME=" + temporary, "RELEASE=" + release.URL, "GITHUB_OUTPUT=" + filepath.Join(temporary, "output"),
				"RUNNER_TEMP=" + temporary, "RUNNER_OS=" + c.system, "RUNNER_ARCH=" + c.processor,
			}
			printed, err := step.CombinedOutput()
			if (err != nil) != (c.failure != "") || !strings.Contains(string(printed), c.failure) {
				t.Errorf("the step ended with %v:\n%s", err, printed)
			}
			// Either file may be absent.
			binary, _ := os.ReadFile(filepath.Join(temporary, "kindscope", "kindscope"))
			output, _ := os.ReadFile(filepath.Join(temporary, "output"))
			if isUsed := c.archive != "" && c.failure == ""; (string(binary) == "the binary") != isUsed || (string(output) == "found=true\n") != isUsed {
				t.Errorf("the binary is %q, and the step's output %q", binary, output)
			}
		})
	}
}

// runAction runs the last step of action.yml as GitHub would. Its arguments are inputs, as NAME=VALUE with \n between lines.
func runAction(ts *testscript.TestScript, mustFail bool, args []string) {
	action, err := readAction(ts.Getenv("TESTDATA"))
	ts.Check(err)
	inputs := map[string]string{}
	for name, input := range action.Inputs {
		inputs["${{ inputs."+name+" }}"] = input.Default
	}
	for _, pair := range args {
		name, value, _ := strings.Cut(pair, "=")
		inputs["${{ inputs."+name+" }}"] = strings.ReplaceAll(value, `\n`, "\n")
	}
	step := action.Runs.Steps[len(action.Runs.Steps)-1]
	if strings.Contains(step.Run, "${{") {
		ts.Fatalf("an expression becomes a part of the script")
	}
	for name, expression := range step.Env {
		ts.Setenv(name, inputs[expression])
	}
	ts.Check(os.MkdirAll(filepath.Join(ts.Getenv("RUNNER_TEMP"), "kindscope"), 0o755))
	install := `ln -sf "$(command -v kindscope)" "$RUNNER_TEMP/kindscope/"` + "\n"
	if err := ts.Exec("bash", asOnGitHub(install+step.Run)...); (err != nil) != mustFail {
		ts.Fatalf("the step ended with %v", err)
	}
}
