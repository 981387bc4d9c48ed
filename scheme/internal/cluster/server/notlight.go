//go:build !kindscope_light

package server

// IsLight is set in the page's first download, which never has the rules. Because it is a constant, the
// linker can leave out the code that needs the rules: plans, repositories and some of the lessons' tools.
const IsLight = false
