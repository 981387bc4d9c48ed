// Command lockpacks maintains the lock list of packs, in samples/packs.
//
//	go run ./internal/dev/lockpacks [-propose] [NAME...]
//
// Given each version's commit and paths in a project's file, it fills in the hashes, the names that the CRDs
// declare and the history of their fields, and writes the index. Without names it does so for every project.
// With -propose it first adds the versions that a project has tagged since, and leaves the other projects alone.
// It reads from GitHub, or from KINDSCOPE_PACKS_MIRROR.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/model/packlist"
)

func main() {
	propose := flag.Bool("propose", false, "add the versions that were tagged since")
	flag.Parse()
	l := locker{samples: "samples", gitHub: "https://github.com/", mirror: packs.NewMirror(), proposes: *propose, report: os.Stdout}
	if err := l.run(context.Background(), flag.Args()); err != nil {
		log.Fatal(err)
	}
}

type locker struct {
	samples, gitHub string
	mirror          *packs.Mirror
	proposes        bool
	// report gets a line of Markdown for each proposal, and for each project that couldn't be asked.
	report io.Writer
}

func (l locker) run(ctx context.Context, only []string) error {
	files, err := filepath.Glob(filepath.Join(l.samples, packlist.ProjectFile("*")))
	if err != nil {
		return err
	}
	var index packlist.Index
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".json")
		if len(only) == 0 || slices.Contains(only, name) {
			if err := l.update(ctx, name); err != nil && l.proposes {
				fmt.Fprintf(l.report, "- %s is unchanged: %v\n", name, err)
			} else if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		project, err := l.read(name)
		if err != nil {
			return err
		}
		index = append(index, project.Entry())
	}
	slices.SortFunc(index, func(a, b *packlist.Entry) int { return strings.Compare(a.Name, b.Name) })
	return os.WriteFile(filepath.Join(l.samples, packlist.IndexFile), packs.Compress(layOut(index)), 0o644)
}

func (l locker) read(name string) (*packlist.Project, error) {
	return packlist.NewReader(os.DirFS(l.samples)).Project(name)
}

func (l locker) update(ctx context.Context, name string) error {
	project, err := l.read(name)
	if err != nil {
		return err
	}
	var added []*packlist.Pack
	if l.proposes {
		if added, err = l.addNewVersions(ctx, project); err != nil || len(added) == 0 {
			return err
		}
	}
	if err := l.lock(ctx, project); err != nil {
		return err
	}
	for _, pack := range added {
		fmt.Fprintf(l.report, "- %s: %d CRDs\n", pack.Label(), len(pack.CRDs))
	}
	return os.WriteFile(filepath.Join(l.samples, packlist.ProjectFile(name)), layOut(project), 0o644)
}

// lineStart matches where a project, a version, a file, a CRD or a field begins.
var lineStart = regexp.MustCompile(`\{"name":"[^"]*","title":|\{"(version|path|group)":|"[^"]*/v[^"]*":\{|"[^"]*":"[+-]+"`)

// layOut gives each of those a line, so that a new version reads well as a diff.
func layOut(value any) []byte {
	// The list is plain data, which always encodes.
	encoded, _ := json.Marshal(value)
	return append(bytes.TrimSpace(lineStart.ReplaceAll(encoded, []byte("\n$0"))), '\n')
}
