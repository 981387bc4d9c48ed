package kubeclient

import (
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// miss records that a query has no answer, so that the snapshot's reader doesn't take that for an empty one.
func (f *fetcher) miss(q query, why string) {
	what := strings.TrimSpace(q.kind.Kind + " " + q.name)
	if q.namespace != "" {
		what += " in " + q.namespace
	}
	f.Missing = append(f.Missing, what+": "+why+".")
	f.Items = append(f.Items, map[string]any{
		"apiVersion": "v1", "kind": "Status", "status": metav1.StatusFailure, "reason": protocol.NotInSnapshot, "message": why,
		"details": map[string]any{"group": q.kind.Group, "kind": q.kind.Kind, "namespace": q.namespace, "name": q.name},
	})
}

// Failed is the snapshot to write after an error. An empty file would be mistaken for an empty cluster.
func Failed() *Snapshot {
	var f fetcher
	f.miss(query{}, "the snapshot failed")
	return &Snapshot{Items: f.Items}
}

// isRefusal distinguishes a server's refusal from a lost connection, after which nothing else can be read either.
func isRefusal(err error) bool {
	var status apierrors.APIStatus
	return errors.As(err, &status) && !apierrors.IsUnauthorized(err)
}
