package site

import (
	"bytes"
	"fmt"
	"io/fs"
	"regexp"
	"slices"

	"github.com/kindscope/kindscope/app/plain"
	"github.com/kindscope/kindscope/internal/command/lesson"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
)

func (s Site) addTeaching(options Options) error {
	lessons, err := readLessons(options)
	if err != nil {
		return err
	}
	repository, err := readExampleRepository()
	if err != nil {
		return err
	}
	examples, err := readExamples()
	s["lessons.json"], s["examples.json"], s["repository.json"] = encode(lessons), encode(examples), encode(repository)
	s[indexFile] = bytes.Replace(s[indexFile], []byte("$SCREEN"), plain.FirstScreen(examples), 1)
	return err
}

// furtherLessons run on the site's own sources, if it has any, and their questions must accept their own solutions.
func furtherLessons(options Options) ([]protocol.Lesson, error) {
	lessons, err := lesson.ReadAll(options.Lessons)
	if err != nil {
		return nil, err
	}
	own := protocol.LessonCluster{Release: options.Release}
	for _, source := range options.Sources {
		own.Sources = append(own.Sources, source.ID)
	}
	if len(own.Sources) > 0 {
		lesson.PutOnSite(lessons, options.Release)
	}
	return lessons, lesson.Solve(options.Engine, lessons, own)
}

func readLessons(options Options) ([]protocol.Lesson, error) {
	builtIn, err := fs.Sub(samples.Teaching, "lessons")
	if err != nil {
		return nil, err
	}
	lessons, err := lesson.ReadAll(builtIn)
	if err != nil || options.Lessons == nil {
		return lessons, err
	}
	added, err := furtherLessons(options)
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

// readExampleRepository has each file's text by its path. As one file, it is safe from hosts that hide names such as _helpers.tpl.
func readExampleRepository() (map[string]string, error) {
	files, texts := Site{}, map[string]string{}
	folder, err := fs.Sub(samples.Teaching, "repository")
	if err == nil {
		err = files.add("", folder)
	}
	for name, data := range files {
		texts[name] = string(data)
	}
	return texts, err
}
