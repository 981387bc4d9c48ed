package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func comment(objects []protocol.Object, total Tally) string {
	return Text(func(t *terminal.Terminal) {
		format := New("markdown", t, Options{})
		format.Add(protocol.Result{Objects: objects})
		format.Finish(total)
	})
}

func planned(name, action, value string) protocol.Object {
	changes := []protocol.FieldChange{{Field: name, Change: protocol.Added, After: value}, {Field: "b", Change: protocol.Added, After: value, Block: true}}
	return protocol.Object{File: name, Kind: "ConfigMap", Name: name, Verdict: protocol.Accepted, Action: action, Plan: &protocol.ObjectPlan{Changes: changes}}
}

func rejected(name, message string) protocol.Object {
	object := planned(name, protocol.Update, message)
	object.Verdict, object.Problems = protocol.Rejected, []diag.Problem{{File: name, Severity: diag.Error, Message: message, Excerpt: message}}
	return object
}

func TestUsersTextInACommentIsOnlyEverCode(t *testing.T) {
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	code := regexp.MustCompile(`<code[^>]*>[^<]*</code>`)
	for _, mark := range []string{"`", "``", "```", "\n```\n", "\n````\n\n", "\r```\r", "\n~~~\n", "</code></summary></details>", "\\", "\n\n", "<!--", "&lt;", "\x1b[31m", "\n::error::"} {
		text := mark + "@USER <img src=USER> [USER](https://USER.example) **USER** #1 " + mark
		total := Tally{Base: &Base{Ref: text}}
		total.Input.Gone = []protocol.Gone{{Kind: text, Name: text, Unit: text, Fate: protocol.Deleted}, {Name: text, File: text}}
		total.Input.Unknown = []protocol.UnknownPart{{Name: text, Cause: text}}
		written := comment([]protocol.Object{planned(text, protocol.Create, text), rejected(text, text)}, total)
		var page strings.Builder
		if err := renderer.Convert([]byte(written), &page); err != nil {
			t.Fatal(err)
		}
		rest := code.ReplaceAllString(page.String(), "")
		if strings.Contains(rest, "USER") || strings.Count(rest, "<details>") != 4 || strings.Count(rest, "</details>") != 4 || !strings.Contains(page.String(), "@USER") {
			t.Errorf("with %q, this is outside code:\n%s", mark, rest)
		}
		if strings.ContainsAny(written, "\x1b\r") || regexp.MustCompile(`(?m)^\s*::`).MatchString(written) {
			t.Errorf("with %q, a log would act on:\n%s", mark, written)
		}
	}
}

func TestALongPlanKeepsItsRefusalsAndDeletions(t *testing.T) {
	for _, vital := range []int{100, 3000} {
		var objects []protocol.Object
		var total Tally
		for i := range 3000 {
			objects = append(objects, planned(fmt.Sprint("new-", i), protocol.Create, strings.Repeat("é: a\n", 200)))
		}
		for i := range vital {
			objects = append(objects, rejected(fmt.Sprint("wrong-", i, "."), "field is immutable"))
			total.Input.Gone = append(total.Input.Gone, protocol.Gone{Kind: "Secret", Name: fmt.Sprint("old-", i, "."), Fate: protocol.Deleted})
		}
		written := comment(objects, total)
		wants := []string{"3000 to create", fmt.Sprintf("To delete (%d)", vital), "wrong-99.", "old-99.", "Left out to fit in a comment", "What was checked"}
		for _, want := range wants {
			if !strings.Contains(written, want) {
				t.Errorf("with %d refusals, the comment lacks %q", vital, want)
			}
		}
		if len(written) > maxCommentBytes || len(written) < maxCommentBytes*9/10 {
			t.Errorf("with %d refusals, the comment has %d bytes", vital, len(written))
		}
	}
}

func TestOneLargeObjectLeavesRoomForTheOthers(t *testing.T) {
	written := comment([]protocol.Object{planned("large", protocol.Create, strings.Repeat("a: b\n", 100_000)), planned("small", protocol.Create, "last")}, Tally{})
	if !strings.Contains(written, "more lines.") || !strings.Contains(written, "+ small: last") {
		t.Errorf("the comment is\n%s", written)
	}
}
