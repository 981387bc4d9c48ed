package admit

import (
	"errors"
	"fmt"
	"strings"

	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/apis/core/helper"
	"k8s.io/kubernetes/plugin/pkg/admission/certificates/subjectrestriction"
	"k8s.io/kubernetes/plugin/pkg/admission/podtopologylabels"
	"k8s.io/kubernetes/plugin/pkg/admission/storage/persistentvolume/resize"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

var podTopologyLabels = Plugin{
	Name: podtopologylabels.PluginName, Func: "podtopologylabels.Plugin.Admit", Text: "A Pod that names its node gets that node's zone and region as labels.",
	run: func(c *call) {
		if pod, isPod := c.attributes.GetObject().(*core.Pod); isPod && c.Old == nil && pod.Spec.NodeName != "" {
			c.fact("Node", pod.Spec.NodeName)
			c.denyFor(server.Ref{}, c.inTree(podtopologylabels.Register).(admission.MutationInterface).Admit(c.Ctx, c.attributes, nil))
		}
	},
}

var claimResize = Plugin{
	Name: resize.PluginName, Func: "resize.persistentVolumeClaimResize.Validate", Text: "A claim may grow only if it is bound, and its StorageClass has `allowVolumeExpansion`.",
	run: func(c *call) {
		claim, isClaim := c.attributes.GetObject().(*core.PersistentVolumeClaim)
		old, isUpdate := c.Old.(*core.PersistentVolumeClaim)
		if !isClaim || !isUpdate || c.Subresource != "" || claim.Spec.Resources.Requests.Storage().Cmp(*old.Spec.Resources.Requests.Storage()) <= 0 {
			return
		}
		class := server.Ref{Group: storagev1.GroupName, Kind: "StorageClass", Name: helper.GetPersistentVolumeClaimClass(claim)}
		c.fact("StorageClass", fmt.Sprintf("%q", class.Name))
		// A manifest that names no class got the cluster's default one, which isn't known.
		unnamed := class.Name == "" && claim.Spec.StorageClassName == nil && c.OldIsManifest
		if unnamed || class.Name != "" && len(all[storagev1.StorageClass](c, class.Group, class.Kind)) == 0 {
			c.notice(server.Assumed, server.Ref{}, "the claim's StorageClass isn't among the live objects, so Kindscope assumes that it allows expansion", "")
			return
		}
		c.denyFor(class, c.inTree(resize.Register).(admission.ValidationInterface).Validate(c.Ctx, c.attributes, nil))
	},
}

var certificateSubject = Plugin{
	Name: subjectrestriction.PluginName, Func: "subjectrestriction.Plugin.Validate", Text: "A client certificate can't be requested for the group `system:masters`.",
	run: func(c *call) {
		if c.is("certificates.k8s.io", "CertificateSigningRequest") && c.Old == nil {
			c.fact("checked", "spec.request")
			c.denyFor(server.Ref{}, subjectrestriction.NewPlugin().Validate(c.Ctx, c.attributes, nil))
		}
	},
}

// denyFor refuses with a plugin's error, if there is one.
func (c *call) denyFor(source server.Ref, err error) {
	if err == nil {
		return
	}
	detail := err.Error()
	var status *apierrors.StatusError
	if errors.As(err, &status) {
		// The reply starts by naming the object, which the problem's position already shows.
		detail = strings.TrimPrefix(detail, admission.NewForbidden(c.attributes, errors.New("")).Error())
	}
	c.deny(source, detail, err.Error())
}
