package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// program is one of the main packages under wasm/.
type program struct {
	name string
	// quality is Brotli's.
	quality int
	// workspace is the go.work file that it needs, if any.
	workspace string
	flags     []string
	// shrinking are flags that a quick build leaves out, so that the programs share what is compiled.
	shrinking []string
}

// pageTag leaves out of the engine what only the command asks, and lightTag what only the engine with rules is asked.
const (
	pageTag  = "kindscope_page"
	lightTag = "kindscope_light"
)

var (
	// Without inlining the download is a seventh smaller. The runtime, the page's updates and reading keep it, for their speed.
	page = program{name: "page", quality: 11, workspace: "wasm/page/page.work", flags: []string{"-tags", pageTag + "," + lightTag}, shrinking: inliningOnly("runtime", "internal/...", "./app", "./app/internal/dom", "./scheme/internal/text/document", "strings", "bytes", "unicode/utf8")}
	// The other tags leave out gRPC's tracing, which would add 28 MB, and HTTP/2. At a higher quality, compressing would take minutes.
	rulesEngine = program{name: "rules", quality: 9, workspace: "wasm/rules/rules.work", flags: []string{"-tags", pageTag + ",grpcnotrace,nethttpomithttp2"}, shrinking: withoutInlining(cold...)}
	builders    = program{name: "builders", quality: 9, flags: []string{"-tags", "nethttpomithttp2"}, shrinking: withoutInlining(cold...)}

	programs = []program{page, rulesEngine, builders}
)

// cold are large packages that are generated or hardly run. The rules and the builders name the same, and so share what is compiled.
var cold = []string{
	"k8s.io/api/...", "k8s.io/client-go/...", "google.golang.org/...", "go.etcd.io/...", "go.opentelemetry.io/...", "crypto/...", "net/...",
	"k8s.io/...v1alpha...", "k8s.io/...v1beta...", "k8s.io/apiserver/pkg/apis/...", "k8s.io/kube-aggregator/...", "k8s.io/kubernetes/plugin/...",
	"k8s.io/kubernetes/pkg/printers/...", "k8s.io/kubernetes/pkg/registry/...", "k8s.io/kubernetes/pkg/apis/resource/...",
	"k8s.io/kubernetes/pkg/apis/admissionregistration/...", "k8s.io/kubernetes/pkg/apis/certificates/...", "k8s.io/kubernetes/pkg/apis/flowcontrol/...",
	"k8s.io/kubernetes/pkg/apis/scheduling/...", "k8s.io/kubernetes/pkg/apis/storage/...", "k8s.io/apiextensions-apiserver/pkg/apis/...",
	"k8s.io/apiserver/pkg/admission/...", "k8s.io/apiserver/pkg/cel/library", "github.com/google/cel-go/ext",
	"github.com/prometheus/...", "github.com/fxamacker/...", "./scheme/internal/answer/...",
}

func withoutInlining(packages ...string) []string {
	flags := []string{"-trimpath"}
	for _, pattern := range packages {
		flags = append(flags, "-gcflags="+pattern+"=-l")
	}
	return flags
}

func inliningOnly(packages ...string) []string {
	// Without the paths, the size is the same in any folder.
	flags := []string{"-trimpath", "-gcflags=all=-l"}
	for _, pattern := range packages {
		flags = append(flags, "-gcflags="+pattern+"=")
	}
	return flags
}

// file is in Brotli, but IIS would serve no .br file.
func (p program) file() string { return p.name + ".wasm.bin" }

func (p program) command(verb string, flags ...string) *exec.Cmd {
	workspace := "off"
	if p.workspace != "" {
		// The go command refuses a path that stays relative.
		workspace, _ = filepath.Abs(p.workspace)
	}
	command := exec.Command("go", slices.Concat([]string{verb}, p.flags, flags, []string{"./wasm/" + p.name})...)
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "GOWORK="+workspace)
	return command
}

func (p program) build() error {
	// The binary is kept, so that Go links it again only when something has changed.
	binary := filepath.Join(workDir, p.name+".wasm")
	flags := []string{"-buildvcs=false", "-ldflags=-s -w", "-o", binary}
	if !*quick {
		flags = append(flags, p.shrinking...)
	}
	if _, err := output(p.command("build", flags...)); err != nil {
		return err
	}
	data, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	return writeCompressed(p.file(), data, brotli(p.quality))
}
