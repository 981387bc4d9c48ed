package worker

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
)

// Serve builds what the parent asks for on standard input. It takes over the process, which ends when the parent does.
func Serve(builder build.Builder) {
	// Builders refuse every URL. Should one slip through, it still goes nowhere.
	http.DefaultTransport = http.NewFileTransportFS(os.DirFS(os.DevNull))
	var logged strings.Builder
	log.SetOutput(&logged)
	log.SetFlags(0)
	debug.SetMemoryLimit(memoryLimit * 3 / 4)
	go exitAboveMemoryLimit()
	go exitWithoutParent()

	for p := (parent{gob.NewEncoder(os.Stdout), gob.NewDecoder(os.Stdin)}); ; {
		message := p.receive()
		logged.Reset()
		// It fails only when its context ends.
		output, _ := builder.Build(context.Background(), p, message.Request)
		if output.Log = logged.String(); sizeOf(output) > outputLimit {
			output = build.Output{Failure: &build.Failure{Code: diag.Limit, Message: fmt.Sprintf("its output is larger than the limit of %d MB", outputLimit>>20)}}
		}
		p.send(fromChild{Method: finish, Output: output})
	}
}

func sizeOf(output build.Output) int {
	size := len(output.Log)
	if output.Failure != nil {
		size += len(output.Failure.Message)
	}
	for _, object := range output.Objects {
		size += len(object.JSON)
	}
	for _, document := range output.Rendered {
		size += len(document.Text)
	}
	return size
}

func exitAboveMemoryLimit() {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		if metrics.Read(samples); samples[0].Value.Uint64()-samples[1].Value.Uint64() > memoryLimit {
			os.Exit(exitOutOfMemory)
		}
	}
}

// exitWithoutParent ends a template that loops after the parent was killed. Writing to a pipe fails once its reader has gone.
func exitWithoutParent() {
	for range time.Tick(time.Second) {
		if _, err := fmt.Fprintln(os.Stderr); err != nil {
			os.Exit(1)
		}
	}
}

// parent is the build.Files of a child.
type parent struct {
	encoder *gob.Encoder
	decoder *gob.Decoder
}

func (p parent) receive() (message fromParent) {
	if err := p.decoder.Decode(&message); err != nil {
		os.Exit(0)
	}
	return message
}

func (p parent) send(message fromChild) {
	if err := p.encoder.Encode(message); err != nil {
		os.Exit(1)
	}
}

func (p parent) call(called method, path string) (fromParent, error) {
	p.send(fromChild{Method: called, Path: path})
	answer := p.receive()
	if answer.Error != "" {
		return answer, errors.New(answer.Error)
	}
	return answer, nil
}

func (p parent) Stat(path string) (filetree.Entry, error) {
	answer, err := p.call(stat, path)
	return answer.Entry, err
}

func (p parent) Read(path string) ([]byte, error) {
	answer, err := p.call(read, path)
	return answer.Content, err
}

func (p parent) List(path string) ([]string, error) {
	answer, err := p.call(list, path)
	return answer.Names, err
}
