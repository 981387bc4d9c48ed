package rules

import (
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// assumeSecretValues makes up values for a live Secret whose values were left out, as they are in a snapshot.
func (r *run) assumeSecretValues() {
	old, isSecret := r.old.(*core.Secret)
	if !isSecret || len(old.Data) == 0 {
		return
	}
	for _, value := range old.Data {
		if len(value) > 0 {
			return
		}
	}
	var wanted map[string][]byte
	if read, err := r.kind.read(r.request.Object); err == nil {
		wanted = read.(*core.Secret).Data
	}
	immutable, differs := old.Immutable != nil && *old.Immutable, false
	for key := range old.Data {
		value, isSet := wanted[key]
		differs = differs || len(value) > 0 || isSet && immutable
		switch {
		case isSet && immutable:
			old.Data[key] = value
		case !isSet && (key == core.DockerConfigJSONKey || key == core.DockerConfigKey || key == core.SSHAuthPrivateKey):
			// Validation reads these three.
			old.Data[key] = []byte("{}")
		}
	}
	if differs && immutable {
		r.notice(server.Cause{Reason: server.Undecided, Detail: "the live Secret is immutable and its values were left out, so Kindscope can't tell whether the manifest changes them; the server rejects any change"})
	} else if differs {
		r.assume("the live Secret's values were left out, so every value in the manifest counts as a change, and so do most annotations")
	}
}
