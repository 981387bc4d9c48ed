//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMegabytes is the most resident memory that a finished process had.
func peakMegabytes(process *os.ProcessState) float64 {
	peak := float64(process.SysUsage().(*syscall.Rusage).Maxrss) / 1000
	// Linux counts kilobytes, and macOS bytes.
	if runtime.GOOS == "darwin" {
		peak /= 1000
	}
	return peak
}
