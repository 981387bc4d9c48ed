package lesson

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// tools are those that protocol.Run takes.
var tools = []string{"identify", "metadata", "discovery", "mapper", "resolve", "deferred", "unstructured", "accessor", "roles", "crd", "encode", "decode", "merge", "owners", "admission"}

var plainTags = map[ast.NodeKind]string{
	ast.KindParagraph:     "p",
	ast.KindTextBlock:     "span",
	ast.KindBlockquote:    "blockquote",
	ast.KindListItem:      "li",
	ast.KindThematicBreak: "hr",
	ast.KindCodeSpan:      "code",
}

type converter struct{ source []byte }

func (c converter) children(parent ast.Node) ([]protocol.Markup, error) {
	var children []protocol.Markup
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		markup, err := c.element(child)
		if err != nil {
			return nil, fmt.Errorf("%d: %w", c.line(child), err)
		}
		if markup.Quiz != nil {
			markup.Line = c.line(child)
		}
		if markup.Children, err = c.children(child); err != nil {
			return nil, err
		}
		children = append(children, markup)
	}
	return children, nil
}

func (c converter) line(node ast.Node) int {
	return 1 + bytes.Count(c.source[:max(node.Pos(), 0)], []byte("\n"))
}

func (c converter) element(node ast.Node) (protocol.Markup, error) {
	tag := plainTags[node.Kind()]
	switch node := node.(type) {
	case *ast.Text:
		return protocol.Markup{Text: c.text(node)}, nil
	case *ast.Heading:
		tag = "h" + strconv.Itoa(max(node.Level, 2))
	case *ast.Emphasis:
		tag = either(node.Level == 1, "em", "strong")
	case *ast.List:
		tag = either(node.IsOrdered(), "ol", "ul")
	case *ast.Link:
		return link(string(node.Destination), "")
	case *ast.AutoLink:
		return link(string(node.URL(c.source)), string(node.Label(c.source)))
	case *ast.CodeBlock:
		return protocol.Markup{Tag: "pre", Text: string(node.Lines().Value(c.source))}, nil
	case *ast.FencedCodeBlock:
		info := ""
		if node.Info != nil {
			info = string(node.Info.Value(c.source))
		}
		return fenced(info, string(node.Lines().Value(c.source)))
	}
	if tag == "" {
		return protocol.Markup{}, errors.New("a lesson can't hold HTML or images")
	}
	return protocol.Markup{Tag: tag}, nil
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func (c converter) text(node *ast.Text) string {
	value := node.Value(c.source)
	if !node.IsRaw() {
		value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
	}
	return string(value) + either(node.SoftLineBreak() || node.HardLineBreak(), " ", "")
}

func link(destination, label string) (protocol.Markup, error) {
	for _, prefix := range []string{"#/", "https://", "http://"} {
		if strings.HasPrefix(destination, prefix) {
			return protocol.Markup{Tag: "a", Link: destination, Text: label}, nil
		}
	}
	return protocol.Markup{}, fmt.Errorf("the link %q must begin with #/, https:// or http://", destination)
}

func fenced(info, content string) (protocol.Markup, error) {
	words := append(strings.Fields(info), "", "", "")
	switch keyword, tool, cluster := words[0], words[1], words[2]; keyword {
	case "try":
		example := protocol.Markup{Tag: "try", Tool: tool, Text: strings.TrimSuffix(content, "\n"), OnExample: cluster != ""}
		return example, cmp.Or(checkTool(tool), checkCluster(cluster))
	case "question":
		quiz, err := question(content)
		return protocol.Markup{Tag: "question", Quiz: &quiz, OnExample: quiz.Cluster != ""}, err
	}
	return protocol.Markup{Tag: "pre", Text: content}, nil
}

func question(content string) (quiz protocol.Quiz, err error) {
	if err := yaml.UnmarshalStrict([]byte(content), &quiz); err != nil {
		return quiz, fmt.Errorf("the question can't be read: %w", err)
	}
	if slices.Contains([]string{quiz.Ask, quiz.Input, quiz.Fact, quiz.Solution}, "") {
		return quiz, errors.New("a question needs `ask`, `tool`, `input`, `fact` and `solution`")
	}
	if strings.Contains(quiz.Input, "{answer}") != (quiz.Equals != "") {
		return quiz, errors.New("a question has `equals` exactly when its `input` holds {answer}")
	}
	return quiz, cmp.Or(checkTool(quiz.Tool), checkCluster(quiz.Cluster))
}

func checkCluster(name string) error {
	if name != "" && name != "example" {
		return fmt.Errorf("there is no cluster %q; write `example` for the example cluster, or nothing", name)
	}
	return nil
}

func checkTool(tool string) error {
	if !slices.Contains(tools, tool) {
		return fmt.Errorf("there is no tool %q; the tools are %s", tool, strings.Join(tools, ", "))
	}
	return nil
}
