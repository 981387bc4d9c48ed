package lesson

import (
	"io/fs"
	"testing"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

func TestBuiltInLessonsRun(t *testing.T) {
	folder, err := fs.Sub(samples.Teaching, "lessons")
	if err != nil {
		t.Fatal(err)
	}
	lessons, err := ReadAll(folder)
	if err != nil {
		t.Fatal(err)
	}
	engine := scheme.New(scheme.Options{Samples: samples.FS, Rules: rules.New()})
	for _, lesson := range lessons {
		t.Run(lesson.Name, func(t *testing.T) {
			found := map[string]int{}
			for _, block := range lesson.Body {
				found[block.Tag]++
				switch block.Tag {
				case "try":
					checkExample(t, engine, block)
				case "question":
					checkQuiz(t, engine, *block.Quiz)
				}
			}
			if found["try"] == 0 || found["question"] != 1 {
				t.Errorf("%d examples and %d questions", found["try"], found["question"])
			}
		})
	}
}

func checkExample(t *testing.T, engine protocol.Asker, example protocol.Markup) {
	steps, err := protocol.Ask(engine, protocol.Run{Tool: example.Tool, Input: example.Text})
	if err != nil || len(steps) == 0 || steps[len(steps)-1].Failure != "" {
		t.Errorf("the example of %s gives %+v, %v", example.Tool, steps, err)
	}
}

func checkQuiz(t *testing.T, engine protocol.Asker, quiz protocol.Quiz) {
	for answer, right := range map[string]bool{quiz.Solution: true, "pods": false, quiz.Solution + "x": false} {
		mark, err := protocol.Ask(engine, protocol.Grade{Quiz: quiz, Answer: answer})
		if err != nil || mark.Right != right {
			t.Errorf("the answer %q gets %+v, %v", answer, mark, err)
		}
	}
}
