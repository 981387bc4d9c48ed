package document

import (
	yaml "go.yaml.in/yaml/v3"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
)

// Build describes the kustomization or chart that produced a document.
type Build struct {
	// Root names the kustomization.yaml or Chart.yaml, and Values the values file that only this build has.
	Root, Values string
	IsChart      bool
	// IsCreatedAnew is set for an object that is always created and never updated, such as a Helm hook.
	IsCreatedAnew bool
	// Unit names the Flux or Argo CD object that applies the document. Root is then that object's file.
	Unit string
	// HasOwnVariables is set when a controller's variables have already been substituted, so the user's must not be.
	HasOwnVariables bool
	// Secrets are the values that the build took from Secrets, and which mustn't be printed.
	Secrets []string
	Apply
	Locator
}

// Apply says how a controller sends an object to the server. The zero value means that kubectl sends it.
type Apply struct {
	// Controller is Flux or Argo CD, and Manager its field manager.
	Controller, Manager string
	// IsServerSide is set for a server-side apply, and IsReplacing when the
	// whole object is replaced. If neither is set, it is a client-side apply.
	IsServerSide, IsReplacing bool
	// Namespace is the default for an object that has none. If NeedsNamespace is set, the controller has no default.
	Namespace      string
	NeedsNamespace bool
	// CreatesNamespace is set when the controller creates Namespace if it is missing.
	CreatesNamespace bool
	// Recreates is set when an object is deleted and created again if its update is refused.
	Recreates bool
	// IsCreatedOnce is set when the controller never updates an existing object.
	IsCreatedOnce bool
	// SkipsValidation is set when unknown fields are dropped. AwaitsCRD is set when a kind's CRD may be installed during the apply.
	SkipsValidation, AwaitsCRD bool
	// LacksDecryption is set when the controller doesn't decrypt SOPS files.
	LacksDecryption bool
	// UnknownValues names a source of a chart's values that couldn't be read, so the real object may differ.
	UnknownValues string
}

// Secrets returns the values that the document's build took from Secrets.
func (d Document) Secrets() []string {
	if d.Build == nil {
		return nil
	}
	return d.Build.Secrets
}

// Applied says how the document is sent to the server.
func (d Document) Applied() Apply {
	if d.Build == nil {
		return Apply{}
	}
	return d.Build.Apply
}

// Locator maps positions in a build's output to positions in the user's files. It is safe for concurrent use.
type Locator interface {
	// Start finds the object that starts on a line.
	Start(line int) (file string, _ int)
	// Move changes a problem's position to the source file, and reports whether a comment there silences it.
	Move(problem *diag.Problem) (isSilenced bool)
	// IsWritten reports whether a problem marks literal text in a file, rather than something that a template computed.
	IsWritten(problem diag.Problem) bool
}

// StartInFile returns the file and line of an object that starts on the given line of the document.
func (d Document) StartInFile(file string, line int) (string, int) {
	if line += d.Line - 1; d.Build != nil {
		return d.Build.Start(line)
	}
	return file, line
}

// RelatedInFile converts a position in the document to a position in the user's files.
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
