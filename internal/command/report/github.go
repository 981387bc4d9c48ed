package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// githubReport writes workflow commands, which GitHub shows on the lines of a pull request.
type githubReport struct{ *terminal.Terminal }

var (
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Add has the place in the message too: GitHub shows ten annotations a step, and the log has only the messages.
func (r githubReport) Add(found protocol.Result) {
	for _, p := range found.AllProblems() {
		level := string(p.Severity)
		if p.Severity == diag.Note {
			level = "notice"
		}
		p = inRepository(p)
		span := fmt.Sprintf("line=%d,col=%d", p.Line, p.Column)
		if p.EndLine > p.Line {
			// GitHub takes columns only within one line.
			span = fmt.Sprintf("line=%d,endLine=%d", p.Line, p.EndLine)
		}
		file := githubProperty.Replace(filepath.ToSlash(filepath.Clean(p.File)))
		r.Verbatim("::%s file=%s,%s,title=kindscope %s::%s", level, file, span, p.Code, githubMessage.Replace(terminal.WithoutLogCommands(place(p.File, p.Span)+": "+inFull(p))))
	}
}

func (r githubReport) Finish(total Tally) { Summary(r.Terminal, total) }
