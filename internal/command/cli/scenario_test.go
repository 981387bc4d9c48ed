package cli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/scenario"
)

// TestScenarios plays testdata/TOPIC/NAME.txtar in a folder that holds its files. Each "$ " line is one of
//
//	kindscope ARG... [< FILE] [> FILE]   prints its output, its errors after "! ", and a status that isn't 0
//	cat FILE                             prints a file
//	ln -s TARGET NAME                    makes a symbolic link
//	export NAME=VALUE                    sets a variable
//	cd FOLDER
//
// Single quotes keep spaces. $WORK is the folder, and $TESTDATA is testdata itself.
func TestScenarios(t *testing.T) {
	testdata, _ := filepath.Abs("testdata")
	topics, _ := filepath.Glob("testdata/*/*.txtar")
	played := map[string]bool{}
	for _, path := range topics {
		if topic := filepath.Dir(path); !played[topic] {
			played[topic] = true
			t.Run(filepath.Base(topic), func(t *testing.T) {
				if _, err := exec.LookPath("helm"); err != nil && filepath.Base(topic) == "helm" {
					t.Skip("helm isn't installed")
				}
				scenario.Run(t, filepath.Join(topic, "*.txtar"), func(t *testing.T, s scenario.Scenario) string { return play(t, s, testdata) })
			})
		}
	}
}

var (
	shellWord = regexp.MustCompile(`'[^']*'|\S+`)
	timestamp = regexp.MustCompile(`(creationTimestamp"?: "?)[0-9TZ:-]+`)
)

func play(t *testing.T, s scenario.Scenario, testdata string) string {
	work := s.Extract(t)
	t.Chdir(work)
	// No scenario sees the machine's kubeconfig or packs, or has anywhere to download from.
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData", "KINDSCOPE_PACKS_MIRROR"} {
		t.Setenv(name, home)
	}
	t.Setenv("KUBECONFIG", filepath.Join(home, "absent"))
	var printed strings.Builder
	for _, line := range s.Commands() {
		words := shellWord.FindAllString(line, -1)
		for i, word := range words {
			words[i] = strings.NewReplacer("$WORK", work, "$TESTDATA", testdata).Replace(strings.Trim(word, "'"))
		}
		printed.WriteString("$ " + line + "\n" + perform(t, words[0], words[1:]))
	}
	return timestamp.ReplaceAllString(strings.NewReplacer(work, "$WORK", testdata, "$TESTDATA", home, "$HOME").Replace(printed.String()), "${1}NOW")
}

func perform(t *testing.T, program string, args []string) string {
	var content []byte
	var err error
	switch program {
	case "kindscope":
		return kindscope(t, args)
	case "cat":
		content, err = os.ReadFile(args[0])
	case "ln":
		err = os.Symlink(args[1], args[2])
	case "export":
		name, value, _ := strings.Cut(args[0], "=")
		t.Setenv(name, value)
	case "cd":
		t.Chdir(args[0])
	default:
		t.Fatalf("scenarios have no command %q", program)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func kindscope(t *testing.T, args []string) string {
	redirected := map[string]string{}
	for len(args) > 1 && (args[len(args)-2] == "<" || args[len(args)-2] == ">") {
		redirected[args[len(args)-2]], args = args[len(args)-1], args[:len(args)-2]
	}
	stdin := ""
	if name := redirected["<"]; name != "" {
		stdin = perform(t, "cat", []string{name})
	}
	var stdout, stderr bytes.Buffer
	status := Run(t.Context(), "test", args, strings.NewReader(stdin), &stdout, &stderr)
	if name := redirected[">"]; name != "" {
		if err := os.WriteFile(name, stdout.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
		stdout.Reset()
	}
	for line := range strings.Lines(stderr.String()) {
		stdout.WriteString("! " + line)
	}
	if status != exitOK {
		fmt.Fprintf(&stdout, "exit %d\n", status)
	}
	return stdout.String()
}
