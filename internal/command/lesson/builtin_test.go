package lesson

import (
	"io/fs"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

var engine = sync.OnceValue(func() protocol.Asker { return scheme.New(scheme.Options{Samples: samples.FS, Rules: rules.New()}) })

func builtIn(t *testing.T) []protocol.Lesson {
	folder, err := fs.Sub(samples.Teaching, "lessons")
	if err != nil {
		t.Fatal(err)
	}
	lessons, err := ReadAll(folder)
	if err != nil {
		t.Fatal(err)
	}
	return lessons
}

func TestBuiltInLessonsKeepTheirPromises(t *testing.T) {
	if err := Solve(engine(), builtIn(t), protocol.LessonCluster{}); err != nil {
		t.Error(err)
	}
}

// invitation matches a sentence that tells the reader to change an example.
var invitation = regexp.MustCompile(`(?:^|\. )(?:Now |Then )?(?i:try|change|add|delete|raise|replace|set|make|turn|ask for|put .* into) |: try `)

func TestBuiltInLessonsPromiseAllThatTheyInvite(t *testing.T) {
	for _, lesson := range builtIn(t) {
		found := map[string]int{}
		for i, block := range lesson.Body {
			found[block.Tag]++
			texts := []protocol.Markup{block}
			switch block.Tag {
			case "step":
				continue
			case "try":
				if lesson.Body[i+1].Tag != "expect" {
					t.Errorf("%s: no `expect` follows the example of %s", lesson.File, block.Tool)
				}
				continue
			case "question":
				if len(block.Quiz.Right) < 2 || len(block.Quiz.Wrong) < 2 {
					t.Errorf("%s: the question needs two other right answers, and two wrong ones", lesson.File)
				}
				texts = slices.Concat(block.Children, block.Hint)
			}
			for _, text := range texts {
				if text.Promise == nil && invitation.MatchString(flatten(text)) {
					t.Errorf("%s: this should be a step: %s", lesson.File, flatten(text))
				}
			}
		}
		if found["try"] == 0 || found["step"] == 0 || found["question"] != 1 {
			t.Errorf("%s has %v", lesson.File, found)
		}
	}
}
