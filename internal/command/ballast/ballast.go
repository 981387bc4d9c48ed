// Package ballast keeps the garbage collector from running while the heap is small.
//
// Kubernetes' packages allocate about 12 MB as they initialise, and checking a document leaves only
// garbage. A block that is never touched takes no real memory, yet gives the collector a fixed
// allowance; a higher GOGC would instead multiply the size of the input. With so few imports,
// this package is initialised before those of Kubernetes.
package ballast

// Block is exported so that the linker keeps it.
var Block []byte

func init() {
	Block = make([]byte, 64<<20)
	preferHugePages()
}
