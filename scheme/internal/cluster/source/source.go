// Package source reads what users bring from their clusters: discovery in every form, OpenAPI and CRDs.
// Each file is recognised by its content, never by its name.
package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// Source is the content of one dump, folder or archive.
type Source struct {
	protocol.Source
	// Server is the server's version, such as v1.37.2.
	Server    string
	Discovery Discovery
	CRDs      []*openapi.CRD
	// Refused says why a server would reject a kind's CRD. Its keys have no version.
	Refused map[protocol.GVK]string
	// V3 and V2 are nil without such a document.
	V3, V2 *openapi.Set
	// Published are the resources that OpenAPI paths name, by group version.
	Published map[string][]metav1.APIResource
	Warnings  map[string]string

	again       bool
	definitions [2]map[string]json.RawMessage
	// others counts the objects that are neither discovery nor CRDs.
	others int
	// mixed is set for a file that contains more than API descriptions. extract is nil unless those descriptions are being copied.
	mixed   bool
	extract *bytes.Buffer
}

// Options say how to read.
type Options struct {
	// Again is as in protocol.Load.
	Again bool
	Name  string
	// Cluster chooses among several. Without it, the first is read.
	Cluster          string
	MaxDocumentBytes int
}

type part struct {
	*Source
	file string
}

// Read reads files as one source. Among several files, those that can't be read are noted and skipped.
func Read(files []protocol.File, options Options) (*Source, error) {
	var parts []part
	var failures []error
	var mixed []int
	isMixed := false
	unpacker := unpacker{room: protocol.MaxSourceBytes, visit: func(name string, data []byte) {
		one := &Source{again: options.Again}
		if err := one.readFile(name, data, options.MaxDocumentBytes); err != nil {
			failures = append(failures, err)
		} else {
			parts, isMixed = append(parts, part{one, name}), isMixed || one.mixed || one.others > 0
		}
	}}
	for i, file := range files {
		failed := len(failures)
		data, err := file.Read()
		if err == nil {
			err = unpacker.unpack(file.Name, data, 0)
		}
		if errors.Is(err, errTooLarge) {
			return nil, err
		} else if err != nil {
			failures = append(failures, err)
		}
		if isMixed || len(failures) > failed {
			mixed, isMixed = append(mixed, i), false
		}
	}
	if len(parts) == 0 && len(failures) == 1 {
		return nil, failures[0]
	}
	whole := &Source{Source: protocol.Source{Name: options.Name, Mixed: mixed}}
	parts, err := whole.chooseCluster(parts, options.Cluster)
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		whole.merge(part.Source)
	}
	whole.noteFailures(failures)
	if whole.finish(); len(whole.Holds) == 0 && (len(failures) > 0 || !slices.Contains(whole.Notes, emptyList)) {
		return nil, fmt.Errorf("%s: %s", options.Name, strings.Join(append([]string{"it contains no discovery data, OpenAPI or CRDs."}, whole.Notes...), " "))
	}
	return whole, nil
}

// noteFailures gives one note for the files that couldn't be read, and one for those that are something else.
func (s *Source) noteFailures(failures []error) {
	var unreadable, unrecognised []string
	for _, failure := range failures {
		var unknown unrecognisedError
		if !errors.As(failure, &unknown) {
			unreadable = append(unreadable, strings.TrimSuffix(strings.ReplaceAll(failure.Error(), "\n", "; "), "."))
		} else if !unknown.expected {
			unrecognised = append(unrecognised, unknown.file)
		}
	}
	s.Skipped = slices.Concat(unrecognised, unreadable)
	if s.Damaged = len(unreadable) > 0; s.Damaged {
		s.Notes = append(s.Notes, "Skipped "+firstFew(unreadable, "; ")+".")
	}
	if len(unrecognised) > 0 {
		s.Notes = append(s.Notes, "Skipped "+spelling.Count(len(unrecognised), "file")+" without discovery data, OpenAPI or CRDs.")
	}
}

func firstFew(items []string, separator string) string {
	const few = 3
	if len(items) <= few+1 {
		return strings.Join(items, separator)
	}
	return strings.Join(items[:few], separator) + separator + "and " + spelling.Count(len(items)-few, "more file")
}

// chooseCluster keeps the files of one cluster. Each list of groups marks a cluster, unless it is another
// format of the same cluster's list. The other files in that list's folder belong to the same cluster.
func (s *Source) chooseCluster(parts []part, wanted string) ([]part, error) {
	var heads []part
	for _, candidate := range parts {
		if candidate.Discovery.Order != NoOrder && !slices.ContainsFunc(heads, func(head part) bool {
			return head.Discovery.Order != candidate.Discovery.Order && head.Discovery.sameGroups(candidate.Discovery)
		}) {
			heads = append(heads, candidate)
		}
	}
	if len(heads) < 2 {
		return parts, nil
	}
	roots := make([]string, len(heads))
	for i, head := range heads {
		roots[i] = path.Dir(head.file) + "/"
		if slices.ContainsFunc(heads, func(other part) bool { return other != head && path.Dir(other.file) == path.Dir(head.file) }) {
			roots[i] = head.file
		}
		label := path.Base(roots[i])
		if slices.Contains(s.Clusters, label) {
			label = roots[i]
		}
		s.Clusters = append(s.Clusters, label)
	}
	s.Cluster = cmp.Or(wanted, s.Clusters[0])
	chosen := slices.Index(s.Clusters, s.Cluster)
	if chosen < 0 {
		return nil, fmt.Errorf("%s has no cluster %s, only %s", s.Name, wanted, spelling.Join(s.Clusters, "and"))
	}
	return slices.DeleteFunc(parts, func(p part) bool {
		owner := -1
		for i, root := range roots {
			if strings.HasPrefix(p.file, root) && (owner < 0 || len(root) > len(roots[owner])) {
				owner = i
			}
		}
		return owner >= 0 && owner != chosen
	}), nil
}

func (s *Source) merge(other *Source) {
	s.Server = cmp.Or(s.Server, other.Server)
	s.Discovery.Merge(other.Discovery)
	s.CRDs = append(s.CRDs, other.CRDs...)
	s.Notes = append(s.Notes, other.Notes...)
	s.others += other.others
	for i, definitions := range other.definitions {
		s.definitions[i] = addMissing(s.definitions[i], definitions)
	}
	s.Published = addMissing(s.Published, other.Published)
	s.Warnings = addMissing(s.Warnings, other.Warnings)
}

func addMissing[V any](to, from map[string]V) map[string]V {
	if to == nil {
		return from
	}
	for key, value := range from {
		if _, has := to[key]; !has {
			to[key] = value
		}
	}
	return to
}

// The indexes of Source.definitions.
const (
	v3 = iota
	v2
)

func (s *Source) finish() {
	if s.Server != "" {
		s.Holds = append(s.Holds, "server "+s.Server)
	}
	if s.IsDump = !s.Discovery.Empty(); s.IsDump {
		s.Holds = append(s.Holds, s.Discovery.describe())
	} else if s.Discovery.Order != NoOrder {
		s.Notes = append(s.Notes, "Its discovery data lists no API groups, so it isn't used.")
	}
	if len(s.definitions[v3]) > 0 {
		s.V3 = openapi.NewSet(s.definitions[v3], nil)
		s.Holds = append(s.Holds, "OpenAPI v3 with "+spelling.Count(len(s.definitions[v3]), "type"))
	}
	if len(s.definitions[v2]) > 0 {
		s.V2 = openapi.NewSet(s.definitions[v2], nil)
		s.Holds = append(s.Holds, "OpenAPI v2 with "+spelling.Count(len(s.definitions[v2]), "type"))
	}
	if len(s.CRDs) > 0 {
		s.Holds = append(s.Holds, spelling.Count(len(s.CRDs), "CRD"))
	}
	if s.others > 0 {
		s.Notes = append(s.Notes, "Left out "+spelling.Count(s.others, "ordinary object")+", because a source only describes APIs. To check manifests, give them as input.")
	}
	s.Notes = slices.Compact(s.Notes)
}
