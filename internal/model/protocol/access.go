package protocol

import (
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
)

// OnlyRBAC is the caveat that every answer about access carries.
const OnlyRBAC = "Only RBAC was consulted. A cluster's other authorizers, such as Node or a webhook, may decide differently."

// ResourceVerbs are the verbs that requests for resources have.
var ResourceVerbs = []string{"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"}

// VerbsAmong puts the verbs that discovery lists for a resource in the order of ResourceVerbs. Where it lists none, any may be served.
func VerbsAmong(served []string) []string {
	return slices.DeleteFunc(slices.Clone(ResourceVerbs), func(verb string) bool { return len(served) > 0 && !slices.Contains(served, verb) })
}

// User is who asks, as `kubectl --as` and `--as-group` name them. Without a name, it is any member of the groups.
type User struct {
	Name   string   `json:"name"`
	Groups []string `json:"groups"`
}

// Access is what an authorizer is told of a request. It has either a Resource or a Path.
type Access struct {
	Verb        string `json:"verb"`
	Group       string `json:"group"`
	Resource    string `json:"resource,omitempty"`
	Subresource string `json:"subresource,omitempty"`
	Name        string `json:"name,omitempty"`
	// Namespace is empty for a request across all namespaces, or outside any.
	Namespace string `json:"namespace,omitempty"`
	Path      string `json:"path,omitempty"`
}

// ResourceInRule is the resource with its subresource, as a rule spells them.
func (a Access) ResourceInRule() string {
	if a.Subresource == "" {
		return a.Resource
	}
	return a.Resource + "/" + a.Subresource
}

// Naming returns the request for one object. The URL of a Namespace is in that namespace, so a RoleBinding there counts.
func (a Access) Naming(name string) Access {
	if a.Name = name; a.Group == "" && a.Resource == "namespaces" && a.Verb != "list" && a.Verb != "watch" {
		a.Namespace = name
	}
	return a
}

// PolicyRule is a rule of a role. It has the fields of Kubernetes' own type.
type PolicyRule struct {
	Verbs           []string `json:"verbs"`
	APIGroups       []string `json:"apiGroups,omitempty"`
	Resources       []string `json:"resources,omitempty"`
	ResourceNames   []string `json:"resourceNames,omitempty"`
	NonResourceURLs []string `json:"nonResourceURLs,omitempty"`
}

// Subject is a User, Group or ServiceAccount that a binding names.
type Subject struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
}

// Label is the subject's name, after a service account's namespace.
func (s Subject) Label() string { return PolicyObject{Namespace: s.Namespace, Name: s.Name}.Label() }

// PolicyObject names a role or a binding.
type PolicyObject struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
	// Place is nil for one of Kubernetes' defaults, and for a role that doesn't exist.
	Place *Place `json:"place,omitempty"`
	// IsDefault says that Kubernetes creates an object of this name.
	IsDefault bool `json:"default,omitempty"`
}

// Label is the object's name, after its namespace.
func (o PolicyObject) Label() string {
	if o.Namespace == "" {
		return o.Name
	}
	return o.Namespace + "/" + o.Name
}

// Grant is the chain from a subject, through a binding and a role, to a rule. In a Miss, some parts may be nil.
type Grant struct {
	Subject *Subject      `json:"subject,omitempty"`
	Binding *PolicyObject `json:"binding,omitempty"`
	Role    *PolicyObject `json:"role,omitempty"`
	// AggregatedFrom leads from Role to the ClusterRole that has the rule.
	AggregatedFrom []PolicyObject `json:"aggregatedFrom,omitempty"`
	Rule           *PolicyRule    `json:"rule,omitempty"`
	// RuleText is the rule on one line of YAML.
	RuleText  string `json:"ruleText,omitempty"`
	RulePlace *Place `json:"rulePlace,omitempty"`
}

// Miss is a grant that nearly allows a request.
type Miss struct {
	// Reasons are for programs, and are listed in docs/access.md.
	Reasons []string `json:"reasons"`
	Message string   `json:"message"`
	Grant
}

// AccessInput is what the command reads RBAC objects from. Without one, they come from the editor and its live objects.
type AccessInput struct {
	Opened       Opened
	Live         *Live
	Placeholders Placeholders
	Silence      []diag.Code
}

// Typed is a request in the words of `kubectl auth can-i`.
type Typed struct {
	Verb string
	// Target is TYPE, TYPE/NAME or /URL.
	Target, Subresource string
	// Namespace is empty for all namespaces.
	Namespace string
}

// AccessBasis has the warnings, notes and errors that come with every answer about access.
type AccessBasis struct {
	// Warnings are those that kubectl prints.
	Warnings []string `json:"warnings,omitempty"`
	Notes    []string `json:"notes"`
	// LeftOut has the errors of the RBAC objects that a server would refuse, and of the text that can't be read.
	LeftOut []diag.Problem `json:"leftOut,omitempty"`
}

// CanI asks whether a user may make a request. Typed, when it is set, is used instead of Access.
type CanI struct {
	Expects[Decision]
	Input  *AccessInput `json:"-"`
	User   User
	Access Access
	Typed  *Typed
}

// Decision answers CanI.
type Decision struct {
	Allowed bool `json:"allowed"`
	// User has the groups that a server adds.
	User    User   `json:"user"`
	Request Access `json:"request"`
	// Summary says the decision in a sentence.
	Summary string `json:"summary"`
	// Grants has one entry for each binding that allows the request.
	Grants []Grant `json:"grants"`
	// Misses are the nearest ones, if it isn't allowed.
	Misses []Miss `json:"misses"`
	AccessBasis
}

// ListRules asks for all the rules that apply to a user in a namespace.
type ListRules struct {
	Expects[RuleList]
	Input     *AccessInput `json:"-"`
	User      User
	Namespace string
}

// RuleList answers ListRules.
type RuleList struct {
	User      User    `json:"user"`
	Namespace string  `json:"namespace"`
	Grants    []Grant `json:"grants"`
	AccessBasis
}

// WhoCan asks which subjects may make a request. Typed, when it is set, is used instead of Access.
type WhoCan struct {
	Expects[Holders]
	Input  *AccessInput `json:"-"`
	Access Access
	Typed  *Typed
	// Verbs, if there are any, are each tried in the place of the request's.
	Verbs []string
	// AnyNamespace also counts the RoleBindings of every namespace.
	AnyNamespace bool
}

// Holders answers WhoCan.
type Holders struct {
	Request Access   `json:"request"`
	Summary string   `json:"summary"`
	Holders []Holder `json:"subjects"`
	// Limited are the subjects that may make the request only for objects of certain names.
	Limited []Holder `json:"limitedToNames"`
	AccessBasis
}

// Holder is a subject, and one binding that allows it something.
type Holder struct {
	Grant
	Verbs []string `json:"verbs"`
	// Names are those that its rules are limited to.
	Names []string `json:"resourceNames,omitempty"`
	// User is a user that the subject matches.
	User User `json:"user"`
	// IsDefault says that Kubernetes itself binds this subject to the role.
	IsDefault bool `json:"default,omitempty"`
}

// ListSubjects asks whom the bindings name, apart from those that Kubernetes itself binds.
type ListSubjects struct {
	Expects[Subjects]
}

// Subjects answers ListSubjects.
type Subjects struct {
	Bound []BoundSubject
}

// BoundSubject is a subject with a user that it matches, and the namespace of its first binding.
type BoundSubject struct {
	Subject   Subject
	User      User
	Namespace string
}

// ListPermissions asks what a user may do with each resource that passes a filter.
type ListPermissions struct {
	Expects[Permissions]
	User User
	// Namespace is empty for all namespaces. It doesn't count for a resource that is in none.
	Namespace string
	Filter    string
	// All keeps the resources and subresources with which the user may do nothing.
	All   bool
	Limit int
}

// Permissions answers ListPermissions.
type Permissions struct {
	User User
	// Rows are in the order of discovery, with each subresource after its resource.
	Rows []Permission
	// Matched counts the resources that pass the filter, Usable those with which the user may do something, and Total the rows before the limit.
	Matched, Usable, Total int
	// Others are allowed too: URLs, verbs such as bind and impersonate, and resources that aren't served.
	Others []Permission
	AccessBasis
}

// Permission is what a user may do with one resource or subresource.
type Permission struct {
	// GVK is empty among Others.
	GVK GVK
	// Request lacks only its verb.
	Request Access
	Verbs   []VerbPermission
}

// VerbPermission is one verb of a Permission.
type VerbPermission struct {
	Verb    string
	Allowed bool
	// Names are the objects for which it is allowed, if it isn't for all.
	Names []string
	// Named is then the request for the first of them.
	Named *Access
}
