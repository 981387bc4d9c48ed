package remote

import (
	"fmt"
	"testing"
)

// The spellings are those of Kustomize's own tests of RepoSpec.
func TestOfKustomize(t *testing.T) {
	for written, want := range map[string]string{
		"github.com/a/b/c/d?ref=v1":                       "git https://github.com/a/b v1 c/d",
		"GitHub.com:a/b":                                  "git https://github.com/a/b  .",
		"http://github.com/a/b/c?version=v1&timeout=9":    "git https://github.com/a/b v1 c",
		"git::https://example.com/a/b/c":                  "git https://example.com/a/b  c",
		"git@github.com/a/b.git/c":                        "git git@github.com:a/b.git  c",
		"ssh://git@github.com/a/b//c?ref=x/y&version=z":   "git git@github.com:a/b x/y c",
		"org-1@example.com:a/b/c.git/d":                   "git org-1@example.com:a/b/c.git  d",
		"ssh://git@example.com:7999/a/b/c":                "git ssh://git@example.com:7999/a/b  c",
		"https://example.com/a/b/c//d/?ref=v1":            "git https://example.com/a/b/c v1 d",
		"https://me@dev.azure.com/a/b/_git/c/d":           "git https://me@dev.azure.com/a/b/_git/c  d",
		"file:///a/b/c?ref=v1":                            "git file:///a/b/c v1 .",
		"file:///a/b//c":                                  "git file:///a/b  c",
		"https://example.com/a/b/c?ref=v1":                "file https://example.com/a/b/c?ref=v1  ",
		"https://github.com/a/b/releases/download/v1/all": "file https://github.com/a/b/releases/download/v1/all  ",
		"https://raw.githubusercontent.com/a/b/c.yaml":    "file https://raw.githubusercontent.com/a/b/c.yaml  ",
		"git@example.com:a/b//../c":                       "",
		"github.com/a":                                    "",
		"oci://example.com/a/b":                           "",
	} {
		got := ""
		if source, folder, isValid := OfKustomize(written, true); isValid {
			got = fmt.Sprint(source.Kind, " ", source.URL, " ", source.Revision, " ", folder)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}

func TestCredentialsAreLeftOut(t *testing.T) {
	for url, want := range map[string]string{
		"https://me:p@ss@example.com:8443/a@b?token=x": "https://example.com:8443/a@b",
		"https://me:pa/ss@example.com/a":               "https://example.com/a",
		"http://[::1]:80/a@b":                          "http://[::1]:80/a@b",
		"git@example.com:a/b":                          "git@example.com:a/b",
	} {
		if got := (Source{URL: url}).String(); got != want {
			t.Errorf("%s: got %s", url, got)
		}
	}
	const line = "[https://me:pw@example.com/a?ref=v1&private_token=abc, ssh://git@example.com/a]"
	if got := Mask(line); got != "[https://*****@example.com/a?ref=v1&private_token=***, ssh://git@example.com/a]" {
		t.Errorf("got %s", got)
	}
}
