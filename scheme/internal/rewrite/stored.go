package rewrite

import (
	"github.com/kindscope/kindscope/internal/protocol"
	"github.com/kindscope/kindscope/scheme/internal/manifest"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
)

func firstError(judged protocol.Object) string {
	for _, problem := range judged.Problems {
		if problem.Severity == protocol.Error {
			return problem.Text()
		}
	}
	return ""
}

// Stored shows what a server would store for an object.
func Stored(judge *verdict.Judge, object *manifest.Object) protocol.Rewrite {
	judged := judge.At(protocol.DryRun).Object(object, nil)
	switch {
	case judged.Verdict == protocol.Rejected:
		return refuse(object, "Nothing would be stored, since the object is rejected: "+firstError(judged))
	case judged.Stored == nil:
		return refuse(object, "This takes the server's rules. "+judged.Basis)
	}
	result := finish(object, manifest.Decode(judged.Stored), "")
	result.Apply = nil
	result.Notes = []string{"The uid, the timestamp and a generated name are stand-ins. Allocated addresses and ports, managedFields and what admission adds are left out."}
	return result
}
