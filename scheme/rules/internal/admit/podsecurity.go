package admit

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	psadmission "k8s.io/pod-security-admission/admission"
	psconfig "k8s.io/pod-security-admission/admission/api"
	psapi "k8s.io/pod-security-admission/api"
	psmetrics "k8s.io/pod-security-admission/metrics"
	"k8s.io/pod-security-admission/policy"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

var podSecurity = Plugin{
	Name: "PodSecurity", Func: "admission.Admission.Validate",
	Text: "The namespace's labels set the Pod Security level. A Pod that violates the enforced level is rejected, but a workload only gets a warning.",
	run: func(c *call) {
		// The plugin ignores status and scale.
		if c.Subresource != "" {
			return
		}
		if c.is("", "Namespace") {
			c.checkExistingPods()
		} else if (psadmission.DefaultPodSpecExtractor{}).HasPodSpec(c.attributes.GetResource().GroupResource()) {
			c.checkPodSpec()
		}
	},
}

var podChecks = sync.OnceValues(func() (policy.Evaluator, error) { return policy.NewEvaluator(policy.DefaultChecks(), nil) })

// securityCluster is the plugin's view of the cluster. It records each check's result, because the plugin's reply joins them into one message.
type securityCluster struct {
	*call
	ownNamespace *corev1.Namespace
	checks       policy.Evaluator
	results      map[psapi.LevelVersion][]policy.CheckResult
}

func (s *securityCluster) GetNamespace(context.Context, string) (*corev1.Namespace, error) {
	return s.ownNamespace, nil
}

func (s *securityCluster) ListPods(context.Context, string) (pods []*corev1.Pod, _ error) {
	for _, pod := range all[corev1.Pod](s.call, "", "Pod") {
		pods = append(pods, pod.value)
	}
	return pods, nil
}

func (s *securityCluster) EvaluatePod(level psapi.LevelVersion, metadata *metav1.ObjectMeta, spec *corev1.PodSpec) []policy.CheckResult {
	s.results[level] = s.checks.EvaluatePod(level, metadata, spec)
	return s.results[level]
}

func (*securityCluster) RecordEvaluation(psmetrics.Decision, psapi.LevelVersion, psmetrics.Mode, psapi.Attributes) {
}
func (*securityCluster) RecordExemption(psapi.Attributes)   {}
func (*securityCluster) RecordError(bool, psapi.Attributes) {}

// must is for errors that no input can cause. The pipeline turns a panic into a rejection.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (c *call) askPodSecurity(namespace *corev1.Namespace) (*admissionv1.AdmissionResponse, map[psapi.LevelVersion][]policy.CheckResult) {
	cluster := &securityCluster{call: c, ownNamespace: namespace, checks: must(podChecks()), results: map[psapi.LevelVersion][]policy.CheckResult{}}
	const level, version = string(psapi.LevelPrivileged), psapi.VersionLatest
	plugin := psadmission.Admission{
		Configuration: &psconfig.PodSecurityConfiguration{Defaults: psconfig.PodSecurityDefaults{
			Enforce: level, EnforceVersion: version, Audit: level, AuditVersion: version, Warn: level, WarnVersion: version,
		}},
		Evaluator: cluster, Metrics: cluster, NamespaceGetter: cluster, PodLister: cluster,
	}
	must(0, plugin.CompleteConfiguration())
	a := c.attributes
	versioned := func(object runtime.Object) runtime.Object {
		if object == nil {
			return nil
		}
		return must(c.Scheme.ConvertToVersion(object, a.GetKind().GroupVersion()))
	}
	return plugin.Validate(c.Ctx, &psapi.AttributesRecord{
		Name: a.GetName(), Namespace: a.GetNamespace(), Kind: a.GetKind(), Resource: a.GetResource(), Username: c.User.GetName(),
		Operation: admissionv1.Operation(a.GetOperation()), Object: versioned(a.GetObject()), OldObject: versioned(c.Old),
	}), cluster.results
}

// checkExistingPods warns about the live Pods that a namespace's stricter level would reject.
func (c *call) checkExistingPods() {
	if c.Old == nil {
		return
	}
	reply, results := c.askPodSecurity(nil)
	for level := range results {
		c.fact("existing Pods are checked against", level.String())
	}
	if len(reply.Warnings) > 0 {
		c.notice(server.Warned, server.Ref{}, reply.Warnings[0]+": "+strings.Join(reply.Warnings[1:], "; "), strings.Join(reply.Warnings, "\n"))
		c.Notices[len(c.Notices)-1].Path = []any{"metadata", "labels", psapi.EnforceLevelLabel}
	}
}

func (c *call) checkPodSpec() {
	live := c.namespace()
	namespace, source := live.value, live.Ref
	if c.Cluster.PodSecurity != "" {
		level, version, pinned := strings.Cut(c.Cluster.PodSecurity, ":")
		if !pinned {
			version = psapi.VersionLatest
		}
		namespace, source = namespace.DeepCopy(), server.Ref{}
		maps.Copy(namespace.Labels, map[string]string{psapi.EnforceLevelLabel: level, psapi.EnforceVersionLabel: version})
	}
	privileged := psapi.LevelVersion{Level: psapi.LevelPrivileged, Version: psapi.LatestVersion()}
	levels, _ := psapi.PolicyToEvaluate(namespace.Labels, psapi.Policy{Enforce: privileged, Audit: privileged, Warn: privileged})
	if levels.FullyPrivileged() {
		return
	}
	c.fact("enforce", levels.Enforce.String())
	c.fact("warn", levels.Warn.String())
	reply, results := c.askPodSecurity(namespace)
	if !reply.Allowed {
		for _, violation := range violations(levels.Enforce, results) {
			c.deny(source, violation, reply.Result.Message)
		}
	}
	for _, warning := range reply.Warnings {
		for _, violation := range violations(levels.Warn, results) {
			c.notice(server.Warned, source, violation, warning)
		}
	}
}

func violations(level psapi.LevelVersion, results map[psapi.LevelVersion][]policy.CheckResult) (texts []string) {
	for _, result := range results[level] {
		if one := policy.AggregateCheckResults([]policy.CheckResult{result}); !one.Allowed {
			texts = append(texts, fmt.Sprintf("violates PodSecurity %q: %s", level.String(), one.ForbiddenDetail()))
		}
	}
	return texts
}
