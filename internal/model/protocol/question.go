// Package protocol holds the questions that the page and the command ask the engine, and their
// answers. It is plain data with no heavy imports, so that the UI binary stays small.
package protocol

import (
	"context"
	"reflect"
	"strings"
)

// Question is a value whose answer has type A.
type Question[A any] interface{ expects(A) }

// Expects is embedded in a question to name the type of its answer.
type Expects[A any] struct{}

func (Expects[A]) expects(A) {}

// Asker is an engine.
type Asker interface {
	Ask(question any) (any, error)
}

// Ask sends a question to an engine in the same process.
func Ask[A any](engine Asker, question Question[A]) (A, error) {
	answer, err := engine.Ask(question)
	typed, _ := answer.(A)
	return typed, err
}

// ContextAsker is an engine that stops when a context ends.
type ContextAsker interface {
	AskContext(ctx context.Context, question any) (any, error)
}

// AskContext is Ask for such an engine.
func AskContext[A any](ctx context.Context, engine ContextAsker, question Question[A]) (A, error) {
	answer, err := engine.AskContext(ctx, question)
	typed, _ := answer.(A)
	return typed, err
}

// Name is what a question is called on its way to a worker.
func Name(question any) string { return reflect.TypeOf(question).Name() }

// Encoded is a question that came from another thread.
type Encoded struct {
	Name string
	Body []byte
	// Files travel beside the JSON, so that large ones are neither escaped nor copied twice.
	Files []File
}

// Done answers a question that only changes the engine's state.
type Done struct{}

// File is named content. Read is called whenever the content is needed, on any goroutine, and may be called again.
type File struct {
	Name string
	Read func() ([]byte, error)
}

// FileOf wraps content that is already in memory.
func FileOf(name string, data []byte) File {
	return File{Name: name, Read: func() ([]byte, error) { return data, nil }}
}

// Attached is embedded in questions that carry files.
type Attached struct {
	Files []File `json:"-"`
}

// Attach hands a decoded question its files.
func (a *Attached) Attach(files []File) { a.Files = files }

// GVK names a kind in one version of one group. The core group is "".
type GVK struct {
	Group   string `json:"group"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
}

// ParseGVK reads the two fields of TypeMeta.
func ParseGVK(apiVersion, kind string) GVK {
	group, version, found := strings.Cut(apiVersion, "/")
	if !found {
		return GVK{Version: apiVersion, Kind: kind}
	}
	return GVK{Group: group, Version: version, Kind: kind}
}

// APIVersion is the group and version as a manifest spells them.
func (k GVK) APIVersion() string {
	if k.Group == "" {
		return k.Version
	}
	return k.Group + "/" + k.Version
}

func (k GVK) String() string { return k.APIVersion() + " " + k.Kind }

// Link is the kind as it is written in the page's addresses, such as core/v1/Pod.
func (k GVK) Link() string { return GroupLabel(k.Group) + "/" + k.Version + "/" + k.Kind }

// ParseLink is the inverse of Link.
func ParseLink(link string) (GVK, bool) {
	parts := strings.Split(link, "/")
	if len(parts) != 3 {
		return GVK{}, false
	}
	if parts[0] == "core" {
		parts[0] = ""
	}
	return GVK{Group: parts[0], Version: parts[1], Kind: parts[2]}, true
}

// GroupLabel gives the nameless core group a name for people.
func GroupLabel(group string) string {
	if group == "" {
		return "core"
	}
	return group
}

// NotFoundError is the answer to a question about a name, kind or field that doesn't exist.
type NotFoundError string

func (e NotFoundError) Error() string { return string(e) }
