package gitops

import (
	"maps"
	"path"
	"slices"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/workspace/kustomization"
	"github.com/kindscope/kindscope/scheme/internal/workspace/sourcefile"
)

// Kustomization is one that a controller edits. Its fields are a tree for sourcefile.Compose.
type Kustomization struct {
	Fields map[string]any
	// file is nil when the folder has no kustomization of its own.
	file *sourcefile.File
}

// Edit starts from a file, which may be nil.
func Edit(file *sourcefile.File) *Kustomization {
	if file == nil {
		return &Kustomization{Fields: map[string]any{}}
	}
	return &Kustomization{file.Root().Fields(), file}
}

// Set replaces a field, unless the value is missing or empty.
func (k *Kustomization) Set(field string, value sourcefile.Node) {
	if value.Value != nil && value.Value != "" {
		k.Fields[field] = value
	}
}

// Items are those that a list has so far.
func (k *Kustomization) Items(field string) (items []sourcefile.Node) {
	if list, isEdited := k.Fields[field].([]any); isEdited {
		for _, item := range list {
			items = append(items, item.(sourcefile.Node))
		}
		return items
	}
	written, _ := k.Fields[field].(sourcefile.Node)
	return written.Items()
}

// Append adds to a list.
func (k *Kustomization) Append(field string, more ...sourcefile.Node) {
	if len(more) > 0 {
		k.setItems(field, append(k.Items(field), more...))
	}
}

func (k *Kustomization) setItems(field string, items []sourcefile.Node) {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	k.Fields[field] = list
}

// Update changes the item of a list that has a name, or a new one. Change is given the item's fields.
func (k *Kustomization) Update(field string, name sourcefile.Node, change func(fields map[string]any)) {
	items := k.Items(field)
	at := slices.IndexFunc(items, func(item sourcefile.Node) bool { return item.Text("name") == name.Text() })
	if at < 0 {
		at, items = len(items), append(items, sourcefile.Node{})
	}
	fields := items[at].Fields()
	fields["name"] = name
	change(fields)
	items[at] = sourcefile.Compose(fields, name)
	k.setItems(field, items)
}

// AddComponents appends those of a list. With ignoresMissing, it leaves out the ones that aren't there.
func (k *Kustomization) AddComponents(s Surroundings, folder string, list sourcefile.Node, ignoresMissing bool) {
	for _, component := range list.Items() {
		if !ignoresMissing || s.File(path.Join(folder, component.Text())).Err == nil {
			k.Append("components", component)
		}
	}
}

// Give makes this the kustomization that a unit builds.
func (k *Kustomization) Give(u *Unit) {
	u.Settings = sourcefile.Compose(k.Fields, u.Source)
	u.Kustomization = &build.Kustomization{File: kustomization.FileNames[0], JSON: manifest.Encode(u.Settings.Value)}
	if k.file != nil {
		u.Kustomization.File = path.Base(k.file.Path)
	}
}

// Pick is a node with only some of another's fields.
func Pick(node sourcefile.Node, keys ...string) sourcefile.Node {
	fields := node.Fields()
	maps.DeleteFunc(fields, func(key string, _ any) bool { return !slices.Contains(keys, key) })
	return sourcefile.Compose(fields, node)
}
