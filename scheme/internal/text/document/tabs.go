package document

import (
	"bytes"
	"slices"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// untabbed is a document with spaces in place of the tabs that indent it.
type untabbed struct {
	text []byte
	// edits has one for each line that changes, from the line's start.
	edits []diag.Edit
	// guessed is set when the author may have meant an indentation that wasn't tried.
	guessed bool
}

// readPastTabs parses a document that is invalid because of tabs as if it had spaces, so that its
// other problems are found too. It reports whether any way of replacing the tabs gave valid YAML.
func (p *Parsed) readPastTabs(parserSays string) bool {
	var ways []untabbed
	if !slices.ContainsFunc(p.Lines(), func(line string) bool { return strings.HasPrefix(line, " ") && !hasTabIndent(line) }) {
		// If the document is indented only with tabs, expand them to tab stops.
		ways = []untabbed{p.withTabStops(2), p.withTabStops(4), p.withTabStops(8)}
	}
	if p.readings = validReadings(p.Document, ways); len(p.readings) == 0 || len(p.readings[0].Problems) > 0 {
		// Tab stops may also give valid YAML that loses text, as when only the first line has a tab.
		if linedUp := validReadings(p.Document, p.linedUp()); len(p.readings) == 0 || len(linedUp) > 0 && len(linedUp[0].Problems) < len(p.readings[0].Problems) {
			p.readings = linedUp
		}
	}
	if len(p.readings) == 0 {
		return false
	}
	p.readings = fewest(p.readings, func(r *Parsed) int { return -countTypeMeta(r.Value) })
	p.adoptReadings(p.readings, parserSays)
	return true
}

// validReadings parses each way of replacing the tabs, and returns one reading for each distinct value.
func validReadings(doc Document, ways []untabbed) (readings []*Parsed) {
	for _, way := range ways {
		if len(way.edits) == 0 {
			continue
		}
		doc.Text = way.text
		reading := &Parsed{Document: doc, untabbed: &untabbed{text: way.text}}
		if reading.parseYAML(); reading.Value == nil {
			continue
		}
		reading.Root()
		if reading.untabbed = &way; !slices.ContainsFunc(readings, func(other *Parsed) bool {
			return bytes.Equal(other.Raw, reading.Raw) && len(other.Problems) <= len(reading.Problems)
		}) {
			readings = append(readings, reading)
		}
	}
	// A reading that loses a key, or the rest of the document, is the last resort.
	return fewest(readings, func(r *Parsed) int { return len(r.Problems) })
}

func fewest(readings []*Parsed, count func(*Parsed) int) (best []*Parsed) {
	least := 0
	for _, reading := range readings {
		if counted := count(reading); best == nil || counted < least {
			best, least = []*Parsed{reading}, counted
		} else if counted == least {
			best = append(best, reading)
		}
	}
	return best
}

// countTypeMeta counts the objects that have both an apiVersion and a kind.
func countTypeMeta(value any) (count int) {
	items, _ := value.([]any)
	if fields, isMap := value.(map[string]any); isMap {
		if items, _ = fields["items"].([]any); fields["apiVersion"] != nil && fields["kind"] != nil {
			count++
		}
	}
	for _, item := range items {
		count += countTypeMeta(item)
	}
	return count
}

// ChooseReading narrows down the interpretations of a document's tabs to those for which misfits counts the fewest problems.
func (p *Parsed) ChooseReading(misfits func(reading *Parsed) int) {
	if len(p.readings) > 1 {
		p.adoptReadings(fewest(p.readings, misfits), p.Problems[0].Original)
	}
}

// IsGuessed reports whether the value is only one of several possible interpretations of the text.
func (p *Parsed) IsGuessed() bool {
	return p.untabbed != nil && !slices.ContainsFunc(p.Problems[0].Fixes, func(fix diag.Fix) bool { return fix.Safe })
}

// HasTabs reports whether tabs had to be replaced with spaces to read the value.
func (p *Parsed) HasTabs() bool { return p.untabbed != nil }

// adoptReadings uses the first reading as the document's value, and offers each reading as a fix.
func (p *Parsed) adoptReadings(readings []*Parsed, parserSays string) {
	// A key without a value was probably meant to have the next line nested under it.
	readings = fewest(readings, func(r *Parsed) int { return bytes.Count(r.Raw, []byte(":null")) })
	chosen, line := readings[0], firstDifference(readings)
	p.Value, p.Raw, p.untabbed, p.tree, p.Problems = chosen.Value, chosen.Raw, chosen.untabbed, nil, nil
	column := strings.IndexByte(p.line(line), '\t') + 1
	problem := p.refuse(diag.At(line, column, 1), diag.Syntax, tabMessage(p.line(line))+". The rest of the document was checked as if the tabs were spaces")
	problem.Original = parserSays
	if len(readings) == 1 {
		problem.Offer(&diag.Fix{Title: "Indent with spaces", Edits: chosen.untabbed.edits, Safe: !chosen.untabbed.guessed})
	} else {
		var places []string
		for _, reading := range readings {
			if place := reading.placeOfLine(line); !slices.Contains(places, place) {
				places = append(places, place)
				problem.Offer(&diag.Fix{Title: "Indent with spaces, " + place, Edits: reading.untabbed.edits})
			}
		}
		problem.Message = tabMessage(p.line(line)) + ". This line could belong " + spelling.Join(places, "or") + "; the rest of the document was checked assuming the first of these"
	}
	p.findLosses()
}

func tabMessage(line string) string {
	if hasTabIndent(line) {
		return "YAML doesn't allow a tab for indentation; use spaces"
	}
	return "YAML doesn't allow a tab after a list's `-`; use spaces"
}

// firstDifference is the first line on which some readings differ, or else the first that they change.
func firstDifference(readings []*Parsed) int {
	edits := readings[0].untabbed.edits
	for _, edit := range edits {
		if slices.ContainsFunc(readings[1:], func(other *Parsed) bool { return !slices.Contains(other.untabbed.edits, edit) }) {
			return edit.Line
		}
	}
	return edits[0].Line
}

// placeOfLine describes which key a line is nested under.
func (p *Parsed) placeOfLine(line int) string {
	place, found := "in the multi-line text above", false
	p.walkNodes(nil, p.Root(), func(path fieldpath.Path, node *yamlnode.Node, _ bool) {
		if node.Kind != yamlnode.ScalarNode || node.Line != line || found {
			return
		}
		if place, found = "at the top level", true; len(p.inObject(path)) > 1 {
			place = "under `" + p.inObject(path).Parent().String() + "`"
		}
	})
	return place
}

// restoreColumns converts the nodes' columns from the text with spaces to the original text with tabs.
func (u *untabbed) restoreColumns(node *yamlnode.Node) {
	if at, found := slices.BinarySearchFunc(u.edits, node.Line, func(edit diag.Edit, line int) int { return edit.Line - line }); found {
		node.Column = max(node.Column+u.edits[at].EndColumn-1-len(u.edits[at].Text), 1)
	}
	for _, child := range node.Content {
		u.restoreColumns(child)
	}
}
