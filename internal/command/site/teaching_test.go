package site

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/scenario"
)

// A command names a folder of lessons, and "with-dump" after it gives the site a cluster of kites.
func TestAddedLessons(t *testing.T) {
	scenario.Run(t, "testdata/lessons.txtar", func(t *testing.T, s scenario.Scenario) string {
		var out strings.Builder
		files := s.FS(t)
		for _, command := range s.Commands() {
			folder, withDump := strings.CutSuffix(command, " with-dump")
			options := Options{Engine: engineWith(t, "air.example.com/v1", "kites", "Kite")}
			if options.Lessons, _ = fs.Sub(files, folder); withDump {
				options.Sources = []Source{{ID: "dump"}}
			}
			fmt.Fprintln(&out, "$", command)
			lessons, err := furtherLessons(options)
			if err != nil {
				fmt.Fprintln(&out, err)
				continue
			}
			for _, lesson := range lessons {
				for _, block := range lesson.Body {
					fmt.Fprintf(&out, "%s: a %s, on the site's sources: %t\n", lesson.Name, block.Tag, block.OnSite)
				}
			}
		}
		return out.String()
	})
}
