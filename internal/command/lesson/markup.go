package lesson

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

var plainTags = map[ast.NodeKind]string{
	ast.KindParagraph:     "p",
	ast.KindTextBlock:     "span",
	ast.KindBlockquote:    "blockquote",
	ast.KindListItem:      "li",
	ast.KindThematicBreak: "hr",
	ast.KindCodeSpan:      "code",
}

// markdown is CommonMark in which a bare address is a link too.
var markdown = goldmark.New(goldmark.WithExtensions(extension.Linkify)).Parser()

type converter struct {
	source []byte
	// example is the last one so far, which steps change.
	example *protocol.Markup
	// inField is set for the text of a YAML field, whose line breaks are meant and whose other links are text.
	inField bool
}

func (c *converter) children(parent ast.Node) ([]protocol.Markup, error) {
	var children []protocol.Markup
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		if child.Kind() == ast.KindLinkReferenceDefinition {
			continue
		}
		markup, err := c.element(child)
		if err != nil {
			return nil, fmt.Errorf("%d: %w", c.line(child), err)
		}
		if child.HasChildren() {
			if markup.Children, err = c.children(child); err != nil {
				return nil, err
			}
		}
		children = append(children, markup)
		if text, isText := child.(*ast.Text); isText && c.breaksAfter(text) {
			children = append(children, protocol.Markup{Tag: "br"})
		}
	}
	return children, nil
}

func (c *converter) breaksAfter(text *ast.Text) bool {
	return text.HardLineBreak() || c.inField && text.SoftLineBreak()
}

// fieldMarkdown knows no blocks and no HTML, so that `<name>` or a leading `#` stays as it was written.
var fieldMarkdown = parser.NewParser(
	parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
	parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 0), util.Prioritized(parser.NewLinkParser(), 1),
		util.Prioritized(parser.NewAutoLinkParser(), 2), util.Prioritized(parser.NewEmphasisParser(), 3), util.Prioritized(extension.NewLinkifyParser(), 4)))

// paragraphs reads the text of a YAML field. One with an image, or a link that no lesson may have, stays plain.
func paragraphs(field string) []protocol.Markup {
	c := converter{source: []byte(field), inField: true}
	read, err := c.children(fieldMarkdown.Parse(text.NewReader(c.source)))
	if err != nil {
		return []protocol.Markup{{Tag: "p", Text: field}}
	}
	return read
}

func (c *converter) line(node ast.Node) int {
	return 1 + bytes.Count(c.source[:max(node.Pos(), 0)], []byte("\n"))
}

func (c *converter) element(node ast.Node) (protocol.Markup, error) {
	tag := plainTags[node.Kind()]
	switch node := node.(type) {
	case *ast.Text:
		return protocol.Markup{Text: c.text(node)}, nil
	case *ast.Heading:
		tag = "h" + strconv.Itoa(max(node.Level, 2))
	case *ast.Emphasis:
		tag = either(node.Level == 1, "em", "strong")
	case *ast.List:
		return protocol.Markup{Tag: either(node.IsOrdered(), "ol", "ul"), Start: either(node.IsOrdered() && node.Start != 1, strconv.Itoa(node.Start), "")}, nil
	case *ast.Link:
		return link(unescaped(node.Destination), "")
	case *ast.AutoLink:
		return c.autoLink(node)
	case *ast.CodeBlock:
		return protocol.Markup{Tag: "pre", Text: string(node.Lines().Value(c.source))}, nil
	case *ast.FencedCodeBlock:
		info := ""
		if node.Info != nil {
			info = string(node.Info.Value(c.source))
		}
		return c.fenced(info, string(node.Lines().Value(c.source)), c.line(node))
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

func unescaped(value []byte) string {
	return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value))))
}

func (c *converter) text(node *ast.Text) string {
	value := node.Value(c.source)
	if node.IsRaw() {
		return strings.ReplaceAll(string(value), "\n", " ")
	}
	return unescaped(value) + either(node.SoftLineBreak() || node.HardLineBreak(), " ", "")
}

// lessonFile matches a link to the file of another lesson, as a Markdown editor follows it.
var lessonFile = regexp.MustCompile(`^(?:\./)?([^/:#?]+)\.md(?:#.*)?$`)

func link(destination, label string) (protocol.Markup, error) {
	if file := lessonFile.FindStringSubmatch(destination); file != nil {
		destination = "#/learn/" + orderPrefix.ReplaceAllString(file[1], "")
	}
	for _, prefix := range []string{"#/", "https://", "http://", "mailto:"} {
		if strings.HasPrefix(strings.ToLower(destination), prefix) {
			return protocol.Markup{Tag: "a", Link: destination, Text: label}, nil
		}
	}
	return protocol.Markup{}, fmt.Errorf("the link %q must begin with #/, https://, http:// or mailto:, or name another lesson's file", destination)
}

func (c *converter) autoLink(node *ast.AutoLink) (protocol.Markup, error) {
	address, label := string(node.URL(c.source)), string(node.Label(c.source))
	// Without its angle brackets, `user@host` or `keda@v2.20.2` is seldom an address.
	if isBare := c.source[max(node.Pos(), 0)] != '<'; isBare && (node.AutoLinkType == ast.AutoLinkEmail || strings.HasPrefix(address, "ftp:")) {
		return protocol.Markup{Text: label}, nil
	} else if node.AutoLinkType == ast.AutoLinkEmail {
		address = "mailto:" + address
	}
	return link(address, label)
}
