package download

import (
	"os/exec"
	"testing"
)

func TestGitSendsTheTokenOnlyToGitHub(t *testing.T) {
	// Git says which header it would send to an address, without sending anything.
	for address, want := range map[string]bool{"https://github.com/a/b": true, "https://github.com.example.com/a/b": false, "http://github.com/a/b": false, "http://127.0.0.1:1/a": false} {
		command := exec.Command("git", "config", "--get-urlmatch", "http.extraHeader", address)
		command.Env, command.Dir = (&Client{GitHubToken: "sesame"}).gitEnvironment(), t.TempDir()
		if header, _ := command.Output(); len(header) > 0 != want {
			t.Errorf("for %s, git has the header %q", address, header)
		}
	}
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"fatal: 'https://me:p@ss@example.com/a/': gone": "fatal: 'https://example.com/a/': gone",
		`GET "http://example.com/a?token=x": 401`:       `GET "http://example.com/a": 401`,
		"https://example.com/a?token=x: 404; is it so?": "https://example.com/a: 404; is it so?",
		"oci://example.com/a@sha256:01":                 "oci://example.com/a@sha256:01",
	} {
		if got := Redact(text); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

// The check only reads the address, and connects to nothing.
func TestLinkLocalHostsAreRefused(t *testing.T) {
	for host, isRefused := range map[string]bool{"169.254.1.1": true, "::ffff:169.254.1.1": true, "fe80::1%lo": true, "127.0.0.1": false, "example.com": false} {
		if err := CheckHost(host); err != nil != isRefused {
			t.Errorf("%s: %v", host, err)
		}
	}
}
