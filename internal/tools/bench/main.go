// Command bench measures dist/kindscope against its targets, as ratios within one run.
// KUBECONFORM, when set, names the peer's binary. docs/performance.md has the method.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
)

func main() {
	log.SetFlags(0)
	binary := flag.String("binary", "dist/kindscope", "the command to measure")
	only := flag.Int("deployments", 0, "only print this many distinct Deployments")
	flag.Parse()
	if *only > 0 {
		if err := printDeployments(os.Stdout, *only); err != nil {
			log.Fatal(err)
		}
		return
	}
	folder, err := os.MkdirTemp("", "bench")
	if err == nil {
		err = errors.Join(bench(*binary, os.Getenv("KUBECONFORM"), folder), os.RemoveAll(folder))
	}
	if err != nil {
		log.Fatal(err)
	}
}

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-%[1]d
  labels:
    app: web-%[1]d
spec:
  replicas: %[2]d
  selector:
    matchLabels:
      app: web-%[1]d
  template:
    metadata:
      labels:
        app: web-%[1]d
    spec:
      containers:
        - name: web
          image: registry.example.com/shop/web:1.%[1]d
          ports:
            - name: http
              containerPort: %[3]d
          env:
            - name: SHARD
              value: "%[1]d"
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
            limits:
              memory: %[4]dMi
`

// printDeployments streams them: a child's peak memory counts that of its parent at the start.
func printDeployments(to io.Writer, count int) error {
	out := bufio.NewWriter(to)
	for i := range count {
		if i > 0 {
			fmt.Fprintln(out, "---")
		}
		fmt.Fprintf(out, deployment, i, 1+i%9, 8000+i%1000, 128+i%512)
	}
	return out.Flush()
}

func writeDeployments(path string, count int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(printDeployments(file, count), file.Close())
}

func report(work string, ratio float64, unit, target string, met bool, detail string) {
	fmt.Printf("%-42s %6.2f %-26s target %-8s %-7s %s\n", work, ratio, unit, target, map[bool]string{true: "met", false: "MISSED"}[met], detail)
}

func bench(binary, peer, folder string) error {
	ours, theirs := map[int][]string{}, map[int][]string{}
	for _, count := range []int{1, 5_000, 50_000} {
		file := filepath.Join(folder, strconv.Itoa(count)+".yaml")
		if err := writeDeployments(file, count); err != nil {
			return err
		}
		ours[count] = []string{binary, "validate", file}
		theirs[count] = []string{peer, "-strict", "-n", strconv.Itoa(runtime.NumCPU()), "-schema-location", folder + "/{{.ResourceKind}}{{.KindSuffix}}.json", file}
	}
	fmt.Printf("%d cores; medians of interleaved runs\n", runtime.NumCPU())
	if peer == "" {
		fmt.Println("KUBECONFORM isn't set, so the two comparisons with it are left out.")
	} else if err := againstPeer(binary, folder, ours, theirs); err != nil {
		return err
	}
	small, large, err := measurePair(3, ours[5_000], ours[50_000])
	if err != nil {
		return err
	}
	time, memory := large.seconds/small.seconds, large.megabytes/small.megabytes
	report("50,000 Deployments against 5,000", time, "times the time", "<= 12", time <= 12, fmt.Sprintf("%.2f s, %.2f s", large.seconds, small.seconds))
	report("50,000 Deployments against 5,000", memory, "times the memory", "<= 2", memory <= 2, fmt.Sprintf("%.0f MB, %.0f MB", large.megabytes, small.megabytes))
	return lookups()
}

func againstPeer(binary, folder string, ours, theirs map[int][]string) error {
	if output, err := exec.Command(binary, "export", folder).CombinedOutput(); err != nil {
		return fmt.Errorf("export: %w\n%s", err, output)
	}
	for _, work := range []struct {
		name        string
		count, runs int
		target      float64
	}{{"validate 5,000 Deployments", 5_000, 7, 1.5}, {"validate one Deployment, whole process", 1, 41, 1}} {
		us, them, err := measurePair(work.runs, ours[work.count], theirs[work.count])
		if err != nil {
			return err
		}
		speed := them.seconds / us.seconds
		report(work.name, speed, "times kubeconform's speed", fmt.Sprint(">= ", work.target), speed >= work.target,
			fmt.Sprintf("%.0f ms, %.0f ms", us.seconds*1000, them.seconds*1000))
	}
	return nil
}

func lookups() error {
	output, err := exec.Command("go", "test", "-run=^$", "-bench=Lookup", "./scheme/restmapper").CombinedOutput()
	nanoseconds := map[string]float64{}
	for _, match := range regexp.MustCompile(`Lookup/(kindscope|client-go)\S*\s+\d+\s+([\d.]+) ns/op`).FindAllStringSubmatch(string(output), -1) {
		nanoseconds[match[1]], _ = strconv.ParseFloat(match[2], 64)
	}
	if err != nil || len(nanoseconds) != 2 {
		return fmt.Errorf("the lookup benchmark failed:\n%s", output)
	}
	speed := nanoseconds["client-go"] / nanoseconds["kindscope"]
	report("a name lookup among 3,000 kinds", speed, "times client-go's speed", ">= 10", speed >= 10,
		fmt.Sprintf("%.1f µs, %.0f µs", nanoseconds["kindscope"]/1000, nanoseconds["client-go"]/1000))
	return nil
}
