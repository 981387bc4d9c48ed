package rules

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"sync"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/kubernetes/plugin/pkg/auth/authorizer/rbac/bootstrappolicy"

	"github.com/kindscope/kindscope/internal/model/defaultroles"
	"github.com/kindscope/kindscope/scheme/internal/cluster/gate"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// The default roles change between releases in ways that no feature gate emulates, so internal/dev/recordaccess records them.
//
//go:embed defaultroles.json
var encodedRoles []byte

var recordedRoles = sync.OnceValue(func() (table defaultroles.Table) {
	// A test checks that every release can be read.
	_ = json.Unmarshal(encodedRoles, &table)
	return table
})

func (rules) DefaultPolicy(target gate.Target) (objects []server.Object, doubt string) {
	target.Minor = cmp.Or(target.Minor, gate.Newest)
	var policy []defaultroles.Object
	if target.Minor < gate.Newest {
		policy = recordedRoles().In(target.Minor)
	}
	if policy == nil {
		if policy = bootstrapPolicy(target); target.Minor != gate.Newest {
			doubt = fmt.Sprintf("The default roles are those of Kubernetes 1.%d, since those of 1.%d aren't known.", gate.Newest, target.Minor)
		}
	} else if target.Gates != "" {
		policy = withChanges(policy, bootstrapPolicy(gate.Target{Minor: target.Minor}), bootstrapPolicy(target))
		doubt = fmt.Sprintf("The effect of feature gates on the default roles is taken from Kubernetes 1.%d, and may differ in 1.%d.", gate.Newest, target.Minor)
	}
	for _, object := range policy {
		// These types can always be encoded.
		body, _ := json.Marshal(struct {
			APIVersion string `json:"apiVersion"`
			defaultroles.Object
		}{rbacv1.SchemeGroupVersion.String(), object})
		ref := server.Ref{Group: rbacv1.GroupName, Kind: object.Kind, Namespace: object.Metadata.Namespace, Name: object.Metadata.Name}
		objects = append(objects, server.Object{Ref: ref, Body: body})
	}
	return objects, doubt
}

// bootstrapPolicy runs the code with which a server creates its default roles, under a target's feature gates.
func bootstrapPolicy(target gate.Target) (policy []defaultroles.Object) {
	defer hold(settings{Target: target})()
	add := func(kind string, list any) {
		var objects []defaultroles.Object
		encoded, _ := json.Marshal(list)
		_ = json.Unmarshal(encoded, &objects)
		for _, object := range objects {
			object.Kind = kind
			policy = append(policy, object)
		}
	}
	add("ClusterRole", append(bootstrappolicy.ClusterRoles(), bootstrappolicy.ControllerRoles()...))
	add("ClusterRoleBinding", append(bootstrappolicy.ClusterRoleBindings(), bootstrappolicy.ControllerRoleBindings()...))
	for _, roles := range bootstrappolicy.NamespaceRoles() {
		add("Role", roles)
	}
	for _, bindings := range bootstrappolicy.NamespaceRoleBindings() {
		add("RoleBinding", bindings)
	}
	slices.SortFunc(policy, defaultroles.Compare)
	return policy
}

// withChanges applies the differences between before and after to a recorded policy. All three must be sorted.
func withChanges(recorded, before, after []defaultroles.Object) (changed []defaultroles.Object) {
	find := func(policy []defaultroles.Object, object defaultroles.Object) (defaultroles.Object, bool) {
		if at, found := slices.BinarySearchFunc(policy, object, defaultroles.Compare); found {
			return policy[at], true
		}
		return defaultroles.Object{}, false
	}
	for _, object := range recorded {
		old, wasThere := find(before, object)
		if next, stays := find(after, object); stays || !wasThere {
			object.Rules = append(without(object.Rules, without(old.Rules, next.Rules)), without(next.Rules, old.Rules)...)
			changed = append(changed, object)
		}
	}
	for _, object := range after {
		_, wasThere := find(before, object)
		if _, isRecorded := find(recorded, object); !wasThere && !isRecorded {
			changed = append(changed, object)
		}
	}
	return changed
}

func without(all, dropped []rbacv1.PolicyRule) []rbacv1.PolicyRule {
	return slices.DeleteFunc(slices.Clone(all), func(rule rbacv1.PolicyRule) bool {
		return slices.ContainsFunc(dropped, func(other rbacv1.PolicyRule) bool { return reflect.DeepEqual(rule, other) })
	})
}
