package pack_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/pack"
)

const (
	catSpec = `{"group": "example.com", "names": {"kind": "Cat", "plural": "cats"}, "versions": [{"name": "v1", "served": true, "schema": {"openAPIV3Schema": {"required": ["spec"]}}}]}`
	list    = `[{"name": "pets", "version": "v2", "commit": "abc", "crds": [` + catSpec + `]}]`
	catFile = "packs/pets-abc/cats.example.com.json.gz"
)

func TestAKindIsKnownFromTheListAlone(t *testing.T) {
	library := pack.NewLibrary(fstest.MapFS{packlist.ListFile: {Data: []byte(list)}})
	owner, crd := library.Owner(protocol.GVK{Group: "example.com", Version: "v9", Kind: "Cat"})
	if owner == nil || owner.Label() != "pets v2" || crd.Name() != "cats.example.com" {
		t.Errorf("Cat is %s of %+v", crd.Name(), owner)
	}
	if owner, _ := library.Owner(protocol.GVK{Group: "example.org", Version: "v1", Kind: "Cat"}); owner != nil {
		t.Errorf("another group's Cat belongs to %s", owner.Label())
	}
	if _, err := library.CRDs([]string{"pests"}); fmt.Sprint(err) != `there is no pack "pests"` {
		t.Errorf("an unknown pack gives %v", err)
	}
}

func TestWhatFailedToLoadIsTriedAgain(t *testing.T) {
	files := fstest.MapFS{}
	library := pack.NewLibrary(files)
	if _, err := library.CRDs([]string{"pets"}); err == nil {
		t.Fatal("a pack is found without a list")
	}

	files[packlist.ListFile] = &fstest.MapFile{Data: []byte(list)}
	crds, err := library.CRDs([]string{"pets"})
	if err != nil {
		t.Fatal(err)
	}
	cat := crds[0]
	_, err = cat.Schema(cat.Version("v1"), "", nil)
	if want := "the CRD cats.example.com of the pack pets v2 can't be read: open " + catFile + ": file does not exist"; fmt.Sprint(err) != want {
		t.Errorf("a missing CRD gives %v", err)
	}

	files[catFile] = &fstest.MapFile{Data: []byte(`{"spec": ` + catSpec + `}`)}
	if !cat.Unread() {
		t.Error("the CRD is read before its schema is needed")
	}
	schema, err := cat.Schema(cat.Version("v1"), "", nil)
	if err != nil || fmt.Sprint(schema.Required) != "[spec]" {
		t.Fatalf("the schema is %+v, %v", schema, err)
	}
	if again, _ := library.CRDs([]string{"pets"}); again[0].Unread() {
		t.Error("what was read isn't kept")
	}
}
