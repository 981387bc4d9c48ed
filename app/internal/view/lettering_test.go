package view

import (
	"slices"
	"testing"
)

func TestFold(t *testing.T) {
	for text, want := range map[string][]string{
		"":                      {""},
		"deployment":            {"deployment"},
		"/apis/apps/v1/daemons": {"/apis/", "apps/v1/", "daemons"},
		"a-persistentvolume":    {"a-persiste", "ntvolume"},
		"ééééééééééé":           {"éééééééééé", "é"},
	} {
		if got := fold(text, 10); !slices.Equal(got, want) {
			t.Errorf("fold(%q) = %q, want %q", text, got, want)
		}
	}
}
