package report

import (
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// jsonProblem is a problem as the command prints it: its path is in its message, and the fix that --fix would apply also stands alone.
type jsonProblem struct {
	diag.Problem
	Fix  *diag.Fix `json:"fix,omitempty"`
	Hint string    `json:"hint,omitempty"`
}

// JSONProblems gives problems the form in which they are printed.
func JSONProblems(problems []diag.Problem) []jsonProblem {
	printed := make([]jsonProblem, len(problems))
	for i, problem := range problems {
		printed[i] = jsonProblem{Problem: problem, Fix: problem.SafeFix(), Hint: hint(problem)}
		printed[i].Message = problem.Text()
	}
	return printed
}

type jsonObject struct {
	protocol.Object
	Problems []jsonProblem `json:"problems"`
}

// jsonReport writes each object as it comes, and holds back only the problems that belong to none.
type jsonReport struct {
	*terminal.Terminal
	written  int
	problems []diag.Problem
}

func (r *jsonReport) Add(found protocol.Result) {
	r.problems = append(r.problems, found.Problems...)
	for _, object := range found.Objects {
		lead := ",\n    "
		if r.written++; r.written == 1 {
			lead = "{\n  \"objects\": [\n    "
		}
		_, _ = r.WriteString(lead)
		_, _ = r.Write(terminal.EncodeJSON(jsonObject{object, JSONProblems(object.Problems)}, "    "))
	}
}

func (r *jsonReport) Finish(total Tally) {
	lead := "\n  ]"
	if r.written == 0 {
		lead = "{\n  \"objects\": []"
	}
	summary := map[string]int{
		"files": total.Input.Files, "objects": total.Objects, "accepted": total.Accepted, "rejected": total.Rejected,
		"unchecked": total.Unchecked, "errors": total.Errors, "warnings": total.Warnings, "silenced": total.Silenced,
	}
	skipped := terminal.EncodeJSON(append([]protocol.Skipped{}, total.Input.Skipped...), "  ")
	problems := terminal.EncodeJSON(JSONProblems(r.problems), "  ")
	if len(total.Input.Gone) > 0 {
		lead += ",\n  \"gone\": " + string(terminal.EncodeJSON(total.Input.Gone, "  "))
	}
	if total.Base != nil {
		lead += ",\n  \"base\": " + string(terminal.EncodeJSON(struct {
			*Base
			protocol.SinceBase
		}{total.Base, total.Input.SinceBase}, "  "))
	}
	if len(total.Input.Unknown) > 0 {
		lead += ",\n  \"unknown\": " + string(terminal.EncodeJSON(total.Input.Unknown, "  "))
	}
	if total.Across != nil {
		lead += ",\n  \"across\": " + string(terminal.EncodeJSON(total.Across, "  "))
	}
	_, _ = r.WriteString(lead + ",\n  \"problems\": " + string(problems) + ",\n  \"skipped\": " + string(skipped) + ",\n  \"summary\": " + string(terminal.EncodeJSON(summary, "  ")) + "\n}\n")
}
