package apicall

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
)

// needs is what the server asks its authorizer about the call.
func (k *call) needs(query url.Values) []protocol.Access {
	name := k.Name
	if selected := selectedName(query.Get("fieldSelector")); k.is("list", "watch") && len(content.IsPathSegmentName(selected)) == 0 {
		name = selected
	}
	first := protocol.Access{Verb: k.Verb, Group: k.resource.Group, Resource: k.resource.Resource, Subresource: k.Subresource, Namespace: k.Namespace}.Naming(name)
	if k.streams() && k.is("get") && k.server.On("AuthorizePodWebsocketUpgradeCreatePermission") {
		second := first
		second.Verb = "create"
		return []protocol.Access{first, second}
	}
	return []protocol.Access{first}
}

// rbac writes the narrowest rule that meets some needs, which differ only in their verbs.
func (k *call) rbac(needs []protocol.Access) string {
	role, resource := "ClusterRole, with a ClusterRoleBinding", needs[0].ResourceInRule()
	if k.Namespace != "" {
		role = "Role in the namespace " + strconv.Quote(k.Namespace)
	}
	var verbs []string
	for _, need := range needs {
		verbs = append(verbs, need.Verb)
	}
	rule := fmt.Sprintf("# In a %s\n- apiGroups: [%s]\n  resources: [%s]\n  verbs: [%s]\n", role, document.Scalar(k.resource.Group), document.Scalar(resource), strings.Join(verbs, ", "))
	if name := needs[0].Name; name != "" {
		rule += "  resourceNames: [" + document.Scalar(name) + "]\n"
	}
	if !k.is("create", "update", "patch") {
		return rule
	}
	// These checks depend on the object that is sent.
	switch k.resource.Group + " " + resource {
	case "rbac.authorization.k8s.io roles", "rbac.authorization.k8s.io clusterroles":
		rule += "# The user must also have every permission that the role grants, or the verb escalate on it.\n"
	case "rbac.authorization.k8s.io rolebindings", "rbac.authorization.k8s.io clusterrolebindings":
		rule += "# The user must also have every permission that the bound role grants, or the verb bind on that role.\n"
	case "certificates.k8s.io certificatesigningrequests/approval":
		rule += "# The user also needs the verb approve on the resource signers, for the request's signerName.\n"
	case "certificates.k8s.io certificatesigningrequests/status":
		rule += "# To set the certificate, the user also needs the verb sign on the resource signers.\n"
	}
	return rule
}
