package release

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/scenario"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// watched notes what is opened, and fails while it is offline.
type watched struct {
	opened  []string
	offline bool
}

func (w *watched) Open(name string) (fs.File, error) {
	if w.offline {
		return nil, errors.New("offline")
	}
	w.opened = append(w.opened, name)
	return os.DirFS(samplesFolder).Open(name)
}

func TestHistory(t *testing.T) {
	scenario.Run(t, "testdata/*.txtar", func(t *testing.T, s scenario.Scenario) string {
		var out strings.Builder
		files := &watched{}
		library := NewLibrary(files, nil)
		for _, command := range s.Commands() {
			words := strings.Fields(command)
			kind, _ := protocol.ParseLink(words[1])
			fmt.Fprintln(&out, "$", command)
			switch words[0] {
			case "get":
				if found, err := library.Get(strings.Trim(words[1], `"`)); err != nil {
					fmt.Fprintln(&out, err)
				} else {
					fmt.Fprintln(&out, found.Name)
				}
			case "serving":
				names, err := library.Serving(kind)
				fmt.Fprintf(&out, "%q %v\n", Ranges(names), err)
			case "field":
				serving, having, err := library.HavingField(kind, words[2:])
				fmt.Fprintf(&out, "%q of %q %v\n", Ranges(having), Ranges(serving), err)
			case "timeline":
				timeline, _ := library.Timeline(kind)
				for _, row := range timeline.Rows {
					fmt.Fprintf(&out, "%s: %s\n", row.GVK, row.Summary)
				}
			}
		}
		return out.String() + "read: " + strings.Join(files.opened, " ") + "\n"
	})
}

func TestAFailedReadIsTriedAgain(t *testing.T) {
	files := &watched{offline: true}
	library, pod := NewLibrary(files, nil), protocol.GVK{Version: "v1", Kind: "Pod"}
	if _, err := library.Serving(pod); err == nil {
		t.Fatal("the index was read while offline")
	}
	files.offline = false
	if names, err := library.Serving(pod); err != nil || len(names) == 0 {
		t.Errorf("got %v, %v", names, err)
	}
}

func TestFieldsOfLeavesOutIndexesAndKeys(t *testing.T) {
	newest, err := NewLibrary(&watched{}, nil).Get("")
	if err != nil {
		t.Fatal(err)
	}
	root := rootOf(t, newest, protocol.GVK{Group: "resource.k8s.io", Version: "v1", Kind: "ResourceSlice"})
	got := FieldsOf(root, fieldpath.Path{"spec", "devices", 0, "attributes", "model", "unheard"})
	if want := []string{"spec", "devices", "attributes", "unheard"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
