package emulation

import (
	"strings"

	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// mirrors are the changes to labels and annotations that the table's other effects can't express.
var mirrors = map[string]func(stored map[string]any){
	"job-tracking": func(job map[string]any) { set(job, annotations.Child("batch.kubernetes.io/job-tracking"), "") },
	"job-labels":   unprefixJobLabels,
	"apparmor-annotations": func(pod map[string]any) {
		for _, container := range containersOf(pod) {
			annotate(pod, "container.apparmor.security.beta.kubernetes.io/"+nameAt(pod, container), lookUp(pod, container, "securityContext.appArmorProfile"))
		}
	},
	"seccomp-annotations": func(pod map[string]any) {
		for annotation, path := range seccompProfiles(pod) {
			profile, _ := path.Get(pod)
			annotate(pod, annotation, profile)
		}
	},
	"seccomp-fields": func(pod map[string]any) {
		for annotation, path := range seccompProfiles(pod) {
			spelled, _ := annotations.Child(annotation).Get(pod)
			if written, _ := path.Get(pod); written == nil && spelled != nil {
				set(pod, path, profileOf(text(spelled)))
			}
		}
	},
}

var annotations = fieldpath.Path{"metadata", "annotations"}

func containersOf(pod map[string]any) []fieldpath.Path {
	return rule{&Difference{}, []pattern{parsePattern("spec.containers|initContainers.*")}}.places(pod)
}

func nameAt(pod map[string]any, container fieldpath.Path) string {
	return text(lookUp(pod, container, "name"))
}

// seccompProfiles maps each seccomp annotation to the corresponding field.
func seccompProfiles(pod map[string]any) map[string]fieldpath.Path {
	profiles := map[string]fieldpath.Path{"seccomp.security.alpha.kubernetes.io/pod": {"spec", "securityContext", "seccompProfile"}}
	for _, container := range containersOf(pod) {
		profiles["container.seccomp.security.alpha.kubernetes.io/"+nameAt(pod, container)] = container.Child("securityContext", "seccompProfile")
	}
	return profiles
}

func annotate(pod map[string]any, annotation string, profile any) {
	fields, _ := profile.(map[string]any)
	spellings := map[any]string{"Unconfined": "unconfined", "RuntimeDefault": "runtime/default", "Localhost": "localhost/" + text(fields["localhostProfile"])}
	if _, written := annotations.Child(annotation).Get(pod); !written && fields != nil {
		set(pod, annotations.Child(annotation), spellings[fields["type"]])
	}
}

func profileOf(spelled string) map[string]any {
	if name, isLocal := strings.CutPrefix(spelled, "localhost/"); isLocal {
		return map[string]any{"type": "Localhost", "localhostProfile": name}
	} else if spelled == "unconfined" {
		return map[string]any{"type": "Unconfined"}
	}
	return map[string]any{"type": "RuntimeDefault"}
}

// unprefixJobLabels gives a Job the labels that older releases set, which have no prefix.
func unprefixJobLabels(job map[string]any) {
	const uid, prefix = "controller-uid", "batch.kubernetes.io/"
	selector, template := fieldpath.Path{"spec", "selector", "matchLabels"}, fieldpath.Path{"spec", "template", "metadata", "labels"}
	if value, _ := selector.Child(prefix + uid).Get(job); value != nil {
		selector.Child(uid).Set(job, value)
	}
	for _, labels := range []fieldpath.Path{selector, template, {"metadata", "labels"}} {
		for _, name := range []string{uid, "job-name"} {
			generated, _ := labels.Child(name).Get(job)
			if value, _ := labels.Child(prefix + name).Get(job); value == generated {
				labels.Child(prefix + name).Delete(job)
			}
		}
	}
}
