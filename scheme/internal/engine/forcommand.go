//go:build !kindscope_page

package engine

// takesFiles is set unless the engine is built for the page, which asks only about its editor and its sources.
// The linker then leaves out all that reads, builds or writes other files, and the page's download is smaller.
const takesFiles = true
