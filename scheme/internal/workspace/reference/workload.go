package reference

import (
	"cmp"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
)

// readWorkload takes any kind with a Pod template in the usual place, custom ones too.
func (f *Facts) readWorkload(root node) {
	pods := []node{root.at("spec", "template"), root.at("spec", "jobTemplate", "spec", "template")}
	if f.Kind == (Kind{"", "Pod"}) {
		pods = []node{root}
	}
	for _, pod := range pods {
		if spec := pod.at("spec"); spec.at("containers").value != nil {
			f.podLabels = pod.at("metadata", "labels").strings()
			f.readPod(spec)
		}
	}
	if f.Kind == (Kind{"apps", "StatefulSet"}) {
		f.use(use{kind: service, name: root.at("spec", "serviceName").located(), verb: "is named by"})
	}
}

func (f *Facts) readPod(spec node) {
	f.use(use{kind: serviceAccount, name: spec.at("serviceAccountName").located(), verb: "runs as"})
	for _, pull := range spec.at("imagePullSecrets").items() {
		f.use(use{kind: secret, name: pull.at("name").located(), verb: "pulls with"})
	}
	for _, volume := range spec.at("volumes").items() {
		f.use(use{kind: claim, name: volume.at("persistentVolumeClaim", "claimName").located(), verb: "mounts"})
		for _, from := range append(volume.at("projected", "sources").items(), volume) {
			f.mount(configMap, from.at("configMap"))
			f.mount(secret, from.at("secret"))
		}
	}
	for _, container := range slices.Concat(spec.at("initContainers").items(), spec.at("containers").items()) {
		f.readEnvironment(container)
		f.readPorts(container)
	}
}

func (f *Facts) mount(kind Kind, from node) {
	mounted := use{kind: kind, name: from.at("name").located(), optional: from.at("optional").value == true, verb: "mounts"}
	if mounted.name.text == "" {
		mounted.name = from.at("secretName").located()
	}
	f.use(mounted)
	for _, item := range from.at("items").items() {
		mounted.key = item.at("key").located()
		f.use(mounted)
	}
}

func (f *Facts) readEnvironment(container node) {
	read := func(kind Kind, from node) {
		f.use(use{kind: kind, name: from.at("name").located(), key: from.at("key").located(), optional: from.at("optional").value == true, verb: "reads"})
	}
	for _, from := range container.at("envFrom").items() {
		read(configMap, from.at("configMapRef"))
		read(secret, from.at("secretRef"))
	}
	for _, variable := range container.at("env").items() {
		read(configMap, variable.at("valueFrom", "configMapKeyRef"))
		read(secret, variable.at("valueFrom", "secretKeyRef"))
	}
}

func (f *Facts) readPorts(container node) {
	var own []string
	for _, port := range container.at("ports").items() {
		own = append(own, port.at("name").text(), port.at("containerPort").text())
	}
	f.ports = append(f.ports, own...)
	for _, handler := range [][]any{{"livenessProbe"}, {"readinessProbe"}, {"startupProbe"}, {"lifecycle", "postStart"}, {"lifecycle", "preStop"}} {
		for _, way := range []string{"httpGet", "tcpSocket"} {
			if port := container.at(handler...).at(way, "port"); port.isName() && !mayHave(own, port.text()) {
				f.probedPorts = append(f.probedPorts, port.located())
			}
		}
	}
}

// useTarget reads what an autoscaler scales. In KEDA, the kind and version default to those of a Deployment.
func (f *Facts) useTarget(target node) {
	kind := protocol.ParseGVK(cmp.Or(target.at("apiVersion").text(), "apps/v1"), cmp.Or(target.at("kind").text(), "Deployment"))
	f.use(use{kind: Kind{kind.Group, kind.Kind}, name: target.at("name").located(), local: true, verb: "scales"})
}

// mayHave reports whether a name is among some, or could be once the unknown values are known.
func mayHave(names []string, name string) bool {
	return placeholder.IsUnknown(name) || slices.ContainsFunc(names, func(other string) bool { return placeholder.Matches(other, name) })
}
