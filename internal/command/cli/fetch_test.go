package cli

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kindscope/kindscope/internal/dev/remotetest"
)

type serverKey struct{}

// server runs one of these in a script:
//
//	server start                    starts one on loopback, and puts its address and $WORK in the place of $HOST and $WORK in all files
//	server chart FOLDER VERSION     adds a chart to its Helm repository at /charts
//	server push FOLDER TAG          adds a chart to its registry
//	server files FOLDER             serves a folder's files under its name
//	server stop
func server(ts *testscript.TestScript, _ bool, args []string) {
	running := ts.Value(serverKey{}).(**remotetest.Server)
	files := func(folder, under string) map[string]string {
		texts, system := map[string]string{}, os.DirFS(ts.MkAbs(folder))
		ts.Check(fs.WalkDir(system, ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				texts[path.Join(under, name)] = ts.ReadFile(filepath.Join(folder, name))
			}
			return err
		}))
		return texts
	}
	switch args[0] {
	case "start":
		*running = remotetest.Start()
		ts.Defer((*running).Close)
		ts.Setenv("HOST", (*running).Host)
		for name, text := range files(".", "") {
			if name != "want" {
				ts.Check(os.WriteFile(ts.MkAbs(name), []byte(strings.NewReplacer("$HOST", ts.Getenv("HOST"), "$WORK", ts.Getenv("WORK")).Replace(text)), 0o644))
			}
		}
		return
	case "stop":
		(*running).Close()
		return
	}
	name := path.Base(args[1])
	packaged := func() []byte {
		texts := files(args[1], name)
		texts[name+"/Chart.yaml"] = strings.ReplaceAll(texts[name+"/Chart.yaml"], "$VERSION", args[2])
		return remotetest.Archive(texts)
	}
	switch args[0] {
	case "chart":
		(*running).AddChart(name, args[2], packaged())
	case "push":
		(*running).Push(name, args[2], remotetest.Layer{MediaType: remotetest.ChartLayer, Content: packaged()})
	case "files":
		for file, text := range files(args[1], name) {
			(*running).Put("/"+file, []byte(text))
		}
	default:
		ts.Fatalf("there is no `server %s`", args[0])
	}
}
