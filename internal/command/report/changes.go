package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// ChangeOptions say how much of a comparison is printed.
type ChangeOptions struct{ BreakingOnly, EveryPlace bool }

// Changes prints each distinct change once, with the kinds that it reaches.
func Changes(t *terminal.Terminal, c protocol.Comparison, options ChangeOptions) {
	t.Line("%s", t.Paint(terminal.Bold, c.Old+" -> "+c.New))
	var section terminal.Styled
	var heading string
	breaking, accepted := 0, 0
	for _, distinct := range byKinds(c) {
		change, title, id := c.Changes[distinct.Changes[0]], t.Paint(terminal.Bold, "Other changes"), ""
		switch {
		case change.Breaking:
			title, id, breaking = t.Paint(terminal.Red, "Breaks existing manifests"), " ["+change.ID+"]", breaking+1
		case change.Accepted:
			title, id, accepted = t.Paint(terminal.Yellow, "Breaking, but allowed by --accept"), " ["+change.ID+"]", accepted+1
		}
		if options.BreakingOnly && !change.Breaking {
			continue
		}
		if title != section {
			t.Line("")
			t.Line("%s", title)
			section, heading = title, ""
		}
		kinds, mark, tag := kindsOf(c, distinct), changeMark(t, change.Change), t.Paint(terminal.Dim, id)
		switch change.Subject {
		case "field":
			if heading != kinds {
				t.Line("  %s", t.Paint(terminal.Magenta, kinds))
			}
			heading = kinds
			t.Line("    %s %s%s", mark, fieldChange(c, distinct), tag)
			for _, i := range distinct.Changes {
				if options.EveryPlace && len(distinct.Changes) > 1 {
					t.Line("        %s", t.Paint(terminal.Dim, c.Changes[i].String()+" "+c.Changes[i].Path))
				}
			}
		case "kind":
			t.Line("  %s %s %s%s", mark, t.Paint(terminal.Magenta, kinds), change.Message, tag)
			heading = ""
		default:
			t.Line("  %s %s", mark, change.Message)
		}
	}
	t.Line("")
	t.Notes(c.Notes)
	summary := fmt.Sprintf("%s, %d breaking", terminal.Count(len(c.Distinct), "change"), breaking)
	if c.Breaking > breaking {
		summary += fmt.Sprintf(" (in %d places, which --places lists)", c.Breaking)
	}
	if accepted > 0 {
		summary += fmt.Sprintf(", %d accepted", accepted)
	}
	t.Line("%s.", summary)
}

// byKinds brings together the changes of fields that reach the same kinds.
func byKinds(c protocol.Comparison) []protocol.Distinct {
	firsts, order := map[string]int{}, map[int]int{}
	for i, distinct := range c.Distinct {
		change := c.Changes[distinct.Changes[0]]
		key := fmt.Sprint(change.Breaking, change.Accepted, change.Subject, kindsOf(c, distinct))
		if _, known := firsts[key]; !known {
			firsts[key] = i
		}
		order[distinct.Changes[0]] = firsts[key]
	}
	return slices.SortedStableFunc(slices.Values(c.Distinct), func(a, b protocol.Distinct) int { return order[a.Changes[0]] - order[b.Changes[0]] })
}

func changeMark(t *terminal.Terminal, change string) terminal.Styled {
	switch change {
	case protocol.Added:
		return t.Paint(terminal.Green, "+")
	case protocol.Removed:
		return t.Paint(terminal.Red, "-")
	}
	return t.Paint(terminal.Yellow, "~")
}

func fieldChange(c protocol.Comparison, distinct protocol.Distinct) string {
	text := strings.TrimPrefix(distinct.Field+": "+c.Changes[distinct.Changes[0]].Message, ": ")
	if len(distinct.Changes) > 1 {
		text += fmt.Sprintf(" (%d places)", len(distinct.Changes))
	}
	return text
}

// kindsOf names the kinds that a change reaches, with the version if there is only one.
func kindsOf(c protocol.Comparison, distinct protocol.Distinct) string {
	reached := c.Reached(distinct)
	if len(reached) == 1 {
		return reached[0].String()
	}
	names := make([]string, len(reached))
	for i, change := range reached {
		names[i] = change.Label(reached)
	}
	return strings.Join(names, ", ")
}
