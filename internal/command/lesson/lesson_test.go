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
			text += node.Tag + "(" + node.Start + node.Link + node.Tool + node.Text + outline(node.Children) + ")"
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

func TestATeachersMarkdownIsKept(t *testing.T) {
	for source, want := range map[string]string{
		"1. a\n\n```\nb\n```\n\n2. c":        "ol(li(span(a)))pre(b\n)ol(2li(span(c)))",
		"0. a":                               "ol(0li(span(a)))",
		"a  \nb\\\nc\nd":                     "p(a br()b br()c d)",
		"**a**  \n`b`\\\nc":                  "p(strong(a) br()code(b) br()c)",
		"`a\nb`":                             "p(code(a b))",
		"[a][b]\n\n[b]: https://c.example":   "p(a(https://c.examplea))",
		"[a](https://b.example/\\_?c&amp;d)": "p(a(https://b.example/_?c&da))",
		"See https://a.example/b.":           "p(See a(https://a.example/bhttps://a.example/b).)",
		"<me@a.example> or me@a.example":     "p(a(mailto:me@a.exampleme@a.example) or me@a.example)",
		"[a](./21-next.md)":                  "p(a(#/learn/nexta))",
		"```question\n{ask: \"# Is <a> [b](#/c)\\nd?\", tool: resolve, input: po, fact: count, solution: 1}\n```": "question(p(# Is <a> a(#/cb) br()d?))",
	} {
		if lessons, err := read(head + source + "\n"); err != nil {
			t.Errorf("%q: %v", source, err)
		} else if got := outline(lessons[0].Body); got != want {
			t.Errorf("%q\ngot  %s\nwant %s", source, got, want)
		}
	}
	if lessons, err := read("# A\n\nSee [b](#/c).\n"); err != nil || outline(lessons[0].Lead) != "See a(#/cb)." {
		t.Errorf("the summary is %+v, %v", lessons, err)
	}
}

const example = head + "```try resolve\npo\n```\n"

func TestWhatTheEngineContradictsIsNamedWithItsLine(t *testing.T) {
	const question = "```question\n{ask: a, tool: resolve, input: po, fact: kind, "
	for block, want := range map[string]string{
		"```step\n{do: a, input: svc, facts: {kind: Pod}}":                        "gives `kind: Service`, and not `Pod`",
		"```step\n{do: a, replace: {po: nonsense}, facts: {kind: Pod}}":           "the example stops: ",
		"```step\n{do: a, input: svc, fails: no such}":                            `should stop with "no such", but runs to its end`,
		"```expect\nfacts: {Kind: Pod}":                                           "has no fact `Kind`, only: count, group, kind",
		"```expect\nshows: [Secret]":                                              `doesn't show "Secret"`,
		question + "solution: Service}":                                           "doesn't accept its own solution, `Service`",
		question + "solution: Pod, right: [Widget]}":                              "that it lists as right, `Widget`",
		question + "solution: Pod, wrong: {pod: a}}":                              "that it lists as wrong, `pod`",
		question + "solution: Pod, step: {do: a, input: svc, facts: {count: 2}}}": "gives `count: 1`, and not `2`",
	} {
		lessons, err := read(example + block + "\n```\n")
		if err == nil {
			err = Solve(engine(), lessons, protocol.LessonCluster{})
		}
		if err == nil || !strings.HasPrefix(err.Error(), "07-mine.md:9: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", block, err, want)
		}
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for source, want := range map[string]string{
		"":                                            "07-mine.md:1: a lesson begins",
		"# Only a title\n":                            "07-mine.md:1: a lesson begins",
		head + "<script>alert(1)</script>\n":          "07-mine.md:6: a lesson can't hold HTML",
		head + "one\ntwo ![](x.png)\n":                "07-mine.md:7: a lesson can't hold HTML or images",
		head + "[a](javascript:alert(1))\n":           "07-mine.md:6: the link",
		head + "```step\nfails: a\n```\n":             "07-mine.md:6: `step` needs a `try` block",
		example + "```step\n{do: a, input: b}\n```\n": "07-mine.md:9: `step` needs an outcome",
		example + "```step\n{do: a, fails: b}\n```\n": "07-mine.md:9: a step needs `do`, and must change",
		example + "```step\n{do: a, replace: {svc: b}, fails: b}\n```\n": "07-mine.md:9: the text that a step replaces must occur once",
		head + "```try magic\n```\n":                                     `07-mine.md:6: there is no tool "magic"`,
		head + "```question\nask: Why?\n```\n":                           "07-mine.md:6: a question needs",
		head + "```question\nanswer: this\n```\n":                        "07-mine.md:6: the question can't be read",
	} {
		if _, err := read(source); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(head + "> *a* [b](#/c) <https://d>\n\n- e\n\n```question\nask: f\n```\n")
	f.Add(example + "```step\n{do: a, replace: {p: b}, fails: c}\n```\nwww.d.example e@f.example\n")
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := parse([]byte(source)); err != nil && !strings.ContainsAny(err.Error()[:1], "123456789") {
			t.Errorf("no line in %q", err)
		}
	})
}
