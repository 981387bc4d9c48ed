package rules

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/kubernetes/pkg/controller"
	"k8s.io/utils/ptr"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// workload is what a controller makes Pods from.
type workload struct {
	template *corev1.PodTemplateSpec
	path     fieldpath.Path
	replicas int
	// owner is the kind that owns the Pods, and account names its controller's service account.
	owner   metav1.TypeMeta
	account string
	// surges is set when a rollout can't take an old Pod down before a new one is up.
	surges bool
}

func (r *run) workloadOf(object runtime.Object) (w workload) {
	versioned, _ := r.kind.ConvertToVersion(object, r.gvk().GroupVersion())
	w = workload{path: fieldpath.Path{"spec", "template"}, owner: metav1.TypeMeta{APIVersion: r.request.Resource.APIVersion(), Kind: r.request.Resource.Kind}}
	var replicas *int32
	switch object := versioned.(type) {
	case *appsv1.Deployment:
		w.template, replicas, w.account, w.owner.Kind = &object.Spec.Template, object.Spec.Replicas, "replicaset", "ReplicaSet"
		w.surges = mustSurge(object)
	case *appsv1.ReplicaSet:
		w.template, replicas, w.account = &object.Spec.Template, object.Spec.Replicas, "replicaset"
	case *appsv1.DaemonSet:
		w.template, w.account = &object.Spec.Template, "daemon-set"
	case *appsv1.StatefulSet:
		w.template, replicas, w.account = withClaims(object), object.Spec.Replicas, "statefulset"
	case *corev1.ReplicationController:
		w.template, replicas, w.account = object.Spec.Template, object.Spec.Replicas, "replication"
	case *batchv1.Job:
		w.template, replicas, w.account = &object.Spec.Template, podsAtOnce(object.Spec), "job"
	case *batchv1.CronJob:
		job := object.Spec.JobTemplate.Spec
		w.template, replicas, w.account, w.owner.Kind = &job.Template, podsAtOnce(job), "job", "Job"
		w.path = fieldpath.Path{"spec", "jobTemplate", "spec", "template"}
	}
	w.replicas = int(ptr.Deref(replicas, 1))
	return w
}

func podsAtOnce(job batchv1.JobSpec) *int32 {
	parallelism := ptr.Deref(job.Parallelism, 1)
	return ptr.To(min(parallelism, ptr.Deref(job.Completions, parallelism)))
}

// withClaims is a StatefulSet's template with the volumes that its controller adds.
func withClaims(set *appsv1.StatefulSet) *corev1.PodTemplateSpec {
	template := set.Spec.Template.DeepCopy()
	for _, claim := range set.Spec.VolumeClaimTemplates {
		volume := corev1.Volume{Name: claim.Name, VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name + "-" + set.Name + "-0"},
		}}
		if at := slices.IndexFunc(template.Spec.Volumes, func(own corev1.Volume) bool { return own.Name == claim.Name }); at >= 0 {
			template.Spec.Volumes[at] = volume
		} else {
			template.Spec.Volumes = append(template.Spec.Volumes, volume)
		}
	}
	return template
}

var podResource = protocol.Resource{GVK: protocol.GVK{Version: "v1", Kind: "Pod"}, Resource: "pods", Namespaced: true}

var pods = sync.OnceValue(func() kind {
	return newBuiltIn(corev1.SchemeGroupVersion.WithKind("Pod"), strategies()["Pod"])
})

// tryPods sends a Pod of an accepted workload through the pipeline, as its controller would.
func tryPods(r *run) {
	if r.request.Context == nil || r.unvalidated || r.isCustom() || r.response.Rejected() {
		return
	}
	w := r.workloadOf(r.object)
	if w.template == nil {
		return
	}
	pod, err := controller.GetPodFromTemplate(w.template, r.object, &metav1.OwnerReference{
		APIVersion: w.owner.APIVersion, Kind: w.owner.Kind, Name: metadataOf(r.object).GetName(), UID: placeholderUID, Controller: ptr.To(true),
	})
	if err != nil {
		return
	}
	pod.APIVersion, pod.Kind = "v1", "Pod"
	request := r.request
	request.Verb, request.Resource, request.Subresource, request.Object = server.Create, podResource, "", manifest.Encode(pod)
	request.Old, request.OldIsManifest, request.Store, request.Trace = nil, false, false, false
	request.User = &server.User{
		Name:   serviceaccount.MakeUsername(metav1.NamespaceSystem, w.account+"-controller"),
		Groups: append(serviceaccount.MakeGroupNames(metav1.NamespaceSystem), user.AllAuthenticated),
	}
	created := newRun(pods(), request)
	created.copies = r.newPods(w)
	created.pipeline()
	r.response.Counted = append(r.response.Counted, created.response.Counted...)
	var refusals []protocol.Fact
	for _, cause := range created.response.Causes {
		refusals = append(refusals, protocol.Fact{Name: cmp.Or(cause.Plugin, "validation"), Value: cause.Text})
		r.noticeRefusedPod(w, cause)
	}
	for _, notice := range created.response.Notices {
		if notice.Reason == server.Webhook {
			notice.Path = w.path
			r.notice(notice)
		}
	}
	r.record(func() protocol.Step {
		step := protocol.Step{
			Title: "Its Pods", Stage: protocol.PodsStage, Func: "controller.GetPodFromTemplate", Facts: slices.Compact(refusals),
			Text: "Later, a controller creates the Pods, which also go through admission. They would be rejected, and kubectl wouldn't report that.",
		}
		if len(refusals) == 0 {
			step.Text = "Later, a controller creates the Pods, which also go through admission. They would be accepted."
			step.Facts = []protocol.Fact{{Name: protocol.NewPodsFact, Value: strconv.Itoa(created.copies)}}
		}
		return step
	})
}

// newPods returns how many Pods must fit in a quota, in addition to those that it already counts.
func (r *run) newPods(w workload) int {
	const mostTried = 1000
	count := w.replicas
	if r.old != nil {
		old := r.workloadOf(r.old)
		count = max(w.replicas-old.replicas, 0)
		if count == 0 && w.surges && !equality.Semantic.DeepEqual(old.template, w.template) {
			count = 1
		}
	}
	return min(count, mostTried)
}

func mustSurge(deployment *appsv1.Deployment) bool {
	if deployment.Spec.Strategy.RollingUpdate == nil {
		return false
	}
	rolling, replicas := deployment.Spec.Strategy.RollingUpdate, int(*deployment.Spec.Replicas)
	unavailable, _ := intstr.GetScaledValueFromIntOrPercent(rolling.MaxUnavailable, replicas, false)
	surge, _ := intstr.GetScaledValueFromIntOrPercent(rolling.MaxSurge, replicas, true)
	return unavailable == 0 && surge > 0
}

func (r *run) noticeRefusedPod(w workload, cause server.Cause) {
	notice := server.Cause{Reason: server.PodsRefused, Plugin: cause.Plugin, Source: cause.Source, Detail: cause.Detail, Text: cause.Text}
	switch fitted, some := cause.Value.(int64); {
	case cause.Reason == server.Invalid:
		notice.Field, notice.Detail = w.path.String()+"."+cause.Field, cause.Text
	case some:
		notice.Path, notice.Value = fieldpath.Path{"spec", "replicas"}, fitted
	default:
		notice.Path = w.path.Child(cause.Path...)
	}
	// Pod Security may already have warned about this, with the message that kubectl prints.
	if at := slices.IndexFunc(r.response.Notices, func(n server.Cause) bool { return n.Reason == server.Warned && n.Detail == cause.Detail }); at >= 0 {
		r.response.Notices[at].Reason = server.PodsRefused
	} else {
		r.notice(notice)
	}
}
