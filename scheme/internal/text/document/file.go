package document

import (
	"iter"
	"slices"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/secret"
)

// File is what a document needs to know of the text around it.
type File struct {
	text     []byte
	maxBytes int
	// printed is set when problems may end up in a log. In an editor, the user sees the text anyway.
	printed bool
	isSOPS  func() bool
	// holders returns the offsets of the documents that may contain a Secret's values.
	holders func() map[int]bool
}

// NewFile is for a text whose problems are printed, and so must show no value of a Secret.
func NewFile(text []byte, maxBytes int) *File {
	f := NewEditorFile(text)
	f.maxBytes, f.printed = maxBytes, true
	f.holders = sync.OnceValue(func() map[int]bool {
		offsets := map[int]bool{}
		for _, part := range partsOf(text, maxBytes) {
			if part.holds {
				offsets[part.offset], offsets[part.outer.start] = true, true
			}
		}
		return offsets
	})
	return f
}

// NewEditorFile is for a text that is shown beside its problems.
func NewEditorFile(text []byte) *File {
	return &File{text: text, isSOPS: sync.OnceValue(func() bool { return secret.IsSOPS(text) })}
}

// Text is the whole file.
func (f *File) Text() []byte { return f.text }

// WholeDocuments is like Split, but links each document to the file.
func (f *File) WholeDocuments() iter.Seq[Document] {
	return func(yield func(Document) bool) {
		for doc := range Split(f.text) {
			doc.file = f
			if !yield(doc) {
				return
			}
		}
	}
}

// Documents is like WholeDocuments, but yields a List's items instead of the List.
func (f *File) Documents() iter.Seq[Document] {
	return func(yield func(Document) bool) {
		for whole := range f.WholeDocuments() {
			for doc := range whole.orItems() {
				if !yield(doc) {
					return
				}
			}
		}
	}
}

// IsSOPS reports whether SOPS has written the document's file, which then mustn't be edited.
func (d Document) IsSOPS() bool { return d.file != nil && d.file.isSOPS() }

// SecretValues returns the values to hide. It returns nil unless the document's problems are printed and it may contain a Secret's values.
func (d Document) SecretValues() *secret.Values {
	if d.file == nil || !d.file.printed || !d.file.holders()[d.offset] {
		return nil
	}
	values, parsed := secret.NewValues(), d.Parse(d.file.maxBytes)
	if secret.IsSecretList(d.List.Kind) {
		parsed.Value = map[string]any{"kind": d.List.Kind, "items": parsed.Value}
	}
	values.Add(d.Text, parsed.Value)
	return values
}

// protect removes from problems the fixes that would corrupt the file, and the values that mustn't be printed.
func (d Document) protect(problems []diag.Problem) {
	if len(problems) == 0 {
		return
	}
	values := d.SecretValues()
	for i := range problems {
		if values != nil {
			values.HideIn(&problems[i])
		}
		if len(d.Secrets()) > 0 {
			d.hideBuildSecrets(&problems[i])
		}
		if len(problems[i].Fixes) > 0 && d.IsSOPS() {
			secret.WithdrawFixes(&problems[i])
		}
	}
}

// hideBuildSecrets is for an object that may have been given a Secret's values, as variables or by a chart.
func (d Document) hideBuildSecrets(problem *diag.Problem) {
	hide := func(text string) string { return secret.HideTexts(text, d.Build.Secrets) }
	if shown := d.Unparsed().line(problem.Line-d.Line+1) + "\n" + problem.Text() + "\n" + problem.Original; hide(shown) == shown {
		return
	}
	// The message may quote only part of the value, and a fix may spell it differently.
	values := secret.NewValues()
	values.AddLines(d.Build.Secrets)
	problem.Message, problem.Original, problem.Path, problem.Field = hide(problem.Message), hide(problem.Original), hide(problem.Path), hide(problem.Field)
	values.HideIn(problem)
}

// whole returns the value of a document, and reports whether the value includes all of the text.
func (d Document) whole(maxBytes int) (any, bool) {
	parsed := d.Parse(maxBytes)
	// The parser stops after the first value, such as the first key of JSON whose brace
	// is missing. Trailing text is only reported as a problem if that value is a map.
	if _, isMap := parsed.Value.(map[string]any); !isMap && !diag.HasError(parsed.Problems) && parsed.Root() != nil && parsed.tree.trailing {
		return parsed.Value, false
	}
	return parsed.Value, !slices.ContainsFunc(parsed.Problems, func(p diag.Problem) bool {
		return p.IsError() || slices.Contains([]diag.Code{diag.DuplicateKey, diag.MissingSeparator, diag.MergeOverwrites, diag.UnreadText, diag.TooManyProblems}, p.Code)
	})
}
