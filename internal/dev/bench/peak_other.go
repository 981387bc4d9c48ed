//go:build !unix

package main

import (
	"math"
	"os"
)

// peakMegabytes is NaN, because only Unix reports the memory of a finished process.
func peakMegabytes(*os.ProcessState) float64 { return math.NaN() }
