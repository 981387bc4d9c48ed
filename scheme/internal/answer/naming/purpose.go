package naming

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
)

// purposes sorts the built-in kinds: first those that are named, in this order, and then the rest of each group.
var purposes = []struct{ title, kinds, groups string }{
	{"Workloads", "Pod Deployment StatefulSet DaemonSet Job CronJob ReplicaSet HorizontalPodAutoscaler PodDisruptionBudget ReplicationController PodTemplate", "apps batch autoscaling"},
	{"Network", "Service Ingress IngressClass NetworkPolicy EndpointSlice Endpoints", "networking.k8s.io discovery.k8s.io"},
	{"Configuration", "ConfigMap Secret", ""},
	{"Storage", "PersistentVolumeClaim PersistentVolume StorageClass", "storage.k8s.io"},
	{"Access", "ServiceAccount Role RoleBinding ClusterRole ClusterRoleBinding", "rbac.authorization.k8s.io authentication.k8s.io authorization.k8s.io certificates.k8s.io"},
	{"Policy", "ResourceQuota LimitRange", "policy admissionregistration.k8s.io flowcontrol.apiserver.k8s.io"},
	{"Scheduling", "PriorityClass RuntimeClass Binding", "scheduling.k8s.io node.k8s.io resource.k8s.io"},
	{"Cluster", "Namespace Node Event CustomResourceDefinition", ""},
}

// purposeOf gives a kind's heading, and its place among all kinds. Each add-on's group is a purpose of its own.
func purposeOf(c *catalog.Catalog, kind protocol.GVK) (title string, rank int) {
	const room = 100
	if !c.BuiltIn(kind.Group) {
		return kind.Group, len(purposes) * room
	}
	for i, purpose := range purposes {
		if at := slices.Index(strings.Fields(purpose.kinds), kind.Kind); at >= 0 {
			return purpose.title, i*room + at
		}
	}
	for i, purpose := range purposes {
		if slices.Contains(strings.Fields(purpose.groups), kind.Group) {
			return purpose.title, (i+1)*room - 1
		}
	}
	return purposes[len(purposes)-1].title, len(purposes)*room - 1
}

// byPurpose keeps the best version of each resource, and gives it its purpose.
func byPurpose(c *catalog.Catalog, resources []*protocol.Resource) (sorted []*protocol.Resource) {
	at, ranks := map[string]int{}, map[*protocol.Resource]int{}
	for _, resource := range resources {
		own := new(*resource)
		own.Purpose, ranks[own] = purposeOf(c, own.GVK)
		if i, seen := at[own.Qualified()]; !seen {
			at[own.Qualified()], sorted = len(sorted), append(sorted, own)
		} else if own.Preferred {
			sorted[i] = own
		}
	}
	slices.SortStableFunc(sorted, func(a, b *protocol.Resource) int { return ranks[a] - ranks[b] })
	return sorted
}
