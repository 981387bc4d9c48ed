//go:build kindscope_light

package engine

const opensFolders = false
