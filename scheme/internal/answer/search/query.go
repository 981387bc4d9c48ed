package search

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// query is the words of a search, in lower case.
type query struct {
	words []string
	all   wordSet
	// runs are the words that follow one another, joined, since a name has no spaces. The longest are first.
	runs []run
}

// wordSet has a bit for each word of a query.
type wordSet uint16

// maxWords is how many of the last words count.
const maxWords = 16

type run struct {
	text  string
	words wordSet
}

var (
	// subscript matches what picks an item or a key in a path, as the server, JSONPath and jq write it.
	subscript   = spelling.Pattern(`\[[^\]]*\]?|[./]\d+\b`)
	versionWord = spelling.Pattern(`^v\d+((alpha|beta)\d+)?$`)
)

// parse takes the names out of a text, which may be a path as some tool spells it.
func parse(text string) query {
	words := strings.FieldsFunc(subscript().ReplaceAllString(strings.ToLower(text), "."), func(r rune) bool { return strings.ContainsRune(" \t./\\{}:,`'\"", r) })
	q := query{words: words[max(0, len(words)-maxWords):]}
	q.all = 1<<len(q.words) - 1
	for length := len(q.words); length > 0; length-- {
		for start := len(q.words) - length; start >= 0; start-- {
			q.runs = append(q.runs, run{strings.Join(q.words[start:start+length], ""), (1<<length - 1) << start})
		}
	}
	return q
}

func (q query) last() wordSet { return 1 << (len(q.words) - 1) }

// within returns those of the wanted words that a text holds.
func (q query) within(text string, wanted wordSet) (found wordSet) {
	for i, word := range q.words {
		if wanted&(1<<i) != 0 && strings.Contains(text, word) {
			found |= 1 << i
		}
	}
	return found
}

// closeness is how well some words spell a name.
type closeness uint8

const (
	exact closeness = iota
	start
	part
	unlike
)

// spells finds the run that is closest to a name, among those that have one of some words.
func (q query) spells(name string, having wordSet) (best closeness, words wordSet) {
	best = unlike
	for _, run := range q.runs {
		found := unlike
		switch {
		case run.words&having == 0 || len(run.text) > len(name):
		case name == run.text:
			found = exact
		case strings.HasPrefix(name, run.text):
			found = start
		case strings.Contains(name, run.text):
			found = part
		}
		if found < best {
			best, words = found, run.words
		}
	}
	return best, words
}

// inGroup reports whether words spell the start of a kind's group, and perhaps one of its versions.
func inGroup(words []string, group string, versions []string) bool {
	typed := strings.Join(slices.DeleteFunc(slices.Clone(words), versionWord().MatchString), ".")
	if typed == "" {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(versions, word) })
	}
	return strings.HasPrefix(protocol.GroupLabel(group)+".", typed+".")
}
