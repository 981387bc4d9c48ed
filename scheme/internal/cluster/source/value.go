package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindscope/kindscope/internal/model/dumpfile"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
)

const emptyList = "It has an empty List: the cluster has no CRDs, or `kubectl get crd` was forbidden."

// value has the fields of every form at once, so that a large dump is decoded in one pass.
type value struct {
	Kind          string
	FormatVersion int
	GitVersion    string
	ServerVersion json.RawMessage
	Message       string
	// These are fields of a Secret. They reveal a Secret that has been merged into the value by a missing separator.
	Data, StringData json.RawMessage
	Items            []json.RawMessage
	Swagger          string
	OpenAPI          json.RawMessage
	Paths            map[string]pathItem
	Definitions      map[string]json.RawMessage
	Components       struct{ Schemas map[string]json.RawMessage }
}

// readValue reads the JSON object that text starts with. Its length is 0 when it isn't JSON.
func (s *Source) readValue(text []byte) (length int, recognised bool, err error) {
	var v value
	decoder := json.NewDecoder(bytes.NewReader(text))
	// Unrelated files use the same keys for other things, so a wrong type isn't an error yet.
	var mistyped *json.UnmarshalTypeError
	if err := decoder.Decode(&v); err != nil && !errors.As(err, &mistyped) {
		return 0, false, err
	}
	raw := text[:decoder.InputOffset()]
	if document.JSONTooDeep(raw, document.MaxDepth) >= 0 {
		return len(raw), false, document.ErrTooDeep
	}
	recognised, err = s.recognise(v, raw)
	return len(raw), recognised, err
}

func decodeThen[T any](raw []byte, use func(T) error) error {
	var typed T
	if err := json.Unmarshal(raw, &typed); err != nil {
		return fmt.Errorf("a field has the wrong type: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return use(typed)
}

func (s *Source) recognise(v value, raw []byte) (bool, error) {
	var err error
	s.mixed = s.mixed || v.Data != nil || v.StringData != nil
	switch {
	case v.Kind == dumpfile.Kind && v.FormatVersion > dumpfile.Version:
		err = fmt.Errorf("this dump has format %d, but this version of Kindscope only reads formats up to %d; upgrade Kindscope", v.FormatVersion, dumpfile.Version)
	case v.Kind == dumpfile.Kind:
		err = decodeThen(raw, s.readDump)
	case v.Kind == "APIGroupList":
		err = decodeThen(raw, s.Discovery.readGroupList)
	case v.Kind == "APIResourceList":
		err = decodeThen(raw, s.Discovery.readResourceList)
	case v.Kind == "APIGroupDiscoveryList":
		err = decodeThen(raw, s.Discovery.readAggregated)
	case v.Kind == "APIVersions", v.Kind == "APIGroup":
		// These repeat what the lists say.
		return true, nil
	case v.Kind == "Status":
		s.Notes = append(s.Notes, fmt.Sprintf("The server sent a Status instead of the requested data: %.200s", v.Message))
	case v.Kind == openapi.CRDKind:
		err = s.readCRD(raw)
	case strings.HasSuffix(v.Kind, "List"):
		return true, s.readItems(v)
	case v.Swagger != "":
		s.definitions[v2] = addMissing(s.definitions[v2], v.Definitions)
		s.Published = addMissing(s.Published, published(v.Paths))
	case v.OpenAPI != nil:
		s.definitions[v3] = addMissing(s.definitions[v3], v.Components.Schemas)
		s.Published = addMissing(s.Published, published(v.Paths))
	case v.GitVersion != "":
		s.Server = v.GitVersion
	case bytes.HasPrefix(v.ServerVersion, []byte("{")):
		// The output of `kubectl version -o json`.
		_, _, err = s.readValue(v.ServerVersion)
		return true, err
	case v.Kind != "":
		s.others++
		return true, nil
	default:
		return false, nil
	}
	s.keep(v.Kind, raw)
	return true, err
}

func (s *Source) readItems(list value) error {
	if len(list.Items) == 0 {
		s.Notes = append(s.Notes, emptyList)
		s.keep(list.Kind, []byte(`{"kind": "List"}`))
	}
	for i, item := range list.Items {
		var err error
		known := list.Kind == openapi.CRDKind+"List"
		if known {
			err = s.readCRD(item)
			s.keep(openapi.CRDKind, item)
		} else if bytes.HasPrefix(item, []byte("{")) {
			_, known, err = s.readValue(item)
		}
		s.mixed = s.mixed || !known
		if err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return nil
}

func (s *Source) readCRD(raw []byte) error {
	// Compacting copies, so that a CRD doesn't keep the whole dump in memory.
	var compact bytes.Buffer
	if err := json.Compact(&compact, raw); err != nil {
		return err
	}
	crd, err := openapi.ParseCRD(slices.Clone(compact.Bytes()))
	if err == nil {
		s.CRDs = append(s.CRDs, crd)
	}
	return err
}

func (s *Source) readDump(dump dumpfile.Dump) error {
	s.Server, s.Warnings = dump.ServerVersion, dump.Warnings
	for _, missing := range dump.Missing {
		s.Notes = append(s.Notes, "Not in the dump: "+missing)
	}
	form := v3
	if dump.OpenAPI == 2 {
		form = v2
	}
	s.definitions[form] = addMissing(s.definitions[form], dump.Definitions)
	err := s.Discovery.setGroups(dump.Groups, KubectlOrder)
	for _, list := range dump.Resources {
		s.Discovery.setList(list.GroupVersion, list.APIResources, aggregatedList)
	}
	for _, crd := range dump.CRDs {
		err = errors.Join(err, s.readCRD(crd))
	}
	return err
}

// FromDump wraps a built-in release's recording.
func FromDump(dump dumpfile.Dump) (*Source, error) {
	s := &Source{}
	return s, s.readDump(dump)
}

type operation struct {
	Action string                  `json:"x-kubernetes-action"`
	Kind   metav1.GroupVersionKind `json:"x-kubernetes-group-version-kind"`
}

type pathItem struct{ Get, Post, Put, Patch, Delete operation }
