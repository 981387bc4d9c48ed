package server

// Access is the part of the rules that authorizes requests.
type Access interface{}
