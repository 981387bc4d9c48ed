package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"sigs.k8s.io/yaml"
)

// runAction runs the last step of action.yml as GitHub would. Its arguments are inputs, as NAME=VALUE with \n between lines.
func runAction(ts *testscript.TestScript, mustFail bool, args []string) {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Env map[string]string
				Run string
			}
		}
	}
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(filepath.Join(ts.Getenv("TESTDATA"), "../../../../action.yml"))), &action))
	inputs := map[string]string{}
	for name, input := range action.Inputs {
		inputs["${{ inputs."+name+" }}"] = input.Default
	}
	for _, pair := range args {
		name, value, _ := strings.Cut(pair, "=")
		inputs["${{ inputs."+name+" }}"] = strings.ReplaceAll(value, `\n`, "\n")
	}
	step := action.Runs.Steps[len(action.Runs.Steps)-1]
	if strings.Contains(step.Run, "${{") {
		ts.Fatalf("an expression becomes a part of the script")
	}
	for name, expression := range step.Env {
		ts.Setenv(name, inputs[expression])
	}
	ts.Check(os.MkdirAll(filepath.Join(ts.Getenv("RUNNER_TEMP"), "kindscope"), 0o755))
	install := `ln -sf "$(command -v kindscope)" "$RUNNER_TEMP/kindscope/"` + "\n"
	if err := ts.Exec("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", install+step.Run); (err != nil) != mustFail {
		ts.Fatalf("the step ended with %v", err)
	}
}
