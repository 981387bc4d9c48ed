package rewrite

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

func firstError(checked protocol.Object) string {
	for _, problem := range checked.Problems {
		if problem.Severity == diag.Error {
			return problem.Text()
		}
	}
	return ""
}

func whyNotStored(checked protocol.Object) string {
	if checked.Verdict == protocol.Rejected {
		return "Nothing would be stored, since the object is rejected: " + firstError(checked)
	}
	return "This needs the server's rules. " + checked.Basis
}

// Stored shows what a server would store for an object.
func Stored(checker *verdict.Checker, object *manifest.Object) protocol.Rewrite {
	checked := checker.At(protocol.DryRun).Object(object, nil)
	if checked.Stored == nil {
		return refuse(object, whyNotStored(checked))
	}
	result := finish(object, manifest.Decode(checked.Stored), "")
	result.Apply, result.Lost = nil, nil
	result.Notes = []string{"The uid, the timestamp and a generated name are placeholders. Allocated addresses and ports, managedFields and what admission adds are left out."}
	return result
}
