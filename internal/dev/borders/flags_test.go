package borders

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	flagName = regexp.MustCompile("(?:^|[ `(])(--[a-z][a-z-]+)")
	// flagAdded finds the first string given to one of pflag's methods, which is the flag's name.
	flagAdded = regexp.MustCompile(`\.(?:Bool|Int|Duration|String|Var)\w*\((?:&[^,]+, |\w+, )?"([a-z-]+)"`)
	// otherCommand is a whole command that a message quotes for the user's terminal.
	otherCommand = regexp.MustCompile("(?m)\\b(kubectl|sops|helm|kustomize|etcdctl|kindscope [a-z]+|kube-apiserver|apply) [^`\n]*")
)

// The page shows the engine's words, and has no flags. The command adds its own advice, by a problem's code.
func TestThePageNamesNoFlag(t *testing.T) {
	project := os.DirFS("../../..")
	var flags []string
	eachSource(t, project, "internal/command/cli", func(_ string, source []byte) {
		for _, match := range flagAdded.FindAllSubmatch(source, -1) {
			flags = append(flags, "--"+string(match[1]))
		}
	})
	if !slices.Contains(flags, "--from") {
		t.Fatalf("the command's flags weren't found, only %v", flags)
	}
	for _, folder := range []string{"app", "scheme", "internal/model/protocol"} {
		eachSource(t, project, folder, func(name string, source []byte) {
			for _, text := range sentences(t, name, source) {
				for _, match := range flagName.FindAllStringSubmatch(otherCommand.ReplaceAllString(text, ""), -1) {
					if slices.Contains(flags, match[1]) {
						t.Errorf("%s names %s: %q", name, match[1], text)
					}
				}
			}
		})
	}
}

func eachSource(t *testing.T, project fs.FS, folder string, visit func(name string, source []byte)) {
	t.Helper()
	err := fs.WalkDir(project, folder, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(project, name)
		visit(name, source)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// sentences are a file's string literals of several words. One that starts with a flag is a piece of another program's command line.
func sentences(t *testing.T, name string, source []byte) (texts []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			if text, _ := strconv.Unquote(literal.Value); len(strings.Fields(text)) > 3 && !strings.HasPrefix(text, " --") {
				texts = append(texts, text)
			}
		}
	}
	return texts
}
