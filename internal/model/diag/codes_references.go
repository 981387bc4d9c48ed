package diag

// The codes of what only a look at the whole input finds, and of values that it doesn't hold.
var (
	SelectsNothing = define("selects-nothing", Warning, "A Service selects no workload in the input.",
		"It would have no endpoints. Its `selector` must match the labels of a Pod template in the same namespace.")
	MissingObject = define("missing-object", Warning, "A name points at no object, and looks like a slip.",
		"The input has one of nearly that name, or in another namespace, or has the others that such a reference goes with.")
	MissingKey = define("missing-key", Warning, "A ConfigMap or Secret lacks a key that a Pod needs.",
		"The Pod wouldn't start. Add the key, or mark the reference `optional`.")
	MissingPort = define("missing-port", Warning, "A port is named that its container or Service doesn't have.",
		"The message lists those that there are.")
	UnknownResource = define("unknown-resource", Warning, "An RBAC rule names a resource that its groups don't have.",
		"The server accepts the rule, and it grants nothing. A resource is plural and in lower case.")
	DefinedTwice = define("defined-twice", Warning, "Two objects have one kind, namespace and name.",
		"`kubectl apply` leaves the later one, and `kubectl create` refuses it.")
	OutsideReference = define("outside-reference", Note, "Something is referred to that isn't in the input.",
		"It may well be in the cluster, or be made by a controller. That wasn't checked.")
	UnknownValue = define("unknown-value", Note, "An object has encrypted values or placeholders.",
		"Whatever depends on them wasn't checked, and the rest was. The object can be rejected, but is never accepted.")
)
