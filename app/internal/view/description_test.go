package view

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/scenario"
)

func TestDescriptions(t *testing.T) {
	scenario.Run(t, "testdata/descriptions.txtar", func(_ *testing.T, s scenario.Scenario) string {
		var out bytes.Buffer
		for _, file := range s.Files {
			start, more := opening(string(file.Data))
			fmt.Fprintf(&out, "%s opens with %q, more: %t\n", file.Name, start, more)
			for _, block := range description(string(file.Data)).Children {
				block.WriteHTML(&out)
				out.WriteByte('\n')
			}
		}
		return out.String()
	})
}

func FuzzDescription(f *testing.F) {
	f.Add("a: - `b` [c](https://d) \n\n1. e\n\tf\n```\n<g>")
	f.Fuzz(func(t *testing.T, text string) {
		opening(text)
		el("div", description(text)).Walk(func(n node) {
			if address := n.Get("href"); address != "" && !strings.HasPrefix(address, "https://") && !strings.HasPrefix(address, "http://") {
				t.Errorf("a link to %q", address)
			}
		})
	})
}
