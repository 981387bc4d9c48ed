//go:build !kindscope_light

package server

// IsLight is set in the page's first download, which never has rules. Being constant, it lets the linker
// leave out what only the engine with rules is asked: plans, repositories and some of the lessons' tools.
const IsLight = false
