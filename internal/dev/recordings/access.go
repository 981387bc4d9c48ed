package recordings

import (
	"regexp"
	"slices"
	"strings"
)

// AccessAnswer is what `kubectl auth can-i` said. It has one of Answer, Rows and Error.
type AccessAnswer struct {
	// Question has the arguments, between spaces.
	Question string   `json:"question"`
	Answer   string   `json:"answer,omitempty"`
	Rows     []string `json:"rows,omitempty"`
	Error    string   `json:"error,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Warnings picks kubectl's warnings out of what was printed on standard error.
func Warnings(printed string) (warnings []string) {
	for line := range strings.Lines(printed) {
		if warning, found := strings.CutPrefix(line, "Warning: "); found {
			warnings = append(warnings, strings.TrimSpace(warning))
		}
	}
	return warnings
}

// RuleRows reads the table of `can-i --list`. The order of its rows and verbs is left to chance, so both are sorted.
func RuleRows(table string) (rows []string) {
	lastList := regexp.MustCompile(`^(.*)\[(.*)\]$`)
	for line := range strings.Lines(table) {
		if parts := lastList.FindStringSubmatch(strings.Join(strings.Fields(line), " ")); parts != nil {
			rows = append(rows, parts[1]+strings.Join(slices.Sorted(strings.FieldsSeq(parts[2])), ","))
		}
	}
	slices.Sort(rows)
	return rows
}
