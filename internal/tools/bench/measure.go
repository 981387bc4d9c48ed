package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// cost is the wall time and peak resident memory of a process.
type cost struct{ seconds, megabytes float64 }

func measure(command []string) (cost, error) {
	process, start := exec.Command(command[0], command[1:]...), time.Now()
	if output, err := process.CombinedOutput(); err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%.2000s", command[0], err, output)
	}
	peak := float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1000
	if runtime.GOOS == "darwin" {
		peak /= 1000
	}
	return cost{time.Since(start).Seconds(), peak}, nil
}

// measurePair runs two commands in turns, after one run to warm up, and returns their medians.
func measurePair(runs int, first, second []string) (a, b cost, err error) {
	var seconds, megabytes [2][]float64
	for range runs + 1 {
		for i, command := range [][]string{first, second} {
			one, err := measure(command)
			if err != nil {
				return a, b, err
			}
			seconds[i], megabytes[i] = append(seconds[i], one.seconds), append(megabytes[i], one.megabytes)
		}
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values[1:]))[runs/2] }
	return cost{median(seconds[0]), median(megabytes[0])}, cost{median(seconds[1]), median(megabytes[1])}, nil
}
