package diag

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/scenario"
)

const docsHead = `# Problem codes

Each problem has a code, which is also its SARIF rule id. Codes are never renamed. To silence one, pass ` + "`--silence CODE`" + `, or write a comment on the problem's line or alone on the line above:

` + "```yaml\nreplicas: 010 # kindscope: silence octal-number\n```" + `

A silenced problem is counted but not shown, and has no effect on the exit status. The verdict stays that of the server.

<!-- Written by: go test ./internal/model/diag -update -->

| code | severity | meaning |
|---|---|---|
`

func TestEveryCodeIsInTheDocs(t *testing.T) {
	docs := docsHead
	for _, code := range Codes() {
		entry := code.Entry()
		if !regexp.MustCompile(`^[a-z]+(-[a-z]+)*$`).MatchString(string(code)) || !strings.HasSuffix(entry.Title, ".") || !strings.HasSuffix(entry.Help, ".") {
			t.Errorf("%q needs a name in kebab case, and whole sentences: %+v", code, entry)
		}
		docs += fmt.Sprintf("| `%s` | %s | %s %s |\n", code, entry.Severity, entry.Title, entry.Help)
	}
	scenario.Golden(t, "../../../docs/codes.md", docs)
}
