package cli

import (
	"slices"

	"github.com/kindscope/kindscope/internal/protocol"
)

// selfContained puts each problem's path into its message.
func selfContained(problems []protocol.Problem) []protocol.Problem {
	problems = slices.Clone(problems)
	for i := range problems {
		problems[i].Message = problems[i].Text()
	}
	return problems
}

// jsonReport writes each object as it comes, and holds back only the problems that belong to none.
type jsonReport struct {
	*terminal
	written  int
	problems []protocol.Problem
}

func (r *jsonReport) add(findings protocol.Findings) {
	r.problems = append(r.problems, selfContained(findings.Problems)...)
	for _, object := range findings.Objects {
		lead := ",\n    "
		if r.written++; r.written == 1 {
			lead = "{\n  \"objects\": [\n    "
		}
		object.Problems = selfContained(object.Problems)
		_, _ = r.WriteString(lead)
		_, _ = r.Write(encodeJSON(object, "    "))
	}
}

func (r *jsonReport) finish(total tally) {
	lead := "\n  ]"
	if r.written == 0 {
		lead = "{\n  \"objects\": []"
	}
	summary := map[string]int{
		"files": total.files, "objects": total.objects, "accepted": total.accepted, "rejected": total.rejected,
		"unchecked": total.unchecked, "errors": total.errors, "warnings": total.warnings,
	}
	problems := encodeJSON(append([]protocol.Problem{}, r.problems...), "  ")
	_, _ = r.WriteString(lead + ",\n  \"problems\": " + string(problems) + ",\n  \"summary\": " + string(encodeJSON(summary, "  ")) + "\n}\n")
}
