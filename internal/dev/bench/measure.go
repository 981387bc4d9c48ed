package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"
)

// cost is the wall time and peak resident memory of a process.
type cost struct{ seconds, megabytes float64 }

func (c cost) beside(other cost) string {
	return fmt.Sprintf("%.0f ms, %.0f ms", c.seconds*1000, other.seconds*1000)
}

// command is a process to run, and the exit status that it must have.
type command struct {
	words, environment []string
	status             int
}

func measure(c command) (cost, error) {
	process, start := exec.Command(c.words[0], c.words[1:]...), time.Now()
	process.Env = append(os.Environ(), c.environment...)
	if output, err := process.CombinedOutput(); process.ProcessState.ExitCode() != c.status {
		return cost{}, fmt.Errorf("%s should exit with %d: %w\n%.2000s", c.words, c.status, err, output)
	}
	seconds := time.Since(start).Seconds()
	return cost{seconds, peakMegabytes(process.ProcessState)}, nil
}

// measurePair runs two commands in turns, after one run to warm up, and returns their medians.
func measurePair(runs int, first, second command) (a, b cost, err error) {
	var seconds, megabytes [2][]float64
	for range runs + 1 {
		for i, next := range []command{first, second} {
			one, err := measure(next)
			if err != nil {
				return a, b, err
			}
			seconds[i], megabytes[i] = append(seconds[i], one.seconds), append(megabytes[i], one.megabytes)
		}
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values[1:]))[runs/2] }
	return cost{median(seconds[0]), median(megabytes[0])}, cost{median(seconds[1]), median(megabytes[1])}, nil
}
