package pattern

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"unicode"
)

// automaton runs a pattern as regexp.MatchString does: it may match anywhere in a text.
type automaton struct{ *syntax.Prog }

// state is an automaton's state after some text: either waiting at these instructions, or already matched.
type state struct {
	waiting []uint32
	matched bool
}

func (s state) String() string { return fmt.Sprint(s.matched, s.waiting) }

func compile(pattern string) (automaton, error) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return automaton{}, err
	}
	program, err := syntax.Compile(parsed.Simplify())
	return automaton{program}, err
}

// edge is a pseudo-character for the start and the end of a text.
const edge = -1

// step reads the character after previous.
func (a automaton) step(from state, previous, next rune) (to state) {
	if from.matched {
		return from
	}
	context, seen := syntax.EmptyOpContext(previous, next), map[uint32]bool{}
	for stack := append(slices.Clone(from.waiting), uint32(a.Start)); len(stack) > 0; {
		at := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[at] {
			continue
		}
		seen[at] = true
		switch instruction := &a.Inst[at]; instruction.Op {
		case syntax.InstMatch:
			return state{matched: true}
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, instruction.Out, instruction.Arg)
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, instruction.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(instruction.Arg)&^context == 0 {
				stack = append(stack, instruction.Out)
			}
		case syntax.InstFail:
		default:
			if instruction.MatchRune(next) {
				to.waiting = append(to.waiting, instruction.Out)
			}
		}
	}
	slices.Sort(to.waiting)
	to.waiting = slices.Compact(to.waiting)
	return to
}

// alphabet has one character of each set that the automata can't tell apart, the most readable first.
func alphabet(automata ...automaton) (letters []rune) {
	candidates := []rune("abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-._/:")
	for r := '~'; r >= 0; r-- {
		candidates = append(candidates, r)
	}
	var tests []*syntax.Inst
	for _, a := range automata {
		for i := range a.Inst {
			if len(a.Inst[i].Rune) > 0 {
				tests = append(tests, &a.Inst[i])
			}
			for _, bound := range a.Inst[i].Rune {
				candidates = append(candidates, bound, min(bound+1, unicode.MaxRune), unicode.SimpleFold(bound), unicode.SimpleFold(unicode.SimpleFold(bound)))
			}
		}
	}
	tried, seen := map[rune]bool{}, map[string]bool{}
	for _, r := range candidates {
		if tried[r] {
			continue
		}
		tried[r] = true
		signature := []byte{byte(kindOf(r))}
		for _, test := range tests {
			signature = append(signature, byte(min(test.MatchRunePos(r), 0)))
		}
		if !seen[string(signature)] {
			seen[string(signature)], letters = true, append(letters, r)
		}
	}
	return letters
}

// kindOf is a character that anchors and word boundaries treat like r.
func kindOf(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}
