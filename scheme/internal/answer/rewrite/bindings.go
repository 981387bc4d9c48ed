package rewrite

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// bindings undo, for a kind in any version, what ties an object to the cluster that it came from.
var bindings = map[protocol.GVK]func(*cleaner){
	{Kind: "Pod"}:                   (*cleaner).unbindPod,
	{Kind: "Service"}:               (*cleaner).unbindService,
	{Kind: "PersistentVolumeClaim"}: (*cleaner).unbindClaim,
	{Kind: "ServiceAccount"}:        (*cleaner).unbindServiceAccount,
	{Kind: "Secret"}:                (*cleaner).unbindToken,
	{Group: "batch", Kind: "Job"}:   (*cleaner).unbindJob,
	{Kind: "Namespace"}: func(c *cleaner) {
		c.drop("spec", "finalizers")
		c.drop("metadata", "labels", "kubernetes.io/metadata.name")
	},
	{Kind: "PersistentVolume"}: func(c *cleaner) {
		c.dropAnnotations("pv.kubernetes.io/bound-by-controller")
		c.dropFinalizer("kubernetes.io/pv-protection")
	},
	{Kind: "Endpoints"}: func(c *cleaner) { c.dropAnnotations(lastChange) },
	{Group: "discovery.k8s.io", Kind: "EndpointSlice"}: func(c *cleaner) { c.dropAnnotations(lastChange) },
	{Group: "apps", Kind: "ReplicaSet"}: func(c *cleaner) {
		c.dropAnnotations("deployment.kubernetes.io/desired-replicas", "deployment.kubernetes.io/max-replicas", "deployment.kubernetes.io/revision-history")
	},
	{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}: func(c *cleaner) {
		c.dropAnnotations("autoscaling.alpha.kubernetes.io/conditions", "autoscaling.alpha.kubernetes.io/current-metrics")
	},
	{Group: "rbac.authorization.k8s.io", Kind: "ClusterRole"}: func(c *cleaner) {
		if c.value["aggregationRule"] != nil && c.drop("rules") {
			c.note("`rules` is dropped: a controller fills it in from `aggregationRule`.")
		}
	},
	{Group: "certificates.k8s.io", Kind: "CertificateSigningRequest"}: func(c *cleaner) {
		for _, requester := range []string{"username", "uid", "groups", "extra"} {
			c.drop("spec", requester)
		}
	},
}

const lastChange = "endpoints.kubernetes.io/last-change-trigger-time"

var jobLabels = []string{"controller-uid", "batch.kubernetes.io/controller-uid", "job-name", "batch.kubernetes.io/job-name"}

func (c *cleaner) unbindJob() {
	c.dropAnnotations("batch.kubernetes.io/job-tracking", "batch.kubernetes.io/cronjob-scheduled-timestamp")
	if at(c.value, "spec", "manualSelector") == true {
		return
	}
	c.drop("spec", "selector")
	for _, label := range jobLabels {
		c.drop("metadata", "labels", label)
		c.drop("spec", "template", "metadata", "labels", label)
	}
}

func (c *cleaner) unbindService() {
	c.dropFinalizer("service.kubernetes.io/load-balancer-cleanup")
	if fieldpath.Text(c.value, "spec", "clusterIP") != "None" {
		c.drop("spec", "clusterIP")
		c.drop("spec", "clusterIPs")
	}
	paths := []fieldpath.Path{{"spec", "healthCheckNodePort"}}
	for i := range c.items("spec", "ports") {
		paths = append(paths, fieldpath.Path{"spec", "ports", i, "nodePort"})
	}
	for _, path := range paths {
		switch authored, known := c.authorship(path); {
		case authored || at(c.value, path...) == nil:
		case known:
			c.drop(path...)
			c.note("`" + path.String() + "` is dropped: the server chose it.")
		default:
			c.note("`" + path.String() + "` stays, but the server may have chosen it, and no two Services of a cluster can have the same.")
		}
	}
}

func (c *cleaner) unbindClaim() {
	if fieldpath.Text(c.value, "metadata", "annotations", "pv.kubernetes.io/bound-by-controller") == "yes" && c.drop("spec", "volumeName") {
		c.note("`spec.volumeName` is dropped: the cluster chose that volume, and a copy gets another.")
	}
	c.dropFinalizer("kubernetes.io/pvc-protection")
	c.dropAnnotations("pv.kubernetes.io/bind-completed", "pv.kubernetes.io/bound-by-controller", "volume.kubernetes.io/selected-node",
		"volume.kubernetes.io/storage-provisioner", "volume.beta.kubernetes.io/storage-provisioner")
}

func (c *cleaner) unbindServiceAccount() {
	generated := fieldpath.Text(c.value, "metadata", "name") + "-token-"
	if c.dropItems(fieldpath.Path{"secrets"}, func(secret any) bool { return isGenerated(fieldpath.Text(secret, "name"), generated) }) {
		c.note("The token that the cluster made is dropped from `secrets`.")
	}
}

func (c *cleaner) unbindToken() {
	if c.value["type"] != "kubernetes.io/service-account-token" {
		return
	}
	c.dropAnnotations("kubernetes.io/service-account.uid")
	c.drop("data", "ca.crt")
	c.drop("data", "namespace")
	if c.drop("data", "token") {
		c.note("The token is dropped: only its own cluster honours it, and a copy is given a new one.")
	}
}

// isGenerated reports whether a name is a prefix and the five characters that a server adds.
func isGenerated(name, prefix string) bool {
	suffix, found := strings.CutPrefix(name, prefix)
	return found && len(suffix) == 5
}

func (c *cleaner) unbindPod() {
	if authored, _ := c.authorship(fieldpath.Path{"spec", "nodeName"}); !authored && c.drop("spec", "nodeName") {
		c.note("`spec.nodeName` is dropped, so that the scheduler places the copy.")
	}
	if c.drop("spec", "ephemeralContainers") {
		c.note("`spec.ephemeralContainers` is dropped: a Pod can't be created with any.")
	}
	// Admission works these out from the Pod's classes, and refuses other values.
	for _, name := range []string{"priority", "preemptionPolicy", "overhead"} {
		c.drop("spec", name)
	}
	c.dropFinalizer("batch.kubernetes.io/job-tracking")
	if len(c.items("metadata", "ownerReferences")) > 0 {
		// With these, the old owner would adopt the copy.
		for _, label := range slices.Concat(jobLabels, []string{"pod-template-hash", "controller-revision-hash", "pod-template-generation"}) {
			c.drop("metadata", "labels", label)
		}
	}
	c.dropTokenVolume()
}

func (c *cleaner) dropTokenVolume() {
	var volume string
	older := fieldpath.Text(c.value, "spec", "serviceAccountName") + "-token-"
	found := c.dropItems(fieldpath.Path{"spec", "volumes"}, func(item any) bool {
		name := fieldpath.Text(item, "name")
		added := isGenerated(name, "kube-api-access-") && at(item, "projected") != nil || isGenerated(name, older) && fieldpath.Text(item, "secret", "secretName") == name
		if added {
			volume = name
		}
		return added
	})
	if !found {
		return
	}
	for _, list := range []string{"initContainers", "containers"} {
		for i := range c.items("spec", list) {
			c.dropItems(fieldpath.Path{"spec", list, i, "volumeMounts"}, func(mount any) bool { return fieldpath.Text(mount, "name") == volume })
		}
	}
	c.note("The volume `" + volume + "` and its mounts are dropped: admission gives every Pod its own.")
}
