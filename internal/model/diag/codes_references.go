package diag

// Codes for references between objects, and for values that the input doesn't contain.
var (
	SelectsNothing = define("selects-nothing", Warning, "A Service selects no workload in the input.",
		"It would have no endpoints. Its `selector` must match the labels of a Pod template in the same namespace.")
	MissingObject = define("missing-object", Warning, "A reference names an object that isn't in the input, and this looks like a mistake.",
		"The input has an object with a similar name, has the object in another namespace, or has the other objects that usually come with it.")
	MissingKey = define("missing-key", Warning, "A ConfigMap or Secret lacks a key that a Pod needs.",
		"The Pod wouldn't start. Add the key, or mark the reference `optional`.")
	MissingPort = define("missing-port", Warning, "A reference names a port that the container or Service doesn't have.",
		"The message lists the ports that exist.")
	UnknownResource = define("unknown-resource", Warning, "An RBAC rule names a resource that its API groups don't have.",
		"The server accepts the rule, but it grants nothing. Resource names are plural and in lower case.")
	DefinedTwice = define("defined-twice", Warning, "Two objects have the same kind, namespace and name.",
		"With `kubectl apply`, the later one replaces the earlier one. `kubectl create` fails on the later one.")
	OutsideReference = define("outside-reference", Note, "An object refers to something that isn't in the input.",
		"The target may already exist in the cluster, or a controller may create it. Kindscope didn't check that.")
	UnknownValue = define("unknown-value", Note, "An object has encrypted values or placeholders.",
		"Everything was checked except what depends on those values. The object can be rejected, but is never reported as accepted.")
)
