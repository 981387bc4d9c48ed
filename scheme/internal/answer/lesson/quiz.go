package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

const slot = "{answer}"

// Grade runs a quiz's tool and compares, so that no answer is ever looked up.
func (b Toolbox) Grade(quiz protocol.Quiz, answer string) (protocol.Mark, error) {
	if answer = straightQuotes.Replace(strings.Trim(answer, " \t\r\n`")); answer == "" {
		return protocol.Mark{Why: "Type an answer first."}, nil
	}
	grade := b.gradePrediction
	if strings.Contains(quiz.Input, slot) {
		grade = b.gradeInput
	}
	mark, err := grade(quiz, answer)
	if word := excluded(quiz, answer); word != "" {
		mark = protocol.Mark{Why: fmt.Sprintf("The question rules out `%s`.", word)}
	}
	more := quiz.Explanation
	if !mark.Right {
		more = foreseen(quiz, answer)
	}
	mark.Why = strings.TrimSpace(mark.Why + " " + more)
	return mark, err
}

// foreseen is the lesson's own feedback on a wrong answer that it anticipates.
func foreseen(quiz protocol.Quiz, answer string) (reason string) {
	for _, wrong := range slices.Sorted(maps.Keys(quiz.Wrong)) {
		if strings.EqualFold(bare(wrong), bare(answer)) {
			reason = cmp.Or(reason, quiz.Wrong[wrong])
		}
	}
	return cmp.Or(quiz.Wrong[answer], reason)
}

// gradePrediction compares an answer with what the tool gives.
func (b Toolbox) gradePrediction(quiz protocol.Quiz, answer string) (protocol.Mark, error) {
	done, err := b.run(quiz.Tool, quiz.Input)
	if err != nil {
		return protocol.Mark{}, err
	}
	result, found := done.lookup(quiz.Fact)
	switch {
	case !found:
		return protocol.Mark{}, errors.New(strings.TrimSpace(fmt.Sprintf("The tool `%s` gives no fact `%s` for this input. %s", quiz.Tool, quiz.Fact, done.failure())))
	case done.spells(result, answer):
		return protocol.Mark{Right: true, Why: fmt.Sprintf("The answer is `%s`.", result.Value)}, nil
	}
	for _, name := range []string{"kind", "resource", "group", "version", "apiVersion"} {
		if other, has := done.lookup(name); has && done.spells(other, answer) {
			return protocol.Mark{Why: fmt.Sprintf("`%s` is the %s, and the question asks for something else.", other.Value, name)}, nil
		}
	}
	return protocol.Mark{Why: fmt.Sprintf("It isn't `%s`.", answer)}, nil
}

// gradeInput runs the tool with the answer in its input. One that can't run as it was typed gets another try, respelled.
func (b Toolbox) gradeInput(quiz protocol.Quiz, answer string) (mark protocol.Mark, _ error) {
	with := func(answer string) (run, error) {
		return b.run(quiz.Tool, strings.ReplaceAll(quiz.Input, slot, answer))
	}
	for i, spelt := range respellings(quiz.Input, answer) {
		done, err := with(spelt)
		if err != nil {
			return protocol.Mark{}, err
		}
		result, found := done.lookup(quiz.Fact)
		// The solution's run shows how the engine spells what `equals` describes.
		right := found && result.Value == quiz.Equals
		if found && !right && done.spells(result, quiz.Equals) {
			solved, _ := with(quiz.Solution)
			right = result.Value == solved.value(quiz.Fact)
		}
		switch {
		case right && i > 0:
			return protocol.Mark{Right: true, Why: fmt.Sprintf("Here it has to be written `%s`.", spelt)}, nil
		case right:
			return protocol.Mark{Right: true, Why: fmt.Sprintf("With that, the example gives `%s: %s`.", quiz.Fact, result.Value)}, nil
		case i == 0:
			mark.Why = done.whyNot(quiz)
		}
		if found && done.failure() == "" {
			break
		}
	}
	return mark, nil
}

// whyNot says what came of a wrong answer, without giving the right one away.
func (r run) whyNot(quiz protocol.Quiz) string {
	if failure := r.failure(); failure != "" {
		return "With that, the example stops: " + sentence(failure)
	}
	for _, step := range r.steps {
		if refusal, refused := (run{steps: steps{step}}).lookup(string(diag.Error)); refused {
			return "With that, the " + step.Title + " is refused: " + sentence(refusal.Note)
		}
	}
	switch result, found := r.lookup(quiz.Fact); {
	case !found:
		return fmt.Sprintf("With that, the example runs, but has no `%s` to show.", quiz.Fact)
	case strings.EqualFold(result.Value, quiz.Equals):
		return fmt.Sprintf("With that, the example gives `%s: %s`. The answer is case-sensitive.", quiz.Fact, result.Value)
	default:
		return fmt.Sprintf("With that, the example gives `%s: %s`, which isn't what the question asks for.", quiz.Fact, result.Value)
	}
}

func sentence(text string) string {
	if strings.HasSuffix(text, "?") || strings.HasSuffix(text, ".") {
		return text
	}
	return text + "."
}

// excluded finds what the question rules out among an answer's words, so that a suffix or a capital doesn't get it past.
func excluded(quiz protocol.Quiz, answer string) string {
	words := func(text string) string {
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
	}
	if at := slices.IndexFunc(quiz.Except, func(phrase string) bool { return strings.Contains(words(answer), words(phrase)) }); at >= 0 {
		return quiz.Except[at]
	}
	return ""
}
