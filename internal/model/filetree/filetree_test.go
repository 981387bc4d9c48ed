package filetree

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

func link(target string) *fstest.MapFile {
	return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
}

func TestReadingFollowsLinksOnlyInside(t *testing.T) {
	tree := New(fstest.MapFS{
		"base/deep/web.yaml": {Data: []byte("web")}, "base/other.yaml": {Data: []byte("other")}, ".git/config": {},
		"big": {Data: make([]byte, 1<<20+1)}, "pipe": {Mode: fs.ModeNamedPipe}, "device": {Mode: fs.ModeDevice},
		"app/deep": link("../base/deep"), "app/chained": link("deep/web.yaml"), "app/absolute": link("/base/other.yaml"),
		"app/up": link("../.."), "app/git": link("../.git/config"), "app/loop": link("loop"), "app/gone": link("absent"),
	})
	for name, want := range map[string]string{
		"app/deep/web.yaml":      "web",
		"app/chained":            "web",
		"app/absolute":           "other",
		"app/deep/../other.yaml": "other",
		"app/deep/absent":        "file does not exist",
		"../base/other.yaml":     "it is outside the repository",
		"app/up/base/other.yaml": "it is a link to `../..`, which is outside the repository",
		"app/git":                "it is a link to `../.git/config`, which is in Git's own folder, outside the repository's files",
		".GIT/config":            "it is in Git's own folder, outside the repository's files",
		"app/loop":               "it is a link to `loop`: too many levels of symbolic links",
		"app/gone":               "it is a link to `absent`: file does not exist",
		"big":                    "it is larger than Kindscope's limit of 1 MB",
		"pipe":                   "it is a named pipe, and only regular files are read",
		"device":                 "it is a device or a socket, and only regular files are read",
	} {
		entry, err := tree.Stat(name)
		var got []byte
		if err == nil {
			got, err = tree.Read(entry, 1<<20)
		}
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != want {
			t.Errorf("%s: got %.100q, want %q", name, got, want)
		}
	}
}

func TestAStreamIsRefusedPastItsLimit(t *testing.T) {
	if content, err := ReadAll(strings.NewReader("abc"), 0, 3); string(content) != "abc" || err != nil {
		t.Errorf("at the limit: %q, %v", content, err)
	}
	if _, err := ReadAll(strings.NewReader("abcd"), 0, 3); !IsRefused(err) {
		t.Errorf("past the limit: %v", err)
	}
}
