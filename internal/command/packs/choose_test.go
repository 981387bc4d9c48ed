package packs_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/dev/packtest"
	"github.com/kindscope/kindscope/internal/model/packlist"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func refsOf(chosen []*packlist.Pack, err error) string {
	if err != nil {
		return err.Error()
	}
	var refs []string
	for _, pack := range chosen {
		refs = append(refs, pack.Ref())
	}
	return strings.Join(refs, " ")
}

func TestNamedPacksComeBeforeTheRest(t *testing.T) {
	cache := packtest.New(t).Downloaded(t)
	for arguments, want := range map[string]string{
		"all":                          "pets@v3.0.0 pets-experimental@v3.0.0 safes@v1.0.0",
		"all pets-experimental":        "pets-experimental@v3.0.0 pets@v3.0.0 safes@v1.0.0",
		"pets@1.0 all":                 "pets@v1.0.0 pets-experimental@v3.0.0 safes@v1.0.0",
		"pets@v1.0.0 pets@v2.0.0 pets": "pets@v2.0.0",
		"pets@v9":                      `the pack pets has no version "v9"; its versions are v3.0.0, v2.0.0, v1.0.0.`,
	} {
		if got := refsOf(cache.Choose(strings.Fields(arguments))); !strings.HasPrefix(got+" ", want+" ") {
			t.Errorf("%s chooses %s", arguments, got)
		}
	}
}

func TestOnlyTheNeededPacksAreAdded(t *testing.T) {
	cache := packs.NewCache(packtest.New(t))
	for _, c := range []struct{ kinds, arguments, want string }{
		{"Cat", "", "pets@v3.0.0"},
		{"Cat Safe Unicorn", "all", "pets@v3.0.0 safes@v1.0.0"},
		{"Cat Dog", "", "pets@v2.0.0"},
		{"Cat", "pets@v1.0.0 safes", "pets@v1.0.0"},
		{"Cat", "pets-experimental https://git.example.com/a@v1", "pets-experimental@v3.0.0"},
	} {
		var kinds []protocol.GVK
		for kind := range strings.FieldsSeq(c.kinds) {
			kinds = append(kinds, protocol.GVK{Group: "pets.example.com", Version: "v1", Kind: kind})
		}
		needed, unknown, err := cache.Needed(kinds, strings.Fields(c.arguments))
		if got := refsOf(needed, err); got != c.want || len(unknown) != strings.Count(c.kinds, "Unicorn") {
			t.Errorf("%s with %q needs %s, and %v are unknown", c.kinds, c.arguments, got, unknown)
		}
	}
}

func TestAPublicSiteHasARestrictedPackOnlyByName(t *testing.T) {
	cache := packtest.New(t).Downloaded(t)
	for _, c := range []struct {
		arguments string
		isPublic  bool
		want      string
	}{
		{"all", true, "map[pets:[v3.0.0 v2.0.0 v1.0.0] pets-experimental:[v3.0.0]]"},
		{"all", false, "map[pets:[v3.0.0 v2.0.0 v1.0.0] pets-experimental:[v3.0.0] safes:[v1.0.0]]"},
		{"safes pets@v1.0.0 pets@v2.0.0", true, "map[pets:[v2.0.0 v1.0.0] safes:[v1.0.0]]"},
	} {
		offer, err := cache.Offer(strings.Fields(c.arguments), c.isPublic)
		if err != nil || fmt.Sprint(offer.Holdings.Versions) != c.want {
			t.Fatalf("%+v offers %+v, %v", c, offer, err)
		}
		if _, err := fs.ReadFile(offer, packlist.ProjectFile("safes")); (err == nil) != strings.Contains(c.want, "safes") {
			t.Errorf("%+v: reading the restricted project gives %v", c, err)
		}
		// Two versions share the CRD of Dog, and all share the licence.
		files, _ := offer.Files("pets")
		if licence, _ := offer.Licence("pets"); strings.Count(string(licence), "The terms of MIT") != 1 || c.arguments == "all" && len(files) != 2+5 {
			t.Errorf("the files are %v, and the licence is %s", files, licence)
		}
	}
}

func TestGitAddresses(t *testing.T) {
	for argument, want := range map[string]string{
		"https://example.com/a/b.git@v1":           "https://example.com/a/b.git  v1",
		"https://me:pw@example.com/a/b//c/d@x/y":   "https://me:pw@example.com/a/b c/d x/y",
		"git@example.com:a/b@v1":                   "git@example.com:a/b  v1",
		"example.com/a/b":                          "https://example.com/a/b  ",
		"file:///srv/b//../../etc@v1":              "file:///srv/b etc v1",
		"cert-manager@v1.2.3":                      "",
		"--upload-pack=touch@example.com:a/b@main": "",
	} {
		address, isGit := packs.ParseGit(argument)
		if got := fmt.Sprint(address.URL, " ", address.Folder, " ", address.Ref); isGit != (want != "") || isGit && got != want || strings.Contains(address.String(), "pw") {
			t.Errorf("%s is %q, shown as %s", argument, got, address)
		}
	}
}
