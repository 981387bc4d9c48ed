// Package lesson reads lessons from Markdown. It runs when a site is built, so the page needs no
// Markdown parser and gets only elements from a fixed set. docs/lessons.md describes the format.
package lesson

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

var orderPrefix = regexp.MustCompile(`^\d+-`)

// ReadAll reads the .md files of a folder, in the order of their names.
func ReadAll(folder fs.FS) ([]protocol.Lesson, error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	var lessons []protocol.Lesson
	for _, entry := range entries {
		name, isMarkdown := strings.CutSuffix(entry.Name(), ".md")
		if !isMarkdown || entry.IsDir() {
			continue
		}
		source, err := fs.ReadFile(folder, entry.Name())
		if err != nil {
			return nil, err
		}
		lesson, err := parse(source)
		if err != nil {
			return nil, fmt.Errorf("%s:%w", entry.Name(), err)
		}
		lesson.File, lesson.Name = entry.Name(), orderPrefix.ReplaceAllString(name, "")
		if lesson.Name == "" {
			return nil, fmt.Errorf("%s:1: the file's name is the lesson's address, and needs more than a number", lesson.File)
		}
		if at := slices.IndexFunc(lessons, func(other protocol.Lesson) bool { return other.Name == lesson.Name }); at >= 0 {
			return nil, fmt.Errorf("%s:1: this lesson and %s would both be at #/learn/%s, since the number isn't part of the address; rename one", lesson.File, lessons[at].File, lesson.Name)
		}
		lessons = append(lessons, lesson)
	}
	if len(lessons) == 0 {
		return nil, errors.New("it holds no .md file")
	}
	return lessons, nil
}

// parse returns errors that begin with a line number.
func parse(source []byte) (protocol.Lesson, error) {
	source = bytes.ReplaceAll(bytes.TrimPrefix(source, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	document := markdown.Parse(text.NewReader(source))
	body, err := (&converter{source: source}).children(document)
	if err != nil {
		return protocol.Lesson{}, err
	}
	if title, ok := document.FirstChild().(*ast.Heading); !ok || title.Level != 1 || len(body) < 2 || body[1].Tag != "p" {
		return protocol.Lesson{}, errors.New("1: a lesson begins with a `# Title`, and a paragraph that sums it up")
	}
	return protocol.Lesson{Title: strings.ReplaceAll(flatten(body[0]), "`", ""), Summary: flatten(body[1]), Lead: body[1].Children, Body: body[2:]}, nil
}

// flatten gives the text of some markup, with code between backquotes.
func flatten(markup protocol.Markup) string {
	flat := markup.Text
	for _, child := range markup.Children {
		flat += flatten(child)
	}
	if markup.Tag == "code" {
		return "`" + flat + "`"
	}
	return flat
}
