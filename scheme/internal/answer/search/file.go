package search

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"strings"
)

// An encoded index is a line of JSON, the texts with a zero byte after each, and the fields as varints.
// It is part of a site's versioned folder, so only the program that wrote it reads it.
type header struct {
	Projects          []project
	Kinds             []kind
	TextBytes, Fields int
}

var errDamaged = errors.New("the file is damaged")

// Encode writes an index as a site stores it.
func (index *Index) Encode() []byte {
	var texts []byte
	for _, text := range index.texts {
		texts = append(append(texts, strings.ReplaceAll(text, "\x00", " ")...), 0)
	}
	// It is plain data, which always encodes.
	data, _ := json.Marshal(header{index.projects, index.kinds, len(texts), len(index.fields)})
	data = append(append(data, '\n'), texts...)
	previous := field{}
	for i, f := range index.fields {
		// As distances, the numbers of a repeated type repeat too, and compress.
		distance := int32(0)
		if f.parent != noParent {
			distance = int32(i) - f.parent
		}
		for _, number := range []int32{distance, f.kind - previous.kind, f.name, f.typeName, f.definition, f.description} {
			data = binary.AppendUvarint(data, uint64(number))
		}
		previous = f
	}
	return data
}

// Decode is the inverse of Encode.
func Decode(data []byte) (*Index, error) {
	var head header
	line, data, _ := bytes.Cut(data, []byte("\n"))
	if json.Unmarshal(line, &head) != nil || head.TextBytes < 0 || head.Fields < 0 || head.TextBytes+head.Fields > len(data) {
		return nil, errDamaged
	}
	index := &Index{projects: head.Projects, kinds: head.Kinds, texts: strings.Split(string(data[:head.TextBytes]), "\x00"), fields: make([]field, head.Fields)}
	data, isWhole := data[head.TextBytes:], true
	below := func(limit int) int32 {
		number, size := binary.Uvarint(data)
		if isWhole = isWhole && size > 0 && number < uint64(limit); isWhole {
			data = data[size:]
		}
		return int32(number)
	}
	kind, texts := int32(0), len(index.texts)
	for i := 0; i < head.Fields && isWhole; i++ {
		parent := int32(noParent)
		if distance := below(i + 1); distance > 0 {
			parent = int32(i) - distance
		}
		kind += below(len(index.kinds) - int(kind))
		index.fields[i] = field{parent, kind, below(texts), below(texts), below(texts), below(texts)}
	}
	for i, k := range index.kinds {
		isWhole = isWhole && k.First >= 0 && int(k.First) <= i && k.Description >= 0 && int(k.Description) < texts && len(k.Names) >= 2
	}
	if !isWhole {
		return nil, errDamaged
	}
	return index.finish(), nil
}
