package spelling

import "testing"

func TestNearestCorrectsTyposAndGuessesNoFurther(t *testing.T) {
	names := []string{"name", "namespace", "replicas", "imagePullPolicy", "env", "envFrom"}
	for typed, want := range map[string]string{
		"replica": "replicas", "repilcas": "replicas", "imagepullpolicy": "imagePullPolicy", "naem": "name", "namepsace": "namespace",
		"selector": "", "x": "", "": "",
	} {
		if got := Nearest(typed, names); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestListsAndCountsAreWorded(t *testing.T) {
	for want, got := range map[string]string{
		"a": Join([]string{"a"}, "and"), "a, b or c": Join([]string{"a", "b", "c"}, "or"), "`a` and `b`": Names([]string{"a", "b"}, "and"),
		"1 kind": Count(1, "kind"), "0 kinds": Count(0, "kind"),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
