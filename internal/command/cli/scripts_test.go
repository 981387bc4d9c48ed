package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kindscope/kindscope/internal/command/worker"
	"github.com/kindscope/kindscope/internal/dev/remotetest"
	"github.com/kindscope/kindscope/internal/dev/scenario"
)

func TestMain(m *testing.M) {
	kindscope := func() { os.Exit(Run(context.Background(), "test", os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
	// A test that calls Run itself has its builds done by copies of the test binary.
	if slices.Contains(os.Args, worker.Argument) {
		kindscope()
	}
	testscript.Main(m, map[string]func(){"kindscope": kindscope})
}

// TestScripts runs testdata/TOPIC/NAME.txtar with testscript. `go test -update` rewrites the files that `cmp` compares with.
// Besides testscript's own commands there are
//
//	run ARG... [> FILE]  runs kindscope, and adds to the file `printed` its output, its errors after "! ", and a status that isn't 0
//	show FILE            adds a file to `printed`
//	commit FOLDER TAG    makes a folder's files the next commit of the Git repository $WORK/operator
//	record               commits the working folder, which it makes a Git repository with the branch main if it is none
//	action NAME=VALUE... runs the script of action.yml with those inputs
//	grow NAME GB         makes a sparse file of that size
//	server ...           controls a server to download from
//	mcp ...              starts `kindscope mcp`, or calls one of its tools
//
// $TESTDATA is testdata itself.
func TestScripts(t *testing.T) {
	testdata, _ := filepath.Abs("testdata")
	scripts, _ := filepath.Glob("testdata/*/*.txtar")
	byTopic := map[string][]string{}
	for _, script := range scripts {
		topic := filepath.Base(filepath.Dir(script))
		byTopic[topic] = append(byTopic[topic], script)
	}
	if len(byTopic) == 0 {
		t.Fatal("no scripts were found")
	}
	for topic, files := range byTopic {
		t.Run(topic, func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Files: files, UpdateScripts: scenario.Updates(), RequireUniqueNames: true, RequireExplicitExec: true,
				Cmds: map[string]func(*testscript.TestScript, bool, []string){"run": runAndPrint, "show": showFile, "grow": grow, "commit": commit, "record": record, "action": runAction, "server": server, "mcp": mcpClient},
				Setup: func(env *testscript.Env) error {
					// No script sees the machine's kubeconfig or packs, or has anywhere to download from.
					home := t.TempDir()
					for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData", "KINDSCOPE_PACKS_MIRROR"} {
						env.Setenv(name, home)
					}
					env.Setenv("KUBECONFIG", filepath.Join(home, "absent"))
					env.Setenv("TESTDATA", testdata)
					env.Values[serverKey{}] = new(*remotetest.Server)
					env.Values[mcpClientKey{}] = new(*sdk.ClientSession)
					// testscript's own temporary folder would count as a hidden one of the input.
					env.Setenv("TMPDIR", home)
					return os.Remove(filepath.Join(env.WorkDir, ".tmp"))
				},
			})
		})
	}
}

var timestamp = regexp.MustCompile(`(creationTimestamp"?: "?)[0-9TZ:-]+`)

func addToPrinted(ts *testscript.TestScript, text string) {
	for _, name := range []string{"WORK", "TESTDATA", "HOME", "HOST"} {
		if value := ts.Getenv(name); value != "" {
			text = strings.ReplaceAll(text, value, "$"+name)
		}
	}
	file, err := os.OpenFile(filepath.Join(ts.Getenv("WORK"), "printed"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	ts.Check(err)
	_, err = file.WriteString(timestamp.ReplaceAllString(text, "${1}NOW"))
	ts.Check(errors.Join(err, file.Close()))
}

func runAndPrint(ts *testscript.TestScript, _ bool, args []string) {
	var words []string
	for _, word := range args {
		if word == "" || strings.ContainsAny(word, " \t") {
			word = "'" + word + "'"
		}
		words = append(words, word)
	}
	printed, outFile := "$ kindscope "+strings.Join(words, " ")+"\n", ""
	if last := len(args) - 2; last >= 0 && args[last] == ">" {
		outFile, args = args[last+1], args[:last]
	}
	status := 0
	if err := ts.Exec("kindscope", args...); err != nil {
		exit, hasRun := errors.AsType[*exec.ExitError](err)
		if !hasRun {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if outFile == "" {
		printed += ts.ReadFile("stdout")
	} else {
		ts.Check(os.WriteFile(ts.MkAbs(outFile), []byte(ts.ReadFile("stdout")), 0o644))
	}
	for line := range strings.Lines(ts.ReadFile("stderr")) {
		printed += "! " + line
	}
	if status != exitOK {
		printed += fmt.Sprintf("exit %d\n", status)
	}
	addToPrinted(ts, printed)
}

func showFile(ts *testscript.TestScript, _ bool, args []string) {
	addToPrinted(ts, "$ cat "+args[0]+"\n"+ts.ReadFile(args[0]))
}

func grow(ts *testscript.TestScript, _ bool, args []string) {
	gigabytes, err := strconv.ParseInt(args[1], 10, 64)
	ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs(args[0]), nil, 0o644), os.Truncate(ts.MkAbs(args[0]), gigabytes<<30)))
}

// commit has a fixed author and date, so that its hash is the same in every run.
func commit(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("GIT_AUTHOR_DATE", "2026-01-01T00:00:00Z")
	ts.Setenv("GIT_COMMITTER_DATE", "2026-01-01T00:00:00Z")
	ts.Check(ts.Exec("git", "init", "--quiet", "--bare", ts.MkAbs("operator")))
	for _, step := range [][]string{{"add", "--all"}, {"commit", "--quiet", "--message", args[1]}, {"tag", args[1]}} {
		own := []string{"--git-dir", ts.MkAbs("operator"), "--work-tree", ts.MkAbs(args[0]), "-c", "user.name=test", "-c", "user.email=test@example.com"}
		ts.Check(ts.Exec("git", append(own, step...)...))
	}
}

func record(ts *testscript.TestScript, _ bool, _ []string) {
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		ts.Setenv("GIT_"+role+"_NAME", "test")
		ts.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
		ts.Setenv("GIT_"+role+"_DATE", "2026-01-01T00:00:00Z")
	}
	for _, step := range [][]string{{"-c", "init.defaultBranch=main", "init", "--quiet"}, {"add", "--all"}, {"commit", "--quiet", "--message", "change"}} {
		ts.Check(ts.Exec("git", step...))
	}
}
