package exchange

import (
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/text/listitem"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// MergedValue returns the object that the server's fields refer to. That is the user's object, unless a merge or admission has changed it.
func (x *Exchange) MergedValue() map[string]any {
	if x.Merged == nil {
		return x.Value
	}
	if x.merged == nil {
		x.merged = manifest.Decode(x.Merged)
	}
	return x.merged
}

// LocateMerged is Repair.Locate in MergedValue.
func (x *Exchange) LocateMerged(field string, offending any) fieldpath.Path {
	return Repair{Value: x.MergedValue()}.Locate(field, offending)
}

// Locate is Repair.Locate, allowing for the items that a merge has added to a list or moved in it.
func (x *Exchange) Locate(field string, offending any) fieldpath.Path {
	return x.FromMerged(x.LocateMerged(field, offending))
}

// FromMerged converts a path in MergedValue to a path in the user's object, as far as the list items match, and then to the field's Source.
func (x *Exchange) FromMerged(path fieldpath.Path) fieldpath.Path {
	if x.Merged != nil {
		path, _ = listitem.Correspond(path, x.MergedValue(), x.Value)
	}
	return Source(x.Value, path)
}
