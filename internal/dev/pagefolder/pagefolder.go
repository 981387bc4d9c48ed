// Package pagefolder does for tests what the page does for an open folder: it gives the engine the files that it
// asks for, and passes messages between the engine and the builders.
package pagefolder

import (
	"encoding/json"
	"maps"
	"runtime"
	"slices"
	"testing"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/builders"
)

// Folder is open in an engine.
type Folder struct {
	// Built has the folder of each build since the last edit.
	Built []string

	t           testing.TB
	engine      protocol.Asker
	files       map[string]string
	toBuilder   chan build.ToBuilder
	fromBuilder chan build.FromBuilder
}

// Open tells an engine the paths of some files, and builds all of them.
func Open(t testing.TB, engine protocol.Asker, files map[string]string) *Folder {
	f := &Folder{t: t, engine: engine, files: files, toBuilder: make(chan build.ToBuilder), fromBuilder: make(chan build.FromBuilder)}
	t.Cleanup(func() { close(f.toBuilder) })
	go build.Connection{
		Send: func(message build.FromBuilder) { f.fromBuilder <- message },
		Receive: func() build.ToBuilder {
			message, isOpen := <-f.toBuilder
			if !isOpen {
				runtime.Goexit()
			}
			return message
		},
	}.Serve(builders.New())
	ask(f, protocol.WriteFolder{Opens: true, Paths: slices.Collect(maps.Keys(files))})
	f.Build()
	return f
}

func ask[A any](f *Folder, question protocol.Question[A]) A {
	f.t.Helper()
	answer, err := protocol.Ask(f.engine, question)
	if err != nil {
		f.t.Fatalf("%s: %v", protocol.Name(question), err)
	}
	return answer
}

// Edit changes or adds a file, and builds what that makes due.
func (f *Folder) Edit(name, text string) {
	f.files[name], f.Built = text, nil
	f.write(name)
	f.Build()
}

// Remove takes a file away, and builds what that makes due.
func (f *Folder) Remove(name string) {
	delete(f.files, name)
	f.Built = nil
	ask(f, protocol.WriteFolder{Removed: []string{name}})
	f.Build()
}

func (f *Folder) write(names ...string) {
	var edits protocol.WriteFolder
	for _, name := range names {
		edits.Files = append(edits.Files, protocol.FileOf(name, []byte(f.files[name])))
	}
	ask(f, edits)
}

// Build runs until nothing is due.
func (f *Folder) Build() {
	for reply := (protocol.Advance{}); ; {
		next := ask(f, reply)
		if len(next.Missing) > 0 {
			if f.write(next.Missing...); next.Starts || next.Message == "" {
				reply = protocol.Advance{}
			}
			continue
		}
		var message build.ToBuilder
		if next.Message == "" {
			return
		} else if err := json.Unmarshal([]byte(next.Message), &message); err != nil {
			f.t.Fatal(err)
		}
		if next.Starts {
			f.Built = append(f.Built, message.Request.Folder)
		}
		f.toBuilder <- message
		encoded, err := json.Marshal(<-f.fromBuilder)
		if err != nil {
			f.t.Fatal(err)
		}
		reply.Files = []protocol.File{protocol.FileOf("", encoded)}
	}
}

// Review asks until all is checked.
func (f *Folder) Review(question protocol.ReviewFolder) protocol.FolderReport {
	for {
		if report := ask(f, question); !report.CanGoOn {
			return report
		}
	}
}
