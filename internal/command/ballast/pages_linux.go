package ballast

import (
	"runtime"
	"syscall"
)

// preferHugePages marks a stretch of heap and frees it again, so that start-up fills a few huge
// pages rather than faulting in thousands of small ones.
func preferHugePages() {
	// It is only advice, and a kernel may decline.
	_ = syscall.Madvise(make([]byte, 96<<20), syscall.MADV_HUGEPAGE)
	runtime.GC()
}
