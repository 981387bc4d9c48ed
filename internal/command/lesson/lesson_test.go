package lesson

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

const head = "# A title\n\nAbout `kinds`,\nin short.\n\n"

func read(source string) ([]protocol.Lesson, error) {
	return ReadAll(fstest.MapFS{"07-mine.md": {Data: []byte(source)}})
}

func outline(nodes []protocol.Markup) string {
	var text string
	for _, node := range nodes {
		if node.Tag == "" {
			text += node.Text
		} else {
			text += node.Tag + "(" + node.Link + node.Tool + node.Text + outline(node.Children) + ")"
		}
	}
	return text
}

func TestMarkdownBecomesElements(t *testing.T) {
	source := head + "## Part\n\n**a** \\* &lt; `\\*` [b](#/browse)\n\n1. c\n\n```try resolve\npo\n```\n"
	lessons, err := read(strings.ReplaceAll(source, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	got := lessons[0]
	if got.Name != "mine" || got.Title != "A title" || got.Summary != "About `kinds`, in short." {
		t.Errorf("head = %q, %q, %q", got.Name, got.Title, got.Summary)
	}
	const want = `h2(Part)p(strong(a) * < code(\*) a(#/browseb))ol(li(span(c)))try(resolvepo)`
	if outline(got.Body) != want {
		t.Errorf("body = %s\nwant   %s", outline(got.Body), want)
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for source, want := range map[string]string{
		"":                                        "07-mine.md:1: a lesson begins",
		"# Only a title\n":                        "07-mine.md:1: a lesson begins",
		head + "<script>alert(1)</script>\n":      "07-mine.md:6: a lesson can't hold HTML",
		head + "one\ntwo ![](x.png)\n":            "07-mine.md:7: a lesson can't hold HTML or images",
		head + "[a](javascript:alert(1))\n":       "07-mine.md:6: the link",
		head + "```try magic\n```\n":              `07-mine.md:6: there is no tool "magic"`,
		head + "```question\nask: Why?\n```\n":    "07-mine.md:6: a question needs",
		head + "```question\nanswer: this\n```\n": "07-mine.md:6: the question can't be read",
	} {
		if _, err := read(source); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(head + "> *a* [b](#/c) <https://d>\n\n- e\n\n```question\nask: f\n```\n")
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := parse([]byte(source)); err != nil && !strings.ContainsAny(err.Error()[:1], "123456789") {
			t.Errorf("no line in %q", err)
		}
	})
}
