package pack_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/packtest"
	"github.com/kindscope/kindscope/scheme/internal/cluster/pack"
)

// patchy fails on the files that have a text in their names, and lists those that it is asked for.
type patchy struct {
	fs.FS
	failing string
	read    []string
}

func (p *patchy) ReadFile(name string) ([]byte, error) {
	if p.read = append(p.read, name); p.failing != "" && strings.Contains(name, p.failing) {
		return nil, errors.New("the network is down")
	}
	return fs.ReadFile(p.FS, name)
}

func TestEachPartIsReadWhenItIsNeededAndAgainAfterAFailure(t *testing.T) {
	files := &patchy{FS: packtest.New(t).Downloaded(t), failing: "index"}
	library := pack.NewLibrary(files)
	if _, err := library.Open("pets"); err == nil {
		t.Fatal("a pack is found without the index")
	}

	files.failing, files.read = "crds", nil
	pets, err := library.Open("pets")
	if err != nil || pets.Label() != "pets v3.0.0" || len(files.read) != 1 {
		t.Fatalf("opening the newest version reads %v, and gives %v", files.read, err)
	}
	cat := pets.Definitions[0]
	if _, err = cat.Schema(cat.Version("v1"), "", nil); fmt.Sprint(err) != "the CRD cats.pets.example.com of the pack pets v3.0.0 can't be read: the network is down" {
		t.Errorf("a missing CRD gives %v", err)
	}

	files.failing = ""
	schema, err := cat.Schema(cat.Version("v1"), "", nil)
	if err != nil || fmt.Sprint(schema.Field("spec").FieldNames()) != "[name napTimeout]" {
		t.Fatalf("the schema is %+v, %v", schema, err)
	}
	if again, _ := library.Open("pets@v3.0.0"); again != pets {
		t.Error("what was read isn't shared")
	}
}
