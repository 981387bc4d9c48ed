// Package sourcefile reads the files that builds are made from, and marks problems in them.
package sourcefile

import (
	"slices"
	"strings"
	"sync"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/filetree"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
)

// Set reads and parses each file once, when it is first needed. Goroutines that share a
// Set hold its lock while they use it, or any File, Node or Place of it.
type Set struct {
	sync.Mutex
	// Stat and Read access the repository, and Name returns a path as the user would type it.
	Stat     func(path string) (filetree.Entry, error)
	Read     func(entry filetree.Entry) ([]byte, error)
	Name     func(path string) string
	MaxBytes int

	files map[string]*File
}

// File is a file of the repository, or a text that is treated as one.
type File struct {
	filetree.Entry
	Name string
	// Err is why the file can't be reached. One that can't be read is empty, and its build says why.
	Err error

	text      func() []byte
	documents func() []*sourceDocument
}

// sourceDocument is a document of a file, or of inline YAML in one of the file's strings.
type sourceDocument struct {
	file   *File
	whole  document.Document
	parsed func() *document.Parsed
	// host is that string. isAltered is set when variables have been substituted in it, so that only the lines still agree.
	host      *Node
	isAltered bool
	// locate is the only field that is set for the document of a derived node.
	locate Locate
}

// File returns the file at a path.
func (s *Set) File(path string) *File {
	if s.files[path] != nil {
		return s.files[path]
	}
	entry, err := s.Stat(path)
	file := s.FileOf(s.Name(path), func() (raw []byte) {
		if err == nil {
			raw, _ = s.Read(entry)
		}
		return raw
	})
	if file.Entry, file.Err = entry, err; s.files == nil {
		s.files = map[string]*File{}
	}
	s.files[path] = file
	return file
}

// Has reports whether File has been asked for a path.
func (s *Set) Has(path string) bool { return s.files[path] != nil }

// Forget discards some files, so that they are read again when they are next needed.
func (s *Set) Forget(paths []string) {
	for _, path := range paths {
		delete(s.files, path)
	}
}

// FileOf makes a file that isn't in the repository.
func (s *Set) FileOf(name string, read func() []byte) *File {
	f := &File{Name: name}
	f.text = sync.OnceValue(func() []byte {
		text, _ := document.Decode(read())
		return text
	})
	f.documents = sync.OnceValue(func() []*sourceDocument { return f.split(f.text(), nil, s.MaxBytes) })
	return f
}

func (f *File) split(text []byte, host *Node, maxBytes int) (documents []*sourceDocument) {
	for whole := range document.NewFile(text, maxBytes).WholeDocuments() {
		documents = append(documents, &sourceDocument{
			file: f, whole: whole, parsed: sync.OnceValue(func() *document.Parsed { return whole.Parse(maxBytes) }),
			host: host, isAltered: host != nil && host.Value != string(text),
		})
	}
	return documents
}

// Text is the file as UTF-8.
func (f *File) Text() []byte { return f.text() }

// Lines are the file's lines, without their ends.
func (f *File) Lines() []string {
	return strings.Split(strings.ReplaceAll(string(f.text()), "\r\n", "\n"), "\n")
}

// Root is the first document that isn't empty.
func (f *File) Root() Node {
	for _, doc := range f.documents() {
		if value := doc.parsed().Value; value != nil {
			return Node{doc: doc, Value: value}
		}
	}
	return Node{}
}

// Objects are the documents that parse, with each List replaced by its items.
func (f *File) Objects() []Node { return objectsOf(f.documents()) }

func objectsOf(documents []*sourceDocument) (objects []Node) {
	for _, doc := range documents {
		root := Node{doc: doc, Value: doc.parsed().Value}
		if items := root.Get("items"); items.Exists() && strings.HasSuffix(root.Text("kind"), "List") {
			objects = append(objects, items.Items()...)
		} else if root.Value != nil {
			objects = append(objects, root)
		}
	}
	return objects
}

// ParseProblems are what parsing the file has found.
func (f *File) ParseProblems() []diag.Problem { return parseProblems(f.documents()) }

func parseProblems(documents []*sourceDocument) (problems []diag.Problem) {
	for _, doc := range documents {
		for _, problem := range doc.parsed().Problems {
			Place{doc, problem.Span}.mark(&problem)
			problems = append(problems, problem)
		}
	}
	return problems
}

// Hide removes from a message the values of any Secrets in the file.
func (f *File) Hide(message string) string {
	for _, doc := range f.documents() {
		if values := doc.whole.SecretValues(); values != nil {
			message = values.Hide(message)
		}
	}
	return message
}

// Line is the place of a whole line, without its indentation.
func (f *File) Line(number int) Place {
	documents := f.documents()
	if len(documents) == 0 {
		documents = f.split([]byte("\n"), nil, 1)
	}
	after, _ := slices.BinarySearchFunc(documents, number+1, func(doc *sourceDocument, line int) int { return doc.whole.Line - line })
	doc := documents[max(after-1, 0)]
	return Place{doc, doc.whole.Unparsed().LineSpan(number - doc.whole.Line + 1)}
}

// Silences reports whether a comment silences a problem that was marked in one of the files.
func (s *Set) Silences(problem diag.Problem) bool {
	for _, file := range s.files {
		if file.Name == problem.File {
			return file.Line(problem.Line).Move(&problem)
		}
	}
	return false
}
