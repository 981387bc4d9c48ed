package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kindscope/kindscope/internal/dev/lsptest"
)

// apps has 100 files for each app: a base of 20, and 10 overlays of 8.
func apps(count, overlays int) files {
	all := files{}
	for app := range count {
		base := fmt.Sprintf("app-%d/base/", app)
		for i := range 19 {
			name := fmt.Sprintf("web-%d.yaml", i)
			all[base+name] = fmt.Sprintf(deployment, i, 1+app%9, 8000+i, 128+app)
			all[base+"kustomization.yaml"] += "- " + name + "\n"
		}
		all[base+"kustomization.yaml"] = "resources:\n" + all[base+"kustomization.yaml"]
		for overlay := range overlays {
			folder := fmt.Sprintf("app-%d/overlays/env-%d/", app, overlay)
			all[folder+"kustomization.yaml"] = fmt.Sprintf("namespace: env-%d\nresources: [../../base]\npatches:\n", overlay)
			for i := range 7 {
				name := fmt.Sprintf("patch-%d.yaml", i)
				all[folder+name] = fmt.Sprintf(patch, i, "STAGE")
				all[folder+"kustomization.yaml"] += "- path: " + name + "\n"
			}
		}
	}
	return all
}

// underFlux adds a Flux Kustomization for each overlay. The kind stays unchecked, since no pack is downloaded.
func underFlux(repository files) files {
	all := maps.Clone(repository)
	all[".kindscope.yaml"] = "ignore-missing-schemas: true\n"
	for name := range repository {
		if folder, isOverlay := strings.CutSuffix(name, "/patch-0.yaml"); isOverlay {
			id := strings.ReplaceAll(folder, "/", "-")
			all["cluster/"+id+".yaml"] = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: " + id + ", namespace: flux-system}\n" +
				"spec: {interval: 1m, prune: true, path: ./" + folder + ", sourceRef: {kind: GitRepository, name: flux-system}}\n"
		}
	}
	return all
}

func looseFiles(count int) files {
	all := files{}
	for i := range count {
		all[fmt.Sprintf("team-%d/web-%d.yaml", i/20, i)] = fmt.Sprintf(deployment, i, 1+i%9, 8000+i%1000, 128+i%512)
	}
	return all
}

// editing is a language server with one file open.
type editing struct {
	*lsptest.Editor
	process   *exec.Cmd
	uri, text string
	edits     int
}

func (r run) startEditing(repository files, file string) (*editing, error) {
	folder, err := os.MkdirTemp(r.folder, "editing")
	if err = errors.Join(err, repository.write(folder)); err != nil {
		return nil, err
	}
	e := &editing{process: exec.Command(r.binary, "lsp"), uri: lsptest.URI(filepath.Join(folder, file)), text: repository[file]}
	// The user's own downloads would be read too.
	e.process.Env = append(os.Environ(), "XDG_CACHE_HOME="+filepath.Join(r.folder, "no-cache"))
	in, inErr := e.process.StdinPipe()
	out, outErr := e.process.StdoutPipe()
	if err := errors.Join(inErr, outErr, e.process.Start()); err != nil {
		return nil, err
	}
	if e.Editor, err = lsptest.Connect(out, in, folder, lsptest.Object{}); err == nil {
		_, err = e.edit()
	}
	return e, errors.Join(err, e.awaitBuilds())
}

// awaitBuilds asks for a definition where there is none, which the server can say only once all units are built.
func (e *editing) awaitBuilds() error {
	return e.Call(context.Background(), "textDocument/definition", lsptest.Object{"textDocument": lsptest.Object{"uri": e.uri}, "position": lsptest.Position{}}, nil)
}

// edit gives the file a text that it never had, which is wrong every second time, and waits for the verdict.
func (e *editing) edit() (time.Duration, error) {
	e.edits++
	isWrong, key := e.edits%2 == 0, "annotations"
	if isWrong {
		key = "anotations"
	}
	text, start := strings.Replace(e.text, "\nspec:", fmt.Sprintf("\n  %s: {edit: v%d}\nspec:", key, e.edits), 1), time.Now()
	err := e.Write(e.uri, text)
	found, timeout := e.Await(e.uri, nil)
	if err = errors.Join(err, timeout); err == nil && isWrong != (len(found) > 0) {
		err = fmt.Errorf("edit %d of %s got the wrong diagnostics: %v", e.edits, e.uri, found)
	}
	return time.Since(start), err
}

func (e *editing) stop() error { return errors.Join(e.Exit(), e.process.Wait()) }

// megabytes is the resident memory of the server and its builders.
func (e *editing) megabytes() (total float64, _ error) {
	listing, err := exec.Command("ps", "-A", "-o", "pid=,ppid=,rss=").Output()
	for line := range strings.Lines(string(listing)) {
		if fields := strings.Fields(line); slices.Contains(fields[:2], strconv.Itoa(e.process.Process.Pid)) {
			kilobytes, _ := strconv.ParseFloat(fields[2], 64)
			total += kilobytes / 1000
		}
	}
	return total, err
}

func (r run) languageServer() error {
	const manifest, patchFile, baseFile = "team-0/web-0.yaml", "app-0/overlays/env-0/patch-0.yaml", "app-0/base/web-0.yaml"
	mixed := apps(20, 10)
	maps.Copy(mixed, looseFiles(1))
	for _, work := range []struct {
		name         string
		large, small files
		file         string
	}{
		{"one of 2,000 manifests", looseFiles(2000), looseFiles(1), manifest},
		{"a manifest beside 200 overlays", mixed, looseFiles(1), manifest},
		{"a patch among those", mixed, apps(1, 1), patchFile},
		{"a patch when Flux applies them", underFlux(mixed), underFlux(apps(1, 1)), patchFile},
		{"a base of 10 of those", mixed, apps(1, 1), baseFile},
	} {
		if err := r.editTimes(work.name, work.large, work.small, work.file); err != nil {
			return err
		}
	}
	return errors.Join(r.editMemory("10,000 edits of a manifest", looseFiles(2000), manifest), r.editMemory("10,000 edits of a patch", mixed, patchFile))
}

func (r run) editTimes(name string, large, small files, file string) error {
	const rounds = 102
	var sides [2]*editing
	// times are by the side, and by whether the edit removes the mistake.
	var times [2][2][]time.Duration
	var err error
	for i, repository := range []files{large, small} {
		if sides[i], err = r.startEditing(repository, file); err != nil {
			return err
		}
	}
	for round := 0; round < rounds && err == nil; round++ {
		for i, side := range sides {
			took, failure := side.edit()
			times[i][round%2], err = append(times[i][round%2], took), errors.Join(err, failure, side.awaitBuilds())
		}
	}
	if err = errors.Join(err, sides[0].stop(), sides[1].stop()); err != nil {
		return err
	}
	median := func(all []time.Duration) float64 {
		return slices.Sorted(slices.Values(all))[len(all)/2].Seconds() * 1000
	}
	for i, event := range []string{"shown", "cleared"} {
		many, one := median(times[0][i]), median(times[1][i])
		report("lsp: "+name+", "+event, many/one, "times that of it alone", "<= 3", many/one <= 3, fmt.Sprintf("%.2f ms, %.2f ms", many, one))
	}
	return nil
}

// editMemory compares the most memory in the last 2,000 edits with that in the second 2,000, since it rises and falls with each collection.
func (r run) editMemory(name string, repository files, file string) error {
	e, err := r.startEditing(repository, file)
	if err != nil {
		return err
	}
	var peaks [5]float64
	for i := 0; i < 10_000 && err == nil; i++ {
		if _, err = e.edit(); i%100 == 0 && err == nil {
			var now float64
			now, err = e.megabytes()
			peaks[i/2000] = max(peaks[i/2000], now)
		}
	}
	if err = errors.Join(err, e.stop()); err != nil {
		return err
	}
	ratio := peaks[4] / peaks[1]
	report("lsp: "+name, ratio, "times the early memory", "<= 1.1", ratio <= 1.1, fmt.Sprintf("%.0f MB, %.0f MB", peaks[4], peaks[1]))
	return nil
}
