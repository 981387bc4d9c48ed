package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// copyApimachinery copies that module without the file that reads a watch from a connection. Nothing in the page uses it,
// but ObjectMeta's package imports it, and the linker would then keep all of TLS: a tenth of the first download.
func copyApimachinery() error {
	const module = "k8s.io/apimachinery"
	if _, err := output(exec.Command("go", "mod", "download", module)); err != nil {
		return err
	}
	original, err := output(exec.Command("go", "list", "-m", "-f={{.Dir}}", module))
	if err != nil {
		return err
	}
	copied := filepath.Join(workDir, "apimachinery")
	return errors.Join(os.RemoveAll(copied), os.CopyFS(copied, os.DirFS(original)), os.Remove(filepath.Join(copied, "pkg", "watch", "streamwatcher.go")))
}
