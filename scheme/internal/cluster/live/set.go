// Package live stores the objects that a cluster already has, and tracks how they change as an input is applied in order.
package live

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"unicode"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// Set is the live objects that were read from some files.
type Set struct {
	protocol.ApplyOptions
	// Verb is Create when only a Pod Security level was given, and no live objects.
	Verb server.Verb
	// CRDs has the definitions among the objects.
	CRDs *source.Source
	// Problems are those that kept a document from being read, in their files' coordinates.
	Problems []diag.Problem
	// Ignored has a warning for each document that could be read, and isn't an object with a name.
	Ignored []diag.Problem

	// Unread names the kinds whose objects a snapshot couldn't all read.
	Unread []string

	objects    []*Object
	isRevision bool
	// problemUnits has the unit of each of the Problems.
	problemUnits []int
	// missing are the namespaces that a server reported as not found.
	missing map[string]bool
	// gaps says why an object couldn't be read. A Ref without a name means all objects of a kind, and the zero Ref means all objects.
	gaps map[server.Ref]string
}

// NewSet returns an empty set. Add all the objects before using it.
func NewSet(given protocol.Live) *Set {
	s := &Set{ApplyOptions: given.ApplyOptions, isRevision: given.IsRevision, CRDs: &source.Source{Source: protocol.Source{Name: "the live objects"}}, missing: map[string]bool{}, gaps: map[server.Ref]string{}}
	switch {
	case given.ServerSide:
		s.Verb = server.ServerSideApply
	case given.Replaces || given.Subresource != "":
		s.Verb = server.Replace
	case given.Applies:
		s.Verb = server.ClientSideApply
	}
	return s
}

// Add adds the objects of a document. Unit is the number of the build that produced it, or 0.
func (s *Set) Add(unit int, file string, parsed *document.Parsed, maxBytes int) {
	objects, problems := manifest.Read(parsed)
	if len(objects) == 0 {
		s.addUnusable(file, parsed, append(problems, parsed.Problems...))
		for len(s.problemUnits) < len(s.Problems) {
			s.problemUnits = append(s.problemUnits, unit)
		}
	}
	for i, read := range objects {
		if read.GVK.Kind == "Status" && fieldpath.Text(read.Value, "reason") == "NotFound" && fieldpath.Text(read.Value, "details", "kind") == "namespaces" {
			s.missing[fieldpath.Text(read.Value, "details", "name")] = true
		}
		if read.GVK.Kind == "Status" && fieldpath.Text(read.Value, "reason") == protocol.NotInSnapshot {
			detail := func(key string) string { return fieldpath.Text(read.Value, "details", key) }
			s.gaps[server.RefOf(protocol.GVK{Group: detail("group"), Kind: detail("kind")}, detail("namespace"), detail("name"))] = cmp.Or(fieldpath.Text(read.Value, "message"), "unavailable")
			s.Unread = slices.Compact(slices.Sorted(slices.Values(append(s.Unread, cmp.Or(detail("kind"), "all")))))
		}
		if read.Meta("name") == "" {
			if read.GVK.Kind != "Status" {
				s.ignore(file, parsed, read.Problem(diag.Required, fieldpath.Path{"metadata", "name"}, "is missing, so this isn't used as a live object"))
			}
			continue
		}
		object := newObject(server.RefOf(read.GVK, read.Meta("namespace"), read.Meta("name")), manifest.Encode(read.Value), read.Value)
		object.IsManifest, object.Unit = !writtenByServer(read), unit
		object.Fresh, object.origin = object.IsManifest, &origin{file, parsed.Document, i, maxBytes}
		s.objects = append(s.objects, object)
		if openapi.IsCRD(read.GVK) {
			if crd, err := openapi.ParseCRD(object.Body); err == nil {
				s.CRDs.CRDs = append(s.CRDs.CRDs, crd)
			}
		}
	}
}

// Objects are all that were read, in their order. The set may be nil.
func (s *Set) Objects() []*Object {
	if s == nil {
		return nil
	}
	return s.objects
}

// ProblemsOf has those of the Problems that are in one unit.
func (s *Set) ProblemsOf(unit int) (problems []diag.Problem) {
	for i, of := range s.problemUnits {
		if of == unit {
			problems = append(problems, s.Problems[i])
		}
	}
	return problems
}

// IsFromServer reports whether a server wrote any of a document's objects.
func IsFromServer(parsed *document.Parsed) bool {
	objects, _ := manifest.Read(parsed)
	return slices.ContainsFunc(objects, writtenByServer)
}

func writtenByServer(object *manifest.Object) bool {
	return object.Meta("uid") != "" || object.Meta("resourceVersion") != "" ||
		fieldpath.Text(object.Value, "metadata", "annotations", protocol.LastApplied) != "" || fieldpath.Text(object.Value, "metadata", "managedFields", 0, "manager") != ""
}

// DefaultNamespace returns the namespace for an object that has none. The set may be nil.
func (s *Set) DefaultNamespace() string {
	if s == nil {
		return "default"
	}
	return cmp.Or(s.Namespace, "default")
}

// Applies reports whether verdicts are those of `kubectl apply`. The set may be nil.
func (s *Set) Applies() bool { return s != nil && s.Verb != server.Create }

// OnlyUpdates reports whether an object without a live one is refused. The set may be nil.
func (s *Set) OnlyUpdates() bool {
	return s != nil && (s.Verb == server.Replace || s.Subresource != "")
}

// CheckOptions refuses what kubectl or the server would.
func CheckOptions(options protocol.ApplyOptions) error {
	const longestManager = 128
	if len(options.FieldManager) > longestManager {
		return fmt.Errorf("a field manager's name can have at most %d bytes", longestManager)
	}
	for _, character := range options.FieldManager {
		if !unicode.IsPrint(character) {
			return fmt.Errorf("a field manager's name can't contain %U", character)
		}
	}
	if name := options.Subresource; name != "" && !protocol.IsUpdatable(name) {
		return fmt.Errorf("the subresource must be status or scale, not %q", name)
	}
	if level := options.PodSecurity; level != "" && !regexp.MustCompile(`^(privileged|baseline|restricted)(:(latest|v1\.(0|[1-9]\d*)))?$`).MatchString(level) {
		return fmt.Errorf("%q isn't a Pod Security level; use privileged, baseline or restricted, optionally with a version, such as `restricted` or `baseline:v1.30`", level)
	}
	return nil
}
