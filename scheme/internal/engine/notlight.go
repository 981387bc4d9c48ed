//go:build !kindscope_light

package engine

// opensFolders is unset in the page's first download, which leaves repositories to the engine with rules.
const opensFolders = true
