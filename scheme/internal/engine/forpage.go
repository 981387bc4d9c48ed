//go:build kindscope_page

package engine

const takesFiles = false
