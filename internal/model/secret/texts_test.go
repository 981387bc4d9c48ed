package secret

import "testing"

func TestHideTexts(t *testing.T) {
	values := []string{"Hunter2", "42", "one line\nanother line", `a"quote`}
	for text, want := range map[string]string{
		"--password=Hunter2x":            "--password=(hidden)x",
		"hunter2 SHVudGVyMg==":           "(hidden) (hidden)",
		"port 42, and not 4242":          "port (hidden), and not 4242",
		"    one line\n    another line": "    (hidden)\n    (hidden)",
		`"a\"quote"`:                     `"(hidden)"`,
		"nothing of them":                "nothing of them",
	} {
		if got := HideTexts(text, values); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
