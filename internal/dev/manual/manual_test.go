package manual

import (
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestTheManualsLinksResolve(t *testing.T) {
	faults, err := checkLinks(os.DirFS("../../.."))
	if err != nil {
		t.Fatal(err)
	}
	for _, fault := range faults {
		t.Error(fault)
	}
}

func TestBrokenLinksAndUnreachablePagesAreFound(t *testing.T) {
	project := fstest.MapFS{}
	for name, text := range map[string]string{
		"README.md":        "[a](docs/guides/a.md#the-x_yyaml-file) [web](https://example.com/x#y) `[code](none.md)` ![picture](docs/none.png)",
		"CHANGELOG.md":     "| a |\n|---|\n| [a](docs/guides/a.md#twice-2) |\n",
		"docs/guides/a.md": "# The `x_y.yaml` file\n## Twice\n## Twice\n```sh\n# Comment\n```\n[1](#twice-1) [2](#comment) [3](../../CHANGELOG.md) [4](b.md)",
		"docs/b.md":        "[itself](b.md)",
	} {
		project[name] = &fstest.MapFile{Data: []byte(text)}
	}
	faults, err := checkLinks(project)
	want := []string{
		"README.md links to docs/none.png, which doesn't exist",
		"CHANGELOG.md links to docs/guides/a.md#twice-2, but there is no such heading",
		"docs/guides/a.md links to #comment, but there is no such heading",
		"docs/guides/a.md links to b.md, which doesn't exist",
		"docs/b.md can't be reached from the README",
	}
	if difference := cmp.Diff(want, faults); err != nil || difference != "" {
		t.Error(err, difference)
	}
}

// savedFiles is a Terminal whose only command is `cat FILE`.
type savedFiles map[string]string

func (files savedFiles) Save(name string, content []byte) error {
	files[name] = string(content)
	return nil
}

func (files savedFiles) Run(command string) (string, error) {
	content, isSaved := files[strings.TrimPrefix(command, "cat ")]
	if !isSaved {
		return "", errors.New("no such file")
	}
	return content, nil
}

func TestReplayGivesTheRealOutput(t *testing.T) {
	page := func(block string) string {
		return "Save these lines as `a.txt`:\n\n```\n1\n2\n3\n4\n```\n\n```" + block + "```\n\nThe end.\n"
	}
	for name, c := range map[string]struct{ block, want, fault string }{
		"stale output":        {block: "console\n$ cat a.txt\n1\nold\n", want: "console\n$ cat a.txt\n1\n2\n3\n4\n"},
		"two commands":        {block: "console\n$ cat a.txt\n…\n$ cat a.txt\n", want: "console\n$ cat a.txt\n…\n$ cat a.txt\n1\n2\n3\n4\n"},
		"an elision":          {block: "console\n$ cat a.txt\nold\n…\nold\nold\n", want: "console\n$ cat a.txt\n1\n…\n3\n4\n"},
		"nothing to elide":    {block: "console\n$ cat a.txt\n1\n2\n…\n3\n4\n", want: "console\n$ cat a.txt\n1\n2\n3\n4\n"},
		"a block of sh":       {block: "sh\ncat b.txt\n", want: "sh\ncat b.txt\n"},
		"a failing command":   {block: "console\n$ cat b.txt\n", fault: "line 10: no such file"},
		"an unchecked prompt": {block: "\n$ cat a.txt\n", fault: "no other block may"},
		"no command":          {block: "console\n1\n", fault: "must start with"},
	} {
		got, err := Replay([]byte(page(c.block)), savedFiles{})
		if c.fault != "" {
			if err == nil || !strings.Contains(err.Error(), c.fault) {
				t.Errorf("%s: got the error %v", name, err)
			}
		} else if err != nil || got != page(c.want) {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}
}
