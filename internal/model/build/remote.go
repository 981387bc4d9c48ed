package build

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// outputLimit is for what one build sends back.
const outputLimit = 128 << 20

type method int

const (
	finish method = iota
	stat
	read
	list
	fetched
)

// FromBuilder is a message from a builder in another process or worker. It calls a method of Files, or ends a build with its Output.
type FromBuilder struct {
	Method method
	Path   string
	Source remote.Source `json:",omitzero"`
	Output Output        `json:",omitzero"`
}

// ToBuilder starts a build with its Request, or answers a call.
type ToBuilder struct {
	Request Request `json:",omitzero"`
	Entry   filetree.Entry
	Content []byte
	Names   []string
	Error   string
}

// EndsBuild reports whether the message has the Output, and expects no answer.
func (m FromBuilder) EndsBuild() bool { return m.Method == finish }

// Answer carries out the call.
func (m FromBuilder) Answer(files Files) (answer ToBuilder) {
	var err error
	switch m.Method {
	case stat:
		answer.Entry, err = files.Stat(m.Path)
	case read:
		answer.Content, err = files.Read(m.Path)
	case list:
		answer.Names, err = files.List(m.Path)
	case fetched:
		if path, isFetched := files.Fetched(m.Source); isFetched {
			answer.Entry.Path = path
		}
	}
	if err != nil {
		answer.Error = err.Error()
	}
	return answer
}

// Connection is a builder's way to whoever has the files.
type Connection struct {
	Receive func() ToBuilder
	Send    func(FromBuilder)
}

// Serve builds whatever is asked for, and never returns. It takes over the standard logger, to which Kustomize writes.
func (c Connection) Serve(builder Builder) {
	var logged strings.Builder
	log.SetOutput(&logged)
	log.SetFlags(0)
	for {
		request := c.Receive().Request
		logged.Reset()
		// It fails only when its context ends.
		output, _ := builder.Build(context.Background(), remoteFiles(c), request)
		if output.Log = logged.String(); output.size() > outputLimit {
			output = Output{Failure: &Failure{Code: diag.Limit, Message: fmt.Sprintf("its output is larger than the limit of %d MB", outputLimit>>20)}}
		}
		c.Send(FromBuilder{Method: finish, Output: output})
	}
}

func (o Output) size() int {
	size := len(o.Log)
	if o.Failure != nil {
		size += len(o.Failure.Message)
	}
	for _, object := range o.Objects {
		size += len(object.JSON)
	}
	for _, document := range o.Rendered {
		size += len(document.Text)
	}
	return size
}

type remoteFiles Connection

func (f remoteFiles) call(called method, path string) (ToBuilder, error) {
	f.Send(FromBuilder{Method: called, Path: path})
	answer := f.Receive()
	if answer.Error != "" {
		return answer, errors.New(answer.Error)
	}
	return answer, nil
}

func (f remoteFiles) Stat(path string) (filetree.Entry, error) {
	answer, err := f.call(stat, path)
	return answer.Entry, err
}

func (f remoteFiles) Read(path string) ([]byte, error) {
	answer, err := f.call(read, path)
	return answer.Content, err
}

func (f remoteFiles) List(path string) ([]string, error) {
	answer, err := f.call(list, path)
	return answer.Names, err
}

func (f remoteFiles) Fetched(source remote.Source) (string, bool) {
	f.Send(FromBuilder{Method: fetched, Source: source})
	path := f.Receive().Entry.Path
	return path, path != ""
}
