package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/kubernetes"

	"github.com/kindscope/kindscope/internal/command/kubeclient"
	"github.com/kindscope/kindscope/internal/dev/apiserver"
)

// cluster is a running server, and the kubectl of its release.
type cluster struct {
	*apiserver.Server
	client   kubernetes.Interface
	programs string
	version  *version.Version
}

// onCluster starts a server for one piece of work.
func onCluster(ctx context.Context, programs string, work func(cluster) error) error {
	running, err := apiserver.Start(ctx, programs)
	if err != nil {
		return err
	}
	defer running.Stop()
	config, err := kubeclient.Config(running.Kubeconfig, apiserver.Admin)
	if err != nil {
		return err
	}
	c := cluster{Server: running, programs: programs}
	if c.client, err = kubernetes.NewForConfig(config); err != nil {
		return err
	}
	info, err := c.client.Discovery().ServerVersion()
	if err != nil {
		return err
	}
	if c.version, err = version.ParseGeneric(info.GitVersion); err != nil {
		return err
	}
	return work(c)
}

// output is what a run of kubectl has printed.
type output struct {
	out, errs string
	failed    bool
}

func (c cluster) kubectl(ctx context.Context, input []byte, arguments ...string) (output, error) {
	cache := filepath.Join(filepath.Dir(c.Kubeconfig), "cache")
	command := exec.CommandContext(ctx, filepath.Join(c.programs, "kubectl"), append([]string{"--kubeconfig", c.Kubeconfig, "--cache-dir", cache}, arguments...)...)
	var out, errs bytes.Buffer
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(input), &out, &errs
	command.Env = []string{"HOME=" + cache}
	err := command.Run()
	if exit := (*exec.ExitError)(nil); err != nil && !errors.As(err, &exit) {
		return output{}, fmt.Errorf("kubectl %q: %w", arguments, err)
	}
	return output{out.String(), errs.String(), err != nil}, nil
}
