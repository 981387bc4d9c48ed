// Package report prints problems and verdicts: as text, as JSON, and in the formats of CI systems.
package report

import (
	"github.com/kindscope/kindscope/internal/command/terminal"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Format prints results as they come, so that memory doesn't grow with the input.
type Format interface {
	Add(protocol.Result)
	Finish(Tally)
}

// CIFormats are the values of -o that CI systems read.
var CIFormats = []string{"sarif", "junit", "github"}

// Options are what a format knows of the run.
type Options struct {
	Version       string
	FailOnWarning bool
}

// New returns "json", a plan's "markdown" or one of CIFormats, and nil for any other name.
func New(name string, out *terminal.Terminal, options Options) Format {
	switch name {
	case "json":
		return &jsonReport{Terminal: out}
	case "markdown":
		return newMarkdown(out)
	case "sarif":
		return withoutRepeats(&sarifReport{Terminal: out, version: options.Version})
	case "junit":
		return &junitReport{Terminal: out, failOnWarning: options.FailOnWarning, seen: map[string]int{}}
	case "github":
		return withoutRepeats(githubReport{out})
	}
	return nil
}

// CI prints problems that belong to no object, in one of CIFormats.
func CI(name string, out *terminal.Terminal, version string, problems []diag.Problem) {
	format := New(name, out, Options{Version: version})
	if name == "github" {
		githubReport{out}.Add(protocol.Result{Problems: problems})
		return
	}
	format.Add(protocol.Result{Problems: problems})
	format.Finish(Tally{})
}

// Validate is the text of problems and a summary.
func Validate(out *terminal.Terminal) Format { return withoutRepeats(validateText{out}) }

// Inspect is the text of what each object is.
func Inspect(out *terminal.Terminal) Format { return &inspectText{Terminal: out} }

// DryRun is the YAML of what would be stored, with problems on errs.
func DryRun(out, errs *terminal.Terminal) Format {
	return withoutRepeats(&dryRunText{out: out, errs: errs})
}
