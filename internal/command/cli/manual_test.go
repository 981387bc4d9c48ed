package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/manual"
	"github.com/kindscope/kindscope/internal/dev/scenario"
	"github.com/kindscope/kindscope/web"
)

const projectRoot = "../../.."

// TestManual runs the commands of each page, and compares their output with what the page shows. -update rewrites the pages.
func TestManual(t *testing.T) {
	pages, err := manual.Pages(os.DirFS(projectRoot))
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages {
		t.Run(strings.TrimSuffix(filepath.Base(page), ".md"), func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(projectRoot, page)
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			if _, err := fs.Stat(web.Assets(), "index.html"); err != nil && strings.Contains(string(text), "$ kindscope site") {
				t.Skip("this page writes a site, which needs `make assets`")
			}
			replayed, err := manual.Replay(text, newReaderShell(t))
			if err != nil {
				t.Fatalf("%s: %v", page, err)
			}
			scenario.Golden(t, file, replayed)
		})
	}
}

// readerShell is the terminal of a reader who starts at the top of a clone, with no kubeconfig, packs or Git settings.
type readerShell struct {
	home, folder string
	status       int
}

func newReaderShell(t *testing.T) *readerShell {
	home, err := filepath.EvalSymlinks(t.TempDir())
	shell := &readerShell{home: home, folder: filepath.Join(home, "kindscope")}
	for _, name := range []string{"clusters", "lessons", "manifests", "repository"} {
		err = errors.Join(err, os.CopyFS(filepath.Join(shell.folder, "samples", name), os.DirFS(filepath.Join(projectRoot, "samples", name))))
	}
	_, initError := shell.Run("git init --quiet")
	if err := errors.Join(err, initError); err != nil {
		t.Fatal(err)
	}
	return shell
}

func (s *readerShell) Save(name string, content []byte) error {
	file := filepath.Join(s.folder, name)
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, content, 0o644))
}

// Run starts a shell for each command, so it carries over the working folder and `$?` itself.
func (s *readerShell) Run(line string) (string, error) {
	if folder, isChange := strings.CutPrefix(line, "cd "); isChange {
		s.folder = filepath.Join(s.folder, folder)
		_, err := os.Stat(s.folder)
		return "", err
	}
	command := exec.Command("sh", "-c", fmt.Sprintf("(exit %d); %s", s.status, line))
	command.Dir = s.folder
	// The mirror has no packs, so none is ever downloaded. The fixed author and date give a commit the same hash in every run.
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "KINDSCOPE_PACKS_MIRROR=" + s.home, "GIT_CONFIG_NOSYSTEM=1"}
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		command.Env = append(command.Env, role+"_NAME=dev", role+"_EMAIL=dev@example.com", role+"_DATE=2026-01-01T00:00:00Z")
	}
	output, err := command.CombinedOutput()
	// Status 1 is an answer, such as a rejected object. Any other failure means that the example is broken, which -update must not accept.
	if s.status = command.ProcessState.ExitCode(); err != nil && s.status != 1 {
		return "", fmt.Errorf("%s: %w\n%s", line, err, output)
	}
	return strings.ReplaceAll(string(output), s.home, "/home/dev"), nil
}
