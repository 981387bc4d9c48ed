package lesson

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Grade runs a quiz's tool and compares, so that no answer is ever looked up.
func (b Toolbox) Grade(quiz protocol.Quiz, answer string) (protocol.Mark, error) {
	const slot = "{answer}"
	if answer = strings.Trim(answer, " \t\r\n`"); answer == "" {
		return protocol.Mark{Why: "Type an answer first."}, nil
	}
	if word := excluded(quiz, answer); word != "" {
		return protocol.Mark{Why: fmt.Sprintf("The question rules out `%s`.", word)}, nil
	}
	done, err := b.run(quiz.Tool, strings.ReplaceAll(quiz.Input, slot, answer))
	if err != nil {
		return protocol.Mark{}, err
	}
	result, found := done.lookup(quiz.Fact)
	predicts := !strings.Contains(quiz.Input, slot)
	switch {
	case !found && predicts:
		return protocol.Mark{}, errors.New(strings.TrimSpace(fmt.Sprintf("The tool `%s` gives no fact `%s` for this input. %s", quiz.Tool, quiz.Fact, done.failure())))
	case predicts && same(result, answer):
		return protocol.Mark{Right: true, Why: fmt.Sprintf("The engine gives the same: %s is `%s`.", quiz.Fact, result.Value)}, nil
	case predicts:
		return protocol.Mark{Why: fmt.Sprintf("The engine gives something other than `%s`.", answer)}, nil
	case done.failure() != "" && !same(result, quiz.Equals):
		return protocol.Mark{Why: "With that, the engine stops: " + done.failure()}, nil
	case !found:
		return protocol.Mark{Why: fmt.Sprintf("With that, the engine gives no %s.", quiz.Fact)}, nil
	}
	return protocol.Mark{Right: same(result, quiz.Equals), Why: fmt.Sprintf("With that, %s is `%s`.", quiz.Fact, result.Value)}, nil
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

// same forgives case, quotes, the spacing of a list, and the core group's nickname.
func same(given protocol.Fact, answer string) bool {
	tidy := strings.NewReplacer(", ", ",", `"`, "")
	return strings.EqualFold(tidy.Replace(given.Value), tidy.Replace(answer)) || given == groupFact("") && strings.EqualFold(answer, protocol.GroupLabel(""))
}
