// Package worker builds in child processes. A template can't be interrupted, and Kustomize builds one thing at a
// time in a process, so this gives parallel builds, a time limit and a memory limit. A child opens no file: it asks its parent.
package worker

import (
	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/filetree"
)

// Argument, as a program's only one, asks it to call Serve.
const Argument = "__build"

// memoryLimit is for one child, and outputLimit for what it sends back.
const (
	memoryLimit = 1 << 30
	outputLimit = 128 << 20
)

// exitOutOfMemory is a child's status when it has passed the limit.
const exitOutOfMemory = 3

type method int

const (
	finish method = iota
	stat
	read
	list
)

// fromChild calls a method of build.Files, or ends a build with its Output.
type fromChild struct {
	Method method
	Path   string
	Output build.Output
}

// fromParent starts a build with its Request, or answers a call.
type fromParent struct {
	Request build.Request
	Entry   filetree.Entry
	Content []byte
	Names   []string
	Error   string
}
