// Package rules runs Kubernetes' own decoding, defaulting, conversion and validation, from
// k8s.io/kubernetes. It is large, so it plugs into an Explorer rather than being part of it:
//
//	scheme.New(scheme.Options{Samples: samples.FS, Rules: rules.New()})
package rules

import (
	"sync"
	// A CronJob's timeZone is checked against this, as in the server, wherever the system has no zones.
	_ "time/tzdata"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/install"
	"k8s.io/component-base/version"
	apiregistration "k8s.io/kube-aggregator/pkg/apis/apiregistration/install"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/capabilities"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"

	// Each of these adds a group to the Scheme.
	_ "k8s.io/kubernetes/pkg/apis/admissionregistration/install"
	_ "k8s.io/kubernetes/pkg/apis/apiserverinternal/install"
	_ "k8s.io/kubernetes/pkg/apis/apps/install"
	_ "k8s.io/kubernetes/pkg/apis/authentication/install"
	_ "k8s.io/kubernetes/pkg/apis/authorization/install"
	_ "k8s.io/kubernetes/pkg/apis/autoscaling/install"
	_ "k8s.io/kubernetes/pkg/apis/batch/install"
	_ "k8s.io/kubernetes/pkg/apis/certificates/install"
	_ "k8s.io/kubernetes/pkg/apis/coordination/install"
	_ "k8s.io/kubernetes/pkg/apis/core/install"
	_ "k8s.io/kubernetes/pkg/apis/discovery/install"
	_ "k8s.io/kubernetes/pkg/apis/events/install"
	_ "k8s.io/kubernetes/pkg/apis/extensions/install"
	_ "k8s.io/kubernetes/pkg/apis/flowcontrol/install"
	_ "k8s.io/kubernetes/pkg/apis/networking/install"
	_ "k8s.io/kubernetes/pkg/apis/node/install"
	_ "k8s.io/kubernetes/pkg/apis/policy/install"
	_ "k8s.io/kubernetes/pkg/apis/rbac/install"
	_ "k8s.io/kubernetes/pkg/apis/resource/install"
	_ "k8s.io/kubernetes/pkg/apis/scheduling/install"
	_ "k8s.io/kubernetes/pkg/apis/storage/install"
	_ "k8s.io/kubernetes/pkg/apis/storagemigration/install"
)

// The server has three Schemes, one for each of its layers. Here they are combined.
var scheme = legacyscheme.Scheme

var setUp = sync.OnceFunc(func() {
	takeOverGlobals()
	apiextensions.Install(scheme)
	apiregistration.Install(scheme)
	// This is the server's --allow-privileged, which nearly every cluster sets.
	capabilities.Initialize(capabilities.Capabilities{AllowPrivileged: true})
})

type rules struct{}

// New returns the rules of the Kubernetes release that this module depends on. They can also emulate older releases
// and other feature gates. To do that, they wrap Kubernetes' process-wide feature gate and version registry.
func New() server.Rules {
	setUp()
	return rules{}
}

func (rules) Release() string { return version.DefaultKubeBinaryVersion }
