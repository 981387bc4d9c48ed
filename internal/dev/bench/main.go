// Command bench measures dist/kindscope against its targets, as ratios within one run.
// KUBECONFORM, when set, names the peer's binary. docs/performance.md has the method.
package main

import (
	"errors"
	"flag"
	"fmt"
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
	part := flag.String("part", "", "only measure this `part`: peer, packs, scaling, patches, builds, across, lookups or lsp")
	flag.Parse()
	if *only > 0 {
		if err := printDeployments(os.Stdout, *only, false); err != nil {
			log.Fatal(err)
		}
		return
	}
	folder, err := os.MkdirTemp("", "bench")
	if err == nil {
		err = errors.Join(run{*binary, folder}.all(*part), os.RemoveAll(folder))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func report(work string, ratio float64, unit, target string, met bool, detail string) {
	fmt.Printf("%-44s %6.2f %-26s target %-8s %-7s %s\n", work, ratio, unit, target, map[bool]string{true: "met", false: "MISSED"}[met], detail)
}

// run is one run of the benchmarks, in a folder of its own.
type run struct{ binary, folder string }

func (r run) path(name string) string { return filepath.Join(r.folder, name) }

func (r run) validate(arguments ...string) command {
	return command{words: append([]string{r.binary, "validate", "--no-config"}, arguments...)}
}

func (r run) all(only string) error {
	err := errors.Join(
		writeDeployments(r.path("1.yaml"), 1, false), writeDeployments(r.path("5000.yaml"), 5_000, false), writeDeployments(r.path("50000.yaml"), 50_000, false),
		writeDeployments(r.path("list.yaml"), 50_000, true), writeMix(r.path("mix"), 250), os.WriteFile(r.path("crds.yaml"), mixCRDs, 0o644),
	)
	fmt.Printf("%d cores; medians of interleaved runs\n", runtime.NumCPU())
	for _, part := range []struct {
		name    string
		measure func() error
	}{
		{"peer", r.againstPeer}, {"packs", r.withPacks}, {"scaling", r.scaling}, {"patches", r.patches},
		{"builds", r.manyBuilds}, {"across", r.acrossObjects}, {"lookups", lookups}, {"lsp", r.languageServer},
	} {
		if err == nil && (only == "" || only == part.name) {
			err = part.measure()
		}
	}
	return err
}

func (r run) againstPeer() error {
	peer := os.Getenv("KUBECONFORM")
	if peer == "" {
		fmt.Println("KUBECONFORM isn't set, so the comparisons with it are left out.")
		return nil
	}
	if _, err := measure(command{words: []string{r.binary, "export", "--from", r.path("crds.yaml"), r.path("schemas")}}); err != nil {
		return err
	}
	for _, work := range []struct {
		name, input  string
		runs, status int
		target       float64
		flags        []string
	}{
		{"validate 5,000 Deployments", "5000.yaml", 31, 0, 3, nil},
		{"validate 5,000 files of twenty kinds", "mix", 31, 1, 2.5, []string{"--from", r.path("crds.yaml")}},
		{"validate one Deployment, whole process", "1.yaml", 101, 0, 1, nil},
	} {
		ours := r.validate(append(work.flags, r.path(work.input))...)
		theirs := command{words: []string{peer, "-strict", "-n", strconv.Itoa(runtime.NumCPU()), "-schema-location", r.path("schemas/{{.ResourceKind}}{{.KindSuffix}}.json"), r.path(work.input)}}
		ours.status, theirs.status = work.status, work.status
		us, them, err := measurePair(work.runs, ours, theirs)
		if err != nil {
			return err
		}
		speed := them.seconds / us.seconds
		report(work.name, speed, "times kubeconform's speed", fmt.Sprint(">= ", work.target), speed >= work.target, us.beside(them))
	}
	return nil
}

// withPacks checks one Deployment beside many CRDs: as a source, and as packs.
func (r run) withPacks() error {
	crds := os.Getenv("MANY_CRDS")
	if os.Getenv("KINDSCOPE_PACKS_MIRROR") == "" || crds == "" {
		fmt.Println("KINDSCOPE_PACKS_MIRROR or MANY_CRDS isn't set, so the rows with many CRDs are left out.")
		return nil
	}
	cache := []string{"HOME=" + r.folder, "XDG_CACHE_HOME=" + r.folder}
	if _, err := measure(command{words: []string{r.binary, "packs", "add", "--all"}, environment: cache}); err != nil {
		return err
	}
	for _, work := range []struct {
		name, flag, value string
		target            float64
	}{{"one Deployment, many CRDs in --from", "--from", crds, 23}, {"one Deployment, --pack all", "--pack", "all", 2}} {
		loaded := r.validate(work.flag, work.value, r.path("1.yaml"))
		loaded.environment = cache
		with, without, err := measurePair(11, loaded, r.validate(r.path("1.yaml")))
		if err != nil {
			return err
		}
		time := with.seconds / without.seconds
		report(work.name, time, "times the time without", fmt.Sprint("<= ", work.target), time <= work.target, with.beside(without))
	}
	return nil
}

func (r run) scaling() error {
	for _, work := range []struct {
		name, input, base string
		time, memory      float64
	}{{"50,000 Deployments against 5,000", "50000.yaml", "5000.yaml", 12, 2}, {"a List of 50,000 against documents", "list.yaml", "50000.yaml", 2, 2}} {
		large, base, err := measurePair(3, r.validate(r.path(work.input)), r.validate(r.path(work.base)))
		if err != nil {
			return err
		}
		time, memory := large.seconds/base.seconds, large.megabytes/base.megabytes
		report(work.name, time, "times the time", fmt.Sprint("<= ", work.time), time <= work.time, large.beside(base))
		report(work.name, memory, "times the memory", fmt.Sprint("<= ", work.memory), memory <= work.memory, fmt.Sprintf("%.0f MB, %.0f MB", large.megabytes, base.megabytes))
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
