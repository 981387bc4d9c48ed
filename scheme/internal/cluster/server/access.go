package server

import (
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
)

// Access is the part of the rules that authorizes requests.
type Access interface {
	// DefaultPolicy has the roles and bindings that a server creates when it starts. Doubt says why they may differ from a real server's.
	DefaultPolicy(gate.Target) (objects []Object, doubt string)
	// Impersonated returns the user with the groups that a server adds when it impersonates them.
	Impersonated(protocol.User) protocol.User
	// Authorize runs the RBAC authorizer on one binding. Bindings only add to each other, so a request is allowed if any one allows it.
	Authorize(Binding, protocol.User, protocol.Access) bool
	// RuleAllows is the authorizer's test of one rule, which ignores the namespace.
	RuleAllows(protocol.PolicyRule, protocol.Access) bool
}

// Binding is a RoleBinding or, without a namespace, a ClusterRoleBinding, with the rules of its role.
type Binding struct {
	Namespace string
	Subjects  []protocol.Subject
	Rules     []protocol.PolicyRule
}
