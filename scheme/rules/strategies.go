package rules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresourcedefinition"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/rest"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/kube-aggregator/pkg/registry/apiservice"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/resolver"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/apps/controllerrevision"
	"k8s.io/kubernetes/pkg/registry/apps/daemonset"
	"k8s.io/kubernetes/pkg/registry/apps/deployment"
	"k8s.io/kubernetes/pkg/registry/apps/replicaset"
	"k8s.io/kubernetes/pkg/registry/apps/statefulset"
	"k8s.io/kubernetes/pkg/registry/autoscaling/horizontalpodautoscaler"
	"k8s.io/kubernetes/pkg/registry/batch/cronjob"
	"k8s.io/kubernetes/pkg/registry/batch/job"
	"k8s.io/kubernetes/pkg/registry/certificates/certificates"
	"k8s.io/kubernetes/pkg/registry/certificates/clustertrustbundle"
	"k8s.io/kubernetes/pkg/registry/certificates/podcertificaterequest"
	"k8s.io/kubernetes/pkg/registry/coordination/lease"
	"k8s.io/kubernetes/pkg/registry/core/configmap"
	"k8s.io/kubernetes/pkg/registry/core/endpoint"
	"k8s.io/kubernetes/pkg/registry/core/event"
	"k8s.io/kubernetes/pkg/registry/core/limitrange"
	"k8s.io/kubernetes/pkg/registry/core/namespace"
	"k8s.io/kubernetes/pkg/registry/core/node"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolume"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolumeclaim"
	"k8s.io/kubernetes/pkg/registry/core/pod"
	"k8s.io/kubernetes/pkg/registry/core/podtemplate"
	"k8s.io/kubernetes/pkg/registry/core/replicationcontroller"
	"k8s.io/kubernetes/pkg/registry/core/resourcequota"
	"k8s.io/kubernetes/pkg/registry/core/secret"
	"k8s.io/kubernetes/pkg/registry/core/service"
	"k8s.io/kubernetes/pkg/registry/core/serviceaccount"
	"k8s.io/kubernetes/pkg/registry/discovery/endpointslice"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/flowschema"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/prioritylevelconfiguration"
	"k8s.io/kubernetes/pkg/registry/networking/ingress"
	"k8s.io/kubernetes/pkg/registry/networking/ingressclass"
	"k8s.io/kubernetes/pkg/registry/networking/ipaddress"
	"k8s.io/kubernetes/pkg/registry/networking/networkpolicy"
	"k8s.io/kubernetes/pkg/registry/networking/servicecidr"
	"k8s.io/kubernetes/pkg/registry/node/runtimeclass"
	"k8s.io/kubernetes/pkg/registry/policy/poddisruptionbudget"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrole"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrolebinding"
	"k8s.io/kubernetes/pkg/registry/rbac/role"
	"k8s.io/kubernetes/pkg/registry/rbac/rolebinding"
	"k8s.io/kubernetes/pkg/registry/resource/deviceclass"
	"k8s.io/kubernetes/pkg/registry/resource/devicetaintrule"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaim"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaimtemplate"
	"k8s.io/kubernetes/pkg/registry/resource/resourceslice"
	"k8s.io/kubernetes/pkg/registry/scheduling/priorityclass"
	"k8s.io/kubernetes/pkg/registry/storage/csidriver"
	"k8s.io/kubernetes/pkg/registry/storage/csinode"
	"k8s.io/kubernetes/pkg/registry/storage/csistoragecapacity"
	"k8s.io/kubernetes/pkg/registry/storage/storageclass"
	"k8s.io/kubernetes/pkg/registry/storage/volumeattachment"
	"k8s.io/kubernetes/pkg/registry/storage/volumeattributesclass"
	"k8s.io/kubernetes/pkg/registry/storagemigration/storagemigration"
	"k8s.io/utils/clock"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/rules/internal/admit"
)

// strategies has the registry strategy of every kind that a default server stores. Kinds that
// share a name, such as the two Events, share an internal type and so a strategy.
var strategies = sync.OnceValue(func() map[string]strategy {
	// Without an authorizer, the strategies treat the user as an administrator and resolve nothing.
	noResolver := resolver.ResourceResolverFunc(func(schema.GroupVersionKind) (schema.GroupVersionResource, error) {
		return schema.GroupVersionResource{}, errors.ErrUnsupported
	})
	return map[string]strategy{
		"APIService":                       apiservice.NewStrategy(scheme),
		"CustomResourceDefinition":         customresourcedefinition.NewStrategy(scheme),
		"MutatingAdmissionPolicy":          mutatingadmissionpolicy.NewStrategy(nil, nil),
		"MutatingAdmissionPolicyBinding":   mutatingadmissionpolicybinding.NewStrategy(nil, nil, noResolver),
		"MutatingWebhookConfiguration":     mutatingwebhookconfiguration.Strategy,
		"ValidatingAdmissionPolicy":        validatingadmissionpolicy.NewStrategy(nil, nil),
		"ValidatingAdmissionPolicyBinding": validatingadmissionpolicybinding.NewStrategy(nil, nil, noResolver),
		"ValidatingWebhookConfiguration":   validatingwebhookconfiguration.Strategy,
		"ControllerRevision":               controllerrevision.Strategy,
		"DaemonSet":                        daemonset.Strategy,
		"Deployment":                       deployment.Strategy,
		"ReplicaSet":                       replicaset.Strategy,
		"StatefulSet":                      statefulset.Strategy,
		"HorizontalPodAutoscaler":          horizontalpodautoscaler.Strategy,
		"CronJob":                          cronjob.Strategy,
		"Job":                              job.Strategy,
		"CertificateSigningRequest":        certificates.Strategy,
		"ClusterTrustBundle":               clustertrustbundle.Strategy,
		"PodCertificateRequest":            podcertificaterequest.NewStrategy(),
		"Lease":                            lease.Strategy,
		"ConfigMap":                        configmap.Strategy,
		"Endpoints":                        endpoint.Strategy,
		"Event":                            event.Strategy,
		"LimitRange":                       limitrange.Strategy,
		"Namespace":                        namespace.Strategy,
		"Node":                             node.Strategy,
		"PersistentVolume":                 persistentvolume.Strategy,
		"PersistentVolumeClaim":            persistentvolumeclaim.Strategy,
		"Pod":                              pod.Strategy,
		"PodTemplate":                      podtemplate.Strategy,
		"ReplicationController":            replicationcontroller.Strategy,
		"ResourceQuota":                    resourcequota.Strategy,
		"Secret":                           secret.Strategy,
		"Service":                          service.Strategy,
		"ServiceAccount":                   serviceaccount.Strategy,
		"EndpointSlice":                    endpointslice.Strategy,
		"FlowSchema":                       flowschema.Strategy,
		"PriorityLevelConfiguration":       prioritylevelconfiguration.Strategy,
		"Ingress":                          ingress.Strategy,
		"IngressClass":                     ingressclass.Strategy,
		"IPAddress":                        ipaddress.Strategy,
		"NetworkPolicy":                    networkpolicy.Strategy,
		"ServiceCIDR":                      servicecidr.Strategy,
		"RuntimeClass":                     runtimeclass.Strategy,
		"PodDisruptionBudget":              poddisruptionbudget.Strategy,
		"ClusterRole":                      clusterrole.Strategy,
		"ClusterRoleBinding":               clusterrolebinding.Strategy,
		"Role":                             role.Strategy,
		"RoleBinding":                      rolebinding.Strategy,
		"DeviceClass":                      deviceclass.Strategy,
		"DeviceTaintRule":                  devicetaintrule.Strategy,
		"ResourceClaim":                    resourceclaim.NewStrategy(liveNamespaces{}, nil),
		"ResourceClaimTemplate":            resourceclaimtemplate.NewStrategy(liveNamespaces{}),
		"ResourceSlice":                    resourceslice.Strategy,
		"PriorityClass":                    priorityclass.Strategy,
		"CSIDriver":                        csidriver.Strategy,
		"CSINode":                          csinode.Strategy,
		"CSIStorageCapacity":               csistoragecapacity.Strategy,
		"StorageClass":                     storageclass.Strategy,
		"VolumeAttachment":                 volumeattachment.Strategy,
		"VolumeAttributesClass":            volumeattributesclass.Strategy,
		"StorageVersionMigration":          storagemigration.Strategy,
	}
})

// statusStrategies has those of the kinds that have a status subresource.
var statusStrategies = sync.OnceValue(func() map[string]rest.RESTUpdateStrategy {
	return map[string]rest.RESTUpdateStrategy{
		"APIService":                 apiservice.NewStatusStrategy(scheme),
		"CustomResourceDefinition":   customresourcedefinition.NewStatusStrategy(scheme),
		"ValidatingAdmissionPolicy":  validatingadmissionpolicy.NewStatusStrategy(validatingadmissionpolicy.NewStrategy(nil, nil)),
		"DaemonSet":                  daemonset.StatusStrategy,
		"Deployment":                 deployment.StatusStrategy,
		"ReplicaSet":                 replicaset.StatusStrategy,
		"StatefulSet":                statefulset.StatusStrategy,
		"HorizontalPodAutoscaler":    horizontalpodautoscaler.StatusStrategy,
		"CronJob":                    cronjob.StatusStrategy,
		"Job":                        job.StatusStrategy,
		"CertificateSigningRequest":  certificates.StatusStrategy,
		"PodCertificateRequest":      podcertificaterequest.NewStatusStrategy(podcertificaterequest.NewStrategy(), admit.AllowAll, clock.RealClock{}),
		"Namespace":                  namespace.StatusStrategy,
		"Node":                       node.StatusStrategy,
		"PersistentVolume":           persistentvolume.StatusStrategy,
		"PersistentVolumeClaim":      persistentvolumeclaim.StatusStrategy,
		"Pod":                        pod.StatusStrategy,
		"ReplicationController":      replicationcontroller.StatusStrategy,
		"ResourceQuota":              resourcequota.StatusStrategy,
		"Service":                    service.StatusStrategy,
		"FlowSchema":                 flowschema.StatusStrategy,
		"PriorityLevelConfiguration": prioritylevelconfiguration.StatusStrategy,
		"Ingress":                    ingress.StatusStrategy,
		"ServiceCIDR":                servicecidr.StatusStrategy,
		"PodDisruptionBudget":        poddisruptionbudget.StatusStrategy,
		"DeviceTaintRule":            devicetaintrule.StatusStrategy,
		"ResourceClaim":              resourceclaim.NewStatusStrategy(resourceclaim.NewStrategy(liveNamespaces{}, admit.AllowAll)),
		"CSINode":                    csinode.StatusStrategy,
		"VolumeAttachment":           volumeattachment.StatusStrategy,
		"StorageVersionMigration":    storagemigration.StatusStrategy,
	}
})

// unstored are the kinds for which a create request returns an answer but stores nothing.
var unstored = map[string]string{
	"Binding":                  "assigns an existing Pod to a node",
	"LocalSubjectAccessReview": "asks the cluster's authorizer",
	"SelfSubjectAccessReview":  "asks the cluster's authorizer",
	"SelfSubjectRulesReview":   "asks the cluster's authorizer",
	"SubjectAccessReview":      "asks the cluster's authorizer",
	"SelfSubjectReview":        "asks the cluster's authenticator",
	"TokenReview":              "asks the cluster's authenticator",
}

// laxer are removed versions whose servers allowed what today's strategies refuse.
var laxer = []protocol.GVK{
	{Group: "apiextensions.k8s.io", Version: "v1beta1", Kind: "CustomResourceDefinition"},
	{Group: "admissionregistration.k8s.io", Version: "v1beta1", Kind: "MutatingWebhookConfiguration"},
	{Group: "admissionregistration.k8s.io", Version: "v1beta1", Kind: "ValidatingWebhookConfiguration"},
	{Group: "certificates.k8s.io", Version: "v1beta1", Kind: "CertificateSigningRequest"},
	{Group: "discovery.k8s.io", Version: "v1beta1", Kind: "EndpointSlice"},
}

func (r rules) BuiltIn(kind protocol.GVK) (server.Handler, error) {
	strategy := strategies()[kind.Kind]
	switch {
	case unstored[kind.Kind] != "":
		return nil, fmt.Errorf("a %s is never stored: it %s", kind.Kind, unstored[kind.Kind])
	case !scheme.Recognizes(schema.GroupVersionKind(kind)) || slices.Contains(laxer, kind):
		return nil, fmt.Errorf("Kubernetes %s no longer has the rules of %s", r.Release(), kind)
	case strategy == nil:
		return nil, fmt.Errorf("a default %s server doesn't store %s", r.Release(), kind)
	}
	return handler(newBuiltIn(schema.GroupVersionKind(kind), strategy)), nil
}

// liveNamespaces says that every namespace exists, and has no labels unless it is among the live objects.
type liveNamespaces struct{ coreclient.NamespaceInterface }

func (liveNamespaces) Get(ctx context.Context, _ string, _ metav1.GetOptions) (*corev1.Namespace, error) {
	if cluster, known := ctx.Value(contextKey{}).(*server.Context); known {
		return cmp.Or(admit.NamespaceOf(cluster), &corev1.Namespace{}), nil
	}
	return &corev1.Namespace{}, nil
}
