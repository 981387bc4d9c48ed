package access

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

const (
	rbacGroup          = "rbac.authorization.k8s.io"
	roleKind           = "Role"
	clusterRoleKind    = "ClusterRole"
	roleBindingKind    = "RoleBinding"
	clusterBindingKind = "ClusterRoleBinding"
	userKind           = "User"
	groupKind          = "Group"
	serviceAccountKind = "ServiceAccount"
)

func isPolicyKind(kind string) bool {
	return isNamespacedKind(kind) || kind == clusterRoleKind || kind == clusterBindingKind
}

func isNamespacedKind(kind string) bool { return kind == roleKind || kind == roleBindingKind }

// content is the part of a role or a binding that affects access.
type content struct {
	Metadata struct {
		Labels map[string]string `json:"labels"`
	} `json:"metadata"`
	AggregationRule *struct {
		Selectors []metav1.LabelSelector `json:"clusterRoleSelectors"`
	} `json:"aggregationRule"`
	Rules   []protocol.PolicyRule `json:"rules"`
	RoleRef struct {
		Kind string `json:"kind"`
		Name string `json:"name"`
	} `json:"roleRef"`
	Subjects []protocol.Subject `json:"subjects"`
}

// object is a role or a binding.
type object struct {
	server.Ref
	content
	// source is nil for a default object. rulesSource is that of the last manifest that set the rules.
	source, rulesSource *source
	// original is the default object of this name, which may be this one, or nil.
	original     *object
	isFromServer bool
	// refusal is why a server wouldn't store the object, if it wouldn't.
	refusal string
	// unexplained has the positions of the rules that a cluster has aggregated from roles that weren't given. It is nil until those are sought.
	unexplained []int
}

// source is where an object is written.
type source struct {
	file string
	*manifest.Object
}

func newObject(ref server.Ref, body []byte, from *source) (*object, error) {
	o := &object{Ref: ref, source: from, rulesSource: from}
	err := kjson.UnmarshalCaseSensitivePreserveInts(body, &o.content)
	if from != nil {
		o.restorePlaceholders()
	}
	for i := range o.Subjects {
		if subject := &o.Subjects[i]; subject.Kind == serviceAccountKind {
			subject.Namespace = cmp.Or(subject.Namespace, o.Namespace)
		} else {
			subject.Namespace = ""
		}
	}
	return o, err
}

// restorePlaceholders puts each ${NAME} back where it was substituted.
func (o *object) restorePlaceholders() {
	texts := []*string{&o.Namespace, &o.Name, &o.RoleRef.Name}
	for i := range o.Subjects {
		texts = append(texts, &o.Subjects[i].Name, &o.Subjects[i].Namespace)
	}
	for _, rule := range o.Rules {
		texts = append(texts, textsOf(rule)...)
	}
	for _, text := range texts {
		*text = o.source.Document.AsWritten(*text)
	}
}

func textsOf(rule protocol.PolicyRule) (texts []*string) {
	for _, list := range [][]string{rule.Verbs, rule.APIGroups, rule.Resources, rule.ResourceNames, rule.NonResourceURLs} {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	return texts
}

func (o *object) isBinding() bool { return o.Kind == roleBindingKind || o.Kind == clusterBindingKind }

// roleRef names a binding's role.
func (o *object) roleRef() server.Ref {
	ref := server.Ref{Group: rbacGroup, Kind: o.RoleRef.Kind, Name: o.RoleRef.Name}
	if ref.Kind == roleKind {
		ref.Namespace = o.Namespace
	}
	return ref
}

// bindsByDefault reports whether Kubernetes itself puts a subject in this binding.
func (o *object) bindsByDefault(subject protocol.Subject) bool {
	return o.original != nil && slices.Contains(o.original.Subjects, subject)
}

// title names an object in a sentence.
func title(ref server.Ref) string {
	return ref.Kind + " `" + protocol.PolicyObject{Namespace: ref.Namespace, Name: ref.Name}.Label() + "`"
}

// place finds a path in the user's files. The source may be nil.
func (s *source) place(path fieldpath.Path) *protocol.Place {
	if s == nil {
		return nil
	}
	if path == nil {
		file, line := s.Document.StartInFile(s.file, s.Line())
		return &protocol.Place{File: file, Line: line, Column: 1}
	}
	return new(s.Place(s.file, path))
}
