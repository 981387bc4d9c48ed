package main

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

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
func printDeployments(to io.Writer, count int, asList bool) error {
	out := bufio.NewWriter(to)
	if asList {
		fmt.Fprint(out, "apiVersion: v1\nkind: List\nitems:\n")
	}
	for i := range count {
		text := fmt.Sprintf(deployment, i, 1+i%9, 8000+i%1000, 128+i%512)
		if asList {
			text = "- " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ") + "\n"
		} else if i > 0 {
			text = "---\n" + text
		}
		fmt.Fprint(out, text)
	}
	return out.Flush()
}

func deploymentsText(count int) string {
	var text strings.Builder
	// A Builder takes every write.
	_ = printDeployments(&text, count, false)
	return text.String()
}

func writeDeployments(path string, count int, asList bool) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(printDeployments(file, count, asList), file.Close())
}

var (
	//go:embed mix.yaml
	mix string
	//go:embed crds.yaml
	mixCRDs []byte
)

// writeMix gives each app a folder, with a file for each of its twenty objects. One of those has a misspelled field.
func writeMix(folder string, apps int) (err error) {
	for app := range apps {
		own := filepath.Join(folder, strconv.Itoa(app))
		err = errors.Join(err, os.MkdirAll(own, 0o755))
		objects := strings.Split(strings.ReplaceAll(mix, "$N", strconv.Itoa(app)), "---\n")
		for i, object := range objects {
			if i == app%len(objects) {
				object = strings.Replace(object, "\nmetadata:\n", "\nmetadata:\n  lables: {tier: back}\n", 1)
			}
			err = errors.Join(err, os.WriteFile(filepath.Join(own, strconv.Itoa(i)+".yaml"), []byte(object), 0o644))
		}
	}
	return err
}
