package rules

import (
	"context"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/kubernetes/plugin/pkg/auth/authorizer/rbac"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// Impersonated does what the server's impersonation filter does, which is an HTTP handler and too large to link.
func (rules) Impersonated(asked protocol.User) protocol.User {
	groups := slices.Clone(asked.Groups)
	if namespace, _, err := serviceaccount.SplitUsername(asked.Name); err == nil && len(groups) == 0 {
		groups = serviceaccount.MakeGroupNames(namespace)
	}
	switch {
	case slices.Contains(groups, user.AllUnauthenticated):
	case asked.Name == user.Anonymous:
		groups = append(groups, user.AllUnauthenticated)
	case !slices.Contains(groups, user.AllAuthenticated):
		groups = append(groups, user.AllAuthenticated)
	}
	return protocol.User{Name: asked.Name, Groups: groups}
}

func attributesOf(who protocol.User, request protocol.Access) authorizer.Attributes {
	return authorizer.AttributesRecord{
		User: &user.DefaultInfo{Name: who.Name, Groups: who.Groups}, Verb: request.Verb, Namespace: request.Namespace,
		APIGroup: request.Group, Resource: request.Resource, Subresource: request.Subresource, Name: request.Name,
		Path: request.Path, ResourceRequest: request.Path == "",
	}
}

func (rules) Authorize(binding server.Binding, who protocol.User, request protocol.Access) bool {
	only := onlyBinding{binding}
	// The authorizer never fails.
	decision, _, _ := rbac.New(only, only, only, only).Authorize(context.Background(), attributesOf(who, request))
	return decision == authorizer.DecisionAllow
}

func (rules) RuleAllows(rule protocol.PolicyRule, request protocol.Access) bool {
	return rbac.RuleAllows(attributesOf(protocol.User{}, request), new(rbacv1.PolicyRule(rule)))
}

// onlyBinding implements RBAC storage for a cluster that has one binding and one role.
type onlyBinding struct{ server.Binding }

func (b onlyBinding) rules() []rbacv1.PolicyRule {
	converted := make([]rbacv1.PolicyRule, len(b.Rules))
	for i, rule := range b.Rules {
		converted[i] = rbacv1.PolicyRule(rule)
	}
	return converted
}

func (b onlyBinding) subjects() []rbacv1.Subject {
	converted := make([]rbacv1.Subject, len(b.Subjects))
	for i, subject := range b.Subjects {
		converted[i] = rbacv1.Subject{Kind: subject.Kind, Name: subject.Name, Namespace: subject.Namespace}
	}
	return converted
}

func (b onlyBinding) GetRole(context.Context, string, string) (*rbacv1.Role, error) {
	return &rbacv1.Role{Rules: b.rules()}, nil
}

func (b onlyBinding) GetClusterRole(context.Context, string) (*rbacv1.ClusterRole, error) {
	return &rbacv1.ClusterRole{Rules: b.rules()}, nil
}

func (b onlyBinding) ListRoleBindings(_ context.Context, namespace string) ([]*rbacv1.RoleBinding, error) {
	if b.Namespace != namespace {
		return nil, nil
	}
	return []*rbacv1.RoleBinding{{Subjects: b.subjects(), RoleRef: rbacv1.RoleRef{Kind: "Role"}}}, nil
}

func (b onlyBinding) ListClusterRoleBindings(context.Context) ([]*rbacv1.ClusterRoleBinding, error) {
	if b.Namespace != "" {
		return nil, nil
	}
	return []*rbacv1.ClusterRoleBinding{{Subjects: b.subjects(), RoleRef: rbacv1.RoleRef{Kind: "ClusterRole"}}}, nil
}
