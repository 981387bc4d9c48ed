package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// files are some texts by their paths.
type files map[string]string

func (f files) write(folder string) (err error) {
	for name, text := range f {
		path := filepath.Join(folder, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
	}
	return err
}

const patch = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-%d
spec:
  template:
    spec:
      containers:
        - name: web
          env:
            - name: %s
              value: "on"
`

// overlay has 200 patches, which take turns among some Deployments. One in twenty brings an error, which must be traced to it.
func overlay(deployments int) files {
	all := files{"base/kustomization.yaml": "resources: [all.yaml]\n", "overlay/kustomization.yaml": "resources: [../base]\npatches:\n", "base/all.yaml": deploymentsText(deployments)}
	for i := range 200 {
		name, variable := fmt.Sprintf("patch-%d.yaml", i), fmt.Sprint("FEATURE_", i)
		if i%20 == 0 {
			variable += "=1"
		}
		all["overlay/"+name] = fmt.Sprintf(patch, i%deployments, variable)
		all["overlay/kustomization.yaml"] += "  - path: " + name + "\n"
	}
	return all
}

func (r run) patches() error {
	kubectl, _ := exec.LookPath("kubectl")
	if kubectl == "" {
		fmt.Println("kubectl isn't on the PATH, so the comparisons with it are left out.")
		return nil
	}
	for _, deployments := range []int{200, 1} {
		folder := r.path(fmt.Sprint("patched-", deployments))
		if err := overlay(deployments).write(folder); err != nil {
			return err
		}
		ours := r.validate("--render", filepath.Join(folder, "overlay"))
		ours.status = 1
		us, them, err := measurePair(7, ours, command{words: []string{kubectl, "kustomize", filepath.Join(folder, "overlay")}, environment: []string{"KUBECONFIG=" + os.DevNull}})
		if err != nil {
			return err
		}
		time := us.seconds / them.seconds
		report(fmt.Sprintf("200 patches of %d Deployment(s)", deployments), time, "times kubectl's time", "<= 2", time <= 2, us.beside(them))
	}
	return nil
}

func (r run) manyBuilds() error {
	all := files{"base/kustomization.yaml": "resources: [all.yaml]\n", "base/all.yaml": deploymentsText(20)}
	for i := range 200 {
		all[fmt.Sprintf("%d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../base]\nnamespace: team-%d\nlabels: [{pairs: {team: t%[1]d}}]\n", i)
	}
	if err := all.write(r.path("overlays")); err != nil {
		return err
	}
	onAll, onOne := r.validate("--render", r.path("overlays")), r.validate("--render", r.path("overlays"))
	onOne.environment = []string{"GOMAXPROCS=1"}
	many, one, err := measurePair(5, onAll, onOne)
	if err != nil {
		return err
	}
	speed, target := one.seconds/many.seconds, 0.75*float64(runtime.NumCPU())
	report("200 overlays, every core against one", speed, "times the speed", fmt.Sprint(">= ", target), speed >= target, many.beside(one))
	return nil
}

const (
	quota = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: all}, spec: {hard: {pods: 1M, requests.cpu: 1M}}}\n"
	// pod refers to a ConfigMap that is missing, beside one with a similar name.
	pod = `---
apiVersion: v1
kind: Pod
metadata: {name: web-%[1]d}
spec:
  containers: [{name: web, image: web, resources: {requests: {cpu: 10m}}, envFrom: [{configMapRef: {name: setings-%[1]d}}]}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings-%[1]d}
`
)

// acrossObjects measures the checks in which each object meets all the others.
func (r run) acrossObjects() error {
	pods := func(count int) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, pod, i)
		}
		return text.String()
	}
	if err := (files{"quota.yaml": quota, "few.yaml": pods(1000), "many.yaml": pods(10_000)}).write(r.folder); err != nil {
		return err
	}
	for _, work := range []struct {
		name  string
		words []string
	}{
		{"ten times the objects under a quota", []string{"plan", "--live", r.path("quota.yaml")}},
		{"ten times the dangling references", []string{"validate", "--references"}},
	} {
		on := func(input string) command {
			return command{words: append([]string{r.binary, "--no-config"}, append(work.words, r.path(input))...)}
		}
		many, few, err := measurePair(3, on("many.yaml"), on("few.yaml"))
		if err != nil {
			return err
		}
		time := many.seconds / few.seconds
		report(work.name, time, "times the time", "<= 12", time <= 12, many.beside(few))
	}
	return nil
}
