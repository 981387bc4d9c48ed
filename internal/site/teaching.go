package site

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"

	"github.com/kindscope/kindscope/internal/lesson"
	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/samples"
)

func (s Site) addTeaching(further fs.FS) error {
	lessons, err := readLessons(further)
	if err != nil {
		return err
	}
	examples, err := readExamples()
	s["lessons.json"], s["examples.json"] = encode(lessons), encode(examples)
	return err
}

func readLessons(further fs.FS) ([]protocol.Lesson, error) {
	builtIn, err := fs.Sub(samples.Teaching, "lessons")
	if err != nil {
		return nil, err
	}
	lessons, err := lesson.ReadAll(builtIn)
	if err != nil || further == nil {
		return lessons, err
	}
	added, err := lesson.ReadAll(further)
	if err != nil {
		return nil, fmt.Errorf("the folder of lessons: %w", err)
	}
	for _, next := range added {
		if i := slices.IndexFunc(lessons, func(l protocol.Lesson) bool { return l.Name == next.Name }); i >= 0 {
			lessons[i] = next
		} else {
			lessons = append(lessons, next)
		}
	}
	return lessons, nil
}

// An example begins with three comments: its title, its summary and the address to open it at.
var (
	exampleHead = regexp.MustCompile(`^# (.+?)\r?\n# (.+?)\r?\n# (#/.+?)\r?\n`)
	exampleName = regexp.MustCompile(`^manifests/\d+-`)
)

func readExamples() ([]protocol.Example, error) {
	names, err := fs.Glob(samples.Teaching, "manifests/*.yaml")
	if err != nil {
		return nil, err
	}
	examples := make([]protocol.Example, len(names))
	for i, name := range names {
		text, err := fs.ReadFile(samples.Teaching, name)
		if err != nil {
			return nil, err
		}
		head := exampleHead.FindStringSubmatch(string(text))
		if head == nil {
			return nil, fmt.Errorf("%s doesn't begin with comments for its title, summary and address", name)
		}
		examples[i] = protocol.Example{
			File: exampleName.ReplaceAllString(name, ""), Title: head[1], Summary: head[2], Address: head[3], Text: string(text[len(head[0]):]),
		}
	}
	return examples, nil
}
