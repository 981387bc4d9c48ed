package admit

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apiserver/pkg/admission"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// The real plugin sleeps and then calls the API whenever a namespace is missing, so its two checks are reimplemented here.
var namespaceLifecycle = Plugin{
	Name: "NamespaceLifecycle", Func: "lifecycle.Lifecycle.Admit", Text: "A new object's namespace must exist, and must not be terminating.",
	run: func(c *call) {
		if c.Namespace == "" || c.Old != nil {
			return
		}
		switch namespace := c.namespace(); {
		case c.Cluster.NoNamespace:
			c.fact(c.Namespace, "doesn't exist")
			reply := apierrors.NewNotFound(corev1.Resource("namespaces"), c.Namespace).Error()
			c.Causes = append(c.Causes, server.Cause{Reason: server.NoNamespace, Plugin: c.plugin, Path: []any{"metadata", "namespace"}, Detail: reply, Text: reply})
		case namespace.value.Status.Phase == corev1.NamespaceTerminating:
			c.fact(c.Namespace, "is terminating")
			err := fmt.Errorf("unable to create new content in namespace %s because it is being terminated", c.Namespace)
			c.deny(namespace.Ref, err.Error(), admission.NewForbidden(c.attributes, err).Error())
			c.Causes[0].Path = []any{"metadata", "namespace"}
		case namespace.Body != nil:
			c.fact(c.Namespace, "is active")
		}
	},
}
