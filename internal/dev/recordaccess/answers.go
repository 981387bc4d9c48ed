package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"golang.org/x/tools/txtar"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/kubernetes/pkg/controller/clusterroleaggregation"

	"github.com/kindscope/kindscope/internal/dev/recordings"
)

// recordAnswers plays each scenario that names the server's release on a server of its own.
func recordAnswers(ctx context.Context, programs string) error {
	paths, err := filepath.Glob(recordings.Path("access", "*.txtar"))
	for _, path := range paths {
		archive, readErr := txtar.ParseFile(path)
		if readErr != nil {
			return readErr
		}
		err = errors.Join(err, onCluster(ctx, programs, func(c cluster) error { return c.play(ctx, path, archive) }))
	}
	return err
}

func (c cluster) play(ctx context.Context, path string, archive *txtar.Archive) error {
	release := fmt.Sprintf("1.%d", c.version.Minor())
	files := map[string][]byte{}
	for _, file := range archive.Files {
		files[file.Name] = file.Data
	}
	if !strings.Contains(string(files["releases"]), release) {
		return nil
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// The server runs no controller manager.
	factory := informers.NewSharedInformerFactory(c.client, 0)
	controller := clusterroleaggregation.NewClusterRoleAggregation(factory.Rbac().V1().ClusterRoles(), c.client.RbacV1())
	factory.Start(ctx.Done())
	go controller.Run(ctx, 1)

	for _, name := range []string{"live.yaml", "input.yaml"} {
		if files[name] == nil {
			continue
		}
		// Some scenarios have objects that are meant to be refused.
		applied, err := c.kubectl(ctx, files[name], "apply", "--filename=-")
		if log.Printf("%s, %s: %d applied\n%s", path, name, strings.Count(applied.out, "\n"), applied.errs); err != nil {
			return err
		}
		if err := c.awaitAggregation(ctx); err != nil {
			return err
		}
	}
	var lines []byte
	for question := range strings.Lines(string(files["questions"])) {
		if question = strings.TrimSpace(question); question == "" {
			continue
		}
		answer, err := c.ask(ctx, question)
		if err != nil {
			return err
		}
		line, err := json.Marshal(answer)
		if lines = append(append(lines, line...), '\n'); err != nil {
			return err
		}
	}
	return os.WriteFile(strings.TrimSuffix(path, "txtar")+release+".jsonl", lines, 0o644)
}

// awaitAggregation returns when the ClusterRoles have stopped changing.
func (c cluster) awaitAggregation(ctx context.Context) error {
	var last any
	for {
		time.Sleep(3 * time.Second)
		roles, err := c.client.RbacV1().ClusterRoles().List(ctx, metav1.ListOptions{})
		if err != nil || reflect.DeepEqual(last, roles.Items) {
			return err
		}
		last = roles.Items
	}
}

func (c cluster) ask(ctx context.Context, question string) (recordings.AccessAnswer, error) {
	printed, err := c.kubectl(ctx, nil, append([]string{"auth", "can-i"}, strings.Fields(question)...)...)
	answer := recordings.AccessAnswer{Question: question, Warnings: recordings.Warnings(printed.errs)}
	switch first, _, _ := strings.Cut(strings.TrimSpace(printed.out), " "); {
	case printed.failed && printed.out == "":
		answer.Error = strings.TrimSpace(printed.errs)
	case strings.Contains(question, "--list"):
		answer.Rows = recordings.RuleRows(printed.out)
	default:
		answer.Answer = first
	}
	return answer, err
}
