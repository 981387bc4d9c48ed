package reference

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	kjson "sigs.k8s.io/json"

	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

const gatewayGroup = "gateway.networking.k8s.io"

func (f *Facts) readNetwork(spec node) {
	switch {
	case f.Kind == service:
		f.readService(spec)
	case f.Kind == Kind{"networking.k8s.io", "Ingress"}, f.Kind == Kind{"extensions", "Ingress"}:
		f.readIngress(spec)
	case f.Kind.Group == gatewayGroup && strings.HasSuffix(f.Kind.Name, "Route"):
		f.readRoute(spec)
	case f.Kind == Kind{"networking.k8s.io", "NetworkPolicy"}:
		f.selectBy(spec.at("podSelector"))
	case f.Kind == Kind{"policy", "PodDisruptionBudget"}:
		f.selectBy(spec.at("selector"))
	}
}

func (f *Facts) readService(spec node) {
	// Such a Service has no endpoints, and any port goes through.
	if spec.at("type").text() == "ExternalName" {
		return
	}
	var portNames []located
	for _, port := range spec.at("ports").items() {
		if f.ports = append(f.ports, port.at("name").text(), port.at("port").text()); port.at("targetPort").isName() {
			portNames = append(portNames, port.at("targetPort").located())
		}
	}
	if selector := spec.at("selector"); len(selector.fields()) > 0 {
		f.selection = &selection{path: selector.path, equal: selector.strings(), selector: labels.Everything(), portNames: portNames}
	}
}

// selectBy reads a label selector. An empty selector matches everything, so it isn't a reference.
func (f *Facts) selectBy(from node) {
	var written metav1.LabelSelector
	if kjson.UnmarshalCaseSensitivePreserveInts(manifest.Encode(from.value), &written) != nil || len(written.MatchLabels)+len(written.MatchExpressions) == 0 {
		return
	}
	if selector, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchExpressions: written.MatchExpressions}); err == nil {
		f.selection = &selection{path: from.path, equal: written.MatchLabels, selector: selector}
	}
}

func (f *Facts) readIngress(spec node) {
	backends := []node{spec.at("defaultBackend"), spec.at("backend")}
	for _, rule := range spec.at("rules").items() {
		for _, path := range rule.at("http", "paths").items() {
			backends = append(backends, path.at("backend"))
		}
	}
	for _, backend := range backends {
		name, port := firstOf(backend.at("service", "name"), backend.at("serviceName")), firstOf(backend.at("service", "port", "name"), backend.at("service", "port", "number"), backend.at("servicePort"))
		// AWS's load balancer controller treats this port as meaning that the name refers to an annotation, not to a Service.
		if port.text != "use-annotation" {
			f.use(use{kind: service, name: name, port: port, local: true, verb: "routes to"})
		}
	}
	for _, tls := range spec.at("tls").items() {
		f.use(use{kind: secret, name: tls.at("secretName").located(), verb: "serves with"})
	}
}

func firstOf(nodes ...node) located {
	for _, n := range nodes {
		if n.text() != "" {
			return n.located()
		}
	}
	return located{}
}

func (f *Facts) readRoute(spec node) {
	for _, parent := range spec.at("parentRefs").items() {
		if cmp.Or(parent.at("kind").text(), "Gateway") == "Gateway" {
			f.use(use{kind: Kind{gatewayGroup, "Gateway"}, name: parent.at("name").located(), namespace: parent.at("namespace").text(), verb: "attaches to"})
		}
	}
	for _, rule := range spec.at("rules").items() {
		for _, backend := range rule.at("backendRefs").items() {
			kind := Kind{backend.at("group").text(), cmp.Or(backend.at("kind").text(), service.Name)}
			f.use(use{kind: kind, name: backend.at("name").located(), namespace: backend.at("namespace").text(), port: backend.at("port").located(), local: true, verb: "routes to"})
		}
	}
}
