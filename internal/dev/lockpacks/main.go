// Command lockpacks completes the lock list of packs. Given each pack's name, title, version,
// repository, commit, licence and paths, it fills in the hashes and the names that the CRDs declare.
//
//	go run ./internal/dev/lockpacks MIRROR
//
// MIRROR is a folder that has OWNER/REPO/COMMIT/PATH.
package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/model/packlist"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: lockpacks MIRROR")
	}
	list, err := packlist.Read(os.DirFS("samples"))
	if err != nil {
		log.Fatal(err)
	}
	for _, pack := range list {
		if err := lock(pack, filepath.Join(os.Args[1], pack.Repository, pack.Commit)); err != nil {
			log.Fatalf("%s: %v", pack.Name, err)
		}
	}
	slices.SortFunc(list, func(a, b *packlist.Pack) int { return strings.Compare(a.Name, b.Name) })
	if err := os.WriteFile(filepath.Join("samples", packlist.ListFile), layOut(list), 0o644); err != nil {
		log.Fatal(err)
	}
}

func lock(pack *packlist.Pack, folder string) error {
	read := func(path string) ([]byte, packlist.File, error) {
		data, err := os.ReadFile(filepath.Join(folder, path))
		return data, packlist.File{Path: path, SHA256: fmt.Sprintf("%x", sha256.Sum256(data)), Bytes: int64(len(data))}, err
	}
	pack.Notices, pack.CRDs = nil, nil
	for _, name := range []string{"LICENSE", "LICENSE.md", "NOTICE"} {
		if _, file, err := read(name); err == nil {
			pack.Notices = append(pack.Notices, file)
		}
	}
	for i, listed := range pack.Files {
		data, file, err := read(listed.Path)
		if err != nil {
			return err
		}
		crds, err := packs.ReadCRDs(data)
		if err != nil {
			return fmt.Errorf("%s: %w", file.Path, err)
		}
		pack.Files[i] = file
		for _, crd := range crds {
			pack.CRDs = slices.DeleteFunc(pack.CRDs, func(earlier packlist.CRD) bool { return earlier.Name() == crd.Declared.Name() })
			pack.CRDs = append(pack.CRDs, crd.Declared)
		}
	}
	return nil
}

// layOut gives each pack, file and CRD a line, so that a new version reads well as a diff.
func layOut(list packlist.List) []byte {
	// The list is plain data, which always encodes.
	encoded, _ := json.Marshal(list)
	for _, start := range []string{`{"path":`, `{"group":`} {
		encoded = bytes.ReplaceAll(encoded, []byte(start), []byte("\n  "+start))
	}
	for _, pack := range list {
		start := fmt.Sprintf(`{"name":%q,"title":`, pack.Name)
		encoded = bytes.Replace(encoded, []byte(start), []byte("\n"+start), 1)
	}
	return append(encoded, '\n')
}
