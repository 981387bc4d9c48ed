package lsp_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// Neovim gets the set-up that the manual shows, and testdata/neovim.lua then works through it as a user would.
func TestNeovim(t *testing.T) {
	nvim, err := exec.LookPath("nvim")
	if err != nil && os.Getenv("KINDSCOPE_REQUIRE_NEOVIM") == "" {
		t.Skip("nvim isn't on the PATH")
	}
	must(t, err)
	manual, err := os.ReadFile("../../../docs/guides/set-up-an-editor.md")
	must(t, err)
	setUp := regexp.MustCompile("(?s)```lua\n(.*?)```").FindSubmatch(manual)
	if setUp == nil {
		t.Fatal("the guide has no set-up for Neovim")
	}
	script, err := filepath.Abs("testdata/neovim.lua")
	must(t, err)
	self, err := os.Executable()
	must(t, err)

	tools := t.TempDir()
	save(t, tools, files{"init.lua": string(setUp[1])})
	must(t, os.Symlink(self, filepath.Join(tools, "kindscope")))
	editor := exec.CommandContext(t.Context(), nvim, "--headless", "-n", "-i", "NONE", "-u", filepath.Join(tools, "init.lua"), "-l", script)
	editor.Dir = newFolder(t, overlays.with(chart).with(files{".git/HEAD": "", "web.yaml": deployment, "cat.yaml": cat}))
	editor.Env = append(os.Environ(), "PATH="+tools+string(filepath.ListSeparator)+os.Getenv("PATH"), "CAT_CRD="+catCRD)
	if output, err := editor.CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
}
