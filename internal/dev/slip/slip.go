// Package slip makes the mistakes that people make when they type YAML or JSON, for property tests.
package slip

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

type slip struct {
	name string
	make func(line string, random *rand.Rand) []string
}

func replace(pattern, with string) func(string, *rand.Rand) []string {
	compiled := regexp.MustCompile(pattern)
	return func(line string, _ *rand.Rand) []string {
		if at := compiled.FindStringIndex(line); at != nil {
			line = line[:at[0]] + with + line[at[1]:]
		}
		return strings.Split(line, "\n")
	}
}

var keyword = regexp.MustCompile(`kind"?: "?\w+|\w+"?:`)

func inKeyword(edit func(word string, at int) string) func(string, *rand.Rand) []string {
	return func(line string, random *rand.Rand) []string {
		return []string{keyword.ReplaceAllStringFunc(line, func(word string) string { return edit(word, random.IntN(len(word))) })}
	}
}

var slips = []slip{
	{"deleted", func(string, *rand.Rand) []string { return nil }},
	{"doubled", func(line string, _ *rand.Rand) []string { return []string{line, line} }},
	{"after a separator", replace(`^`, "---\n")}, {"after an end mark", replace(`^`, "...\n")}, {"commented out", replace(`^`, "# ")},
	{"unindented", replace(`^ +`, "")}, {"indented less", replace(`^ {1,2}`, "")}, {"indented more", replace(`^`, "  ")},
	{"after a dash", replace(`^ *`, "- ")}, {"after a tab", replace(`^`, "\t")}, {"indented by a tab", replace(`^ +`, "\t")},
	{"without its colon", replace(`:`, "")}, {"without a space", replace(`: `, ":")}, {"without its dash", replace(`-`, " ")},
	{"without a quote", replace(`"`, "")}, {"without its comma", replace(`,$`, "")}, {"with its value on the next line", replace(`: `, ":\n")},
	{"with an open quote", replace(`: `, `: "`)}, {"with an open brace", replace(`: `, `: {`)},
	{"with an asterisk", replace(`: `, `: *`)}, {"with a tag", replace(`: `, `: !!int `)},
	{"with a letter missing", inKeyword(func(word string, at int) string { return word[:at] + word[at+1:] })},
	{"with a letter too many", inKeyword(func(word string, at int) string { return word[:at] + "s" + word[at:] })},
	{"in lower case", inKeyword(func(word string, _ int) string { return strings.ToLower(word) })},
}

// In makes one slip in a line. It returns the slip's name, and the lines that stand in the place of the one.
func In(random *rand.Rand, line string) (name string, lines []string) {
	chosen := slips[random.IntN(len(slips))]
	return chosen.name, chosen.make(line, random)
}
