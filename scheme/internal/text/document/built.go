package document

import (
	yaml "go.yaml.in/yaml/v3"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Build is what a document knows of the kustomization or chart that gave it.
type Build struct {
	// Root names the kustomization.yaml or Chart.yaml, and Values the values file that only this build has.
	Root, Values string
	IsChart      bool
	// IsCreatedAnew is set for an object that never meets a live one, such as a Helm hook.
	IsCreatedAnew bool
	// Unit names the Flux or Argo CD object that applies the document. Root is then that object's file.
	Unit string
	// HasOwnVariables is set when a controller's variables have been substituted, so that no others are.
	HasOwnVariables bool
	// Secrets are the values that the build took from Secrets, and which mustn't be printed.
	Secrets []string
	Apply
	Locator
}

// Apply says how a controller sends an object to the server. The zero Apply leaves that to kubectl.
type Apply struct {
	// Controller is Flux or Argo CD, and Manager its field manager.
	Controller, Manager string
	// IsServerSide is set for a server-side apply, and IsReplacing when the whole object is sent. With neither, the apply is kubectl's own.
	IsServerSide, IsReplacing bool
	// Namespace is that of an object which names none. With NeedsNamespace, such an object isn't given any.
	Namespace      string
	NeedsNamespace bool
	// CreatesNamespace is set when the controller sees to it that Namespace exists.
	CreatesNamespace bool
	// Recreates is set when an object is deleted and created again if its update is refused.
	Recreates bool
	// IsCreatedOnce is set when an object that exists is left as it is.
	IsCreatedOnce bool
	// SkipsValidation is set when unknown fields are dropped, and AwaitsCRD when a kind may be unknown until the object's turn.
	SkipsValidation, AwaitsCRD bool
	// LacksDecryption is set when what SOPS has encrypted is sent as it is.
	LacksDecryption bool
	// UnknownValues names a source of a chart's values that couldn't be read, so that the object may come out otherwise.
	UnknownValues string
}

// Secrets are those of the document's build.
func (d Document) Secrets() []string {
	if d.Build == nil {
		return nil
	}
	return d.Build.Secrets
}

// Applied is how the document is sent.
func (d Document) Applied() Apply {
	if d.Build == nil {
		return Apply{}
	}
	return d.Build.Apply
}

// Locator finds the place in a user's files of what a build gave. It is safe for concurrent use.
type Locator interface {
	// Start finds the object that starts on a line.
	Start(line int) (file string, _ int)
	// Move gives a problem its place, and reports whether a comment there silences it.
	Move(problem *diag.Problem) (isSilenced bool)
	// IsWritten reports whether a problem marks something that a file spells out, rather than what a template has worked out.
	IsWritten(problem diag.Problem) bool
}

// StartInFile is the place of an object that starts on a line of the document.
func (d Document) StartInFile(file string, line int) (string, int) {
	if line += d.Line - 1; d.Build != nil {
		return d.Build.Start(line)
	}
	return file, line
}

// RelatedInFile moves a place in the document to the user's files.
func (d Document) RelatedInFile(file string, related diag.Related) diag.Related {
	moved := diag.Problem{File: file, Span: d.InFile(related.Span)}
	if d.Build != nil {
		d.Build.Move(&moved)
	}
	return diag.Related{File: moved.File, Span: moved.Span, Message: related.Message}
}

// PathOf returns the path of the key or value at which a span starts, or else of the last one before it.
func (p *Parsed) PathOf(span diag.Span) (path fieldpath.Path, onKey bool) {
	reached := func(node *yaml.Node) bool {
		return node.Line < span.Line || node.Line == span.Line && node.Column <= span.Column
	}
	for node := p.Root(); node != nil; {
		var step any
		var next *yaml.Node
		for i := 0; i < len(node.Content) && reached(node.Content[i]); i++ {
			if step = i; node.Kind == yaml.MappingNode {
				step, i = KeyName(node.Content[i]), i+1
			}
			next = node.Content[i]
		}
		if next == nil {
			break
		}
		if path, node = append(path, step), next; !reached(node) {
			return path, true
		}
	}
	return path, false
}
