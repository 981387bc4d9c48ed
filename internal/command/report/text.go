package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

type validateText struct{ *terminal.Terminal }

func (r validateText) Add(found protocol.Result) { Problems(r.Terminal, found.AllProblems()) }
func (r validateText) Finish(total Tally)        { Summary(r.Terminal, total) }

type dryRunText struct {
	out, errs *terminal.Terminal
	printed   int
}

func (r *dryRunText) Add(found protocol.Result) {
	Problems(r.errs, found.AllProblems())
	for _, object := range found.Objects {
		if object.Stored == nil {
			if object.Verdict != protocol.Rejected {
				r.errs.Notes([]string{fmt.Sprintf("%s:%d: what is stored can't be shown. %s", object.File, object.Line, object.Basis)})
			}
			continue
		}
		if r.printed++; r.printed > 1 {
			r.out.Line("---")
		}
		Annotated(r.out, object.Difference)
	}
}

func (r *dryRunText) Finish(total Tally) { Summary(r.errs, total) }

// Annotated prints a difference as valid YAML, with what changed in comments.
func Annotated(t *terminal.Terminal, lines []protocol.DiffLine) {
	for _, line := range lines {
		switch line.Change {
		case protocol.Added:
			t.Verbatim("%s %s", t.Paint(terminal.Green, line.Text), t.Paint(terminal.Dim, "# added"))
		case protocol.Changed:
			t.Verbatim("%s %s", t.Paint(terminal.Yellow, line.Text), t.Paint(terminal.Dim, "# was "+line.Was))
		case protocol.Removed:
			text := strings.TrimLeft(line.Text, " ")
			t.Verbatim("%s%s", line.Text[:len(line.Text)-len(text)], t.Paint(terminal.Red, "# dropped: "+text))
		default:
			t.Verbatim("%s", line.Text)
		}
	}
}

type inspectText struct {
	*terminal.Terminal
	printed int
}

func (r *inspectText) Add(found protocol.Result) {
	Problems(r.Terminal, found.Problems)
	Steps(r.Terminal, found.Trace)
	for _, object := range found.Objects {
		if r.printed++; r.printed > 1 {
			r.Line("")
		}
		r.Line("%s %s %s", r.Paint(terminal.Bold, fmt.Sprintf("%s:%d:", object.File, object.Line)), r.Paint(terminal.Magenta, object.Kind), object.Name)
		rows := [][]string{{"group", protocol.GroupLabel(object.Group)}, {"version", object.Version}, {"resource", cmp.Or(object.Resource, "unknown")}}
		if object.Resource != "" {
			rows = append(rows, []string{"scope", protocol.Resource{Namespaced: object.Namespaced}.Scope()})
		}
		if object.URL != "" {
			rows = append(rows, []string{"URL", object.URL})
		}
		if object.Pack != nil {
			rows = append(rows, []string{"pack", object.Pack.Label()})
		}
		r.Table("  ", nil, []terminal.Style{terminal.Dim, terminal.Plain}, append(rows, metadataRows(object.Metadata)...))
		Problems(r.Terminal, object.Problems)
		Steps(r.Terminal, object.Trace)
	}
}

func (r *inspectText) Finish(total Tally) { notChecked(r.Terminal, total) }

func metadataRows(encoded json.RawMessage) (rows [][]string) {
	var fields map[string]json.RawMessage
	// An object may have no metadata.
	_ = json.Unmarshal(encoded, &fields)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		var text string
		var pairs map[string]string
		var items []json.RawMessage
		switch {
		case json.Unmarshal(fields[name], &text) == nil:
		case json.Unmarshal(fields[name], &pairs) == nil:
			for _, key := range slices.Sorted(maps.Keys(pairs)) {
				text = strings.TrimPrefix(fmt.Sprintf("%s, %s=%.60s", text, key, pairs[key]), ", ")
			}
		case name == "managedFields" && json.Unmarshal(fields[name], &items) == nil:
			text = terminal.Count(len(items), "manager")
		default:
			text = string(fields[name])
		}
		if text != "" {
			rows = append(rows, []string{name, text})
		}
	}
	return rows
}

func Steps(t *terminal.Terminal, steps []protocol.Step) {
	for i, step := range steps {
		t.Line("")
		t.Line("%s  %s", t.Paint(terminal.Bold, fmt.Sprintf("%2d. %s", i+1, step.Title)), t.Paint(terminal.Blue, step.Func))
		t.Prose("    ", step.Text)
		var rows [][]string
		for _, fact := range step.Facts {
			rows = append(rows, []string{fact.Name, fact.Value, fact.Note})
		}
		t.Table("    ", nil, []terminal.Style{terminal.Dim, terminal.Plain, terminal.Dim}, rows)
		if t.Block("    | ", terminal.Plain, step.Data); step.Failure != "" {
			t.Block("    ", terminal.Red, "fails: "+step.Failure)
		}
	}
}
