package disk

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestGitRemotes(t *testing.T) {
	const config = "[remote \"origin\"]\n\turl = https://me:pw@example.com/a.git\n[submodule \"b\"]\n\turl = https://example.com/b\n[Remote \"fork\"]\n\tURL=\"git@example.com:c\" ; mine\n"
	folder := t.TempDir()
	if err := os.CopyFS(folder, fstest.MapFS{
		"main/.git/config":                {Data: []byte(config)},
		"main/.git/worktrees/w/commondir": {Data: []byte("../..\n")},
		"linked/.git":                     {Data: []byte("gitdir: ../main/.git/worktrees/w\n")},
	}); err != nil {
		t.Fatal(err)
	}
	for _, top := range []string{"main", "linked"} {
		if got := gitRemotes(filepath.Join(folder, top), nil); !slices.Equal(got, []string{"https://example.com/a.git", "git@example.com:c"}) {
			t.Errorf("%s has %q", top, got)
		}
		t.Chdir(filepath.Join(folder, top))
		reader, err := NewInWorkingFolder(nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer reader.Close()
		if got := gitRemotes(reader.boundary.folder, reader.boundary); (len(got) == 2) != (top == "main") {
			t.Errorf("within its own folder, %s has %q", top, got)
		}
	}
}
