package apicall

import (
	"encoding/json"
	"net/url"
	"strings"
)

// takeDeleteOptions moves the options in a DELETE's body into its query, where the builder has them.
// A server reads either, and the query only if there is no body.
func takeDeleteOptions(request sent, query url.Values) (note string) {
	const doubt = " A dry run, or another option of the delete, may be missing here."
	if request.body == "" && request.logged {
		return "Clients send a delete's options in its body, which this line doesn't show." + doubt
	} else if request.body == "" {
		return ""
	}
	var options struct {
		DryRun                                                  []string
		GracePeriodSeconds, OrphanDependents, PropagationPolicy json.RawMessage
		Preconditions                                           struct{ UID, ResourceVersion json.RawMessage }
	}
	if json.Unmarshal([]byte(request.body), &options) != nil {
		return "The body of this request can't be read as JSON." + doubt
	}
	if query["dryRun"] = options.DryRun; len(options.DryRun) == 0 {
		query.Del("dryRun")
	}
	for name, encoded := range map[string]json.RawMessage{
		"gracePeriodSeconds": options.GracePeriodSeconds, "orphanDependents": options.OrphanDependents, "propagationPolicy": options.PropagationPolicy,
		"uid": options.Preconditions.UID, "resourceVersion": options.Preconditions.ResourceVersion,
	} {
		query.Del(name)
		if text := strings.Trim(string(encoded), `"`); text != "" && text != "null" {
			query.Set(name, text)
		}
	}
	return "The builder shows the options in this request's body as URL parameters. When a request has a body, the server ignores such parameters."
}
