package repository

import (
	"context"
	"fmt"
	"slices"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
	"github.com/kindscope/kindscope/scheme/internal/text/spelling"
)

// typeMetaLine matches either half of TypeMeta, at the top level of a template.
var typeMetaLine = spelling.Pattern(`(?m)^(apiVersion|kind): *["']?([\w./-]+)`)

// Kinds lists the kinds of the objects in every file, also in the templates and patches that nothing was built from.
func (r *Repository) Kinds(ctx context.Context, maxDocumentBytes int) (kinds []protocol.GVK, _ error) {
	for _, file := range r.files {
		raw, err := file.Read()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
		text, _ := document.Decode(raw)
		for doc := range document.NewFile(text, maxDocumentBytes).Documents() {
			for _, kind := range kindsIn(doc, maxDocumentBytes) {
				if !slices.Contains(kinds, kind) {
					kinds = append(kinds, kind)
				}
			}
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	return kinds, nil
}

func kindsIn(doc document.Document, maxBytes int) (kinds []protocol.GVK) {
	objects, _ := manifest.Read(doc.Parse(maxBytes))
	for _, object := range objects {
		kinds = append(kinds, object.GVK)
	}
	if len(kinds) > 0 {
		return kinds
	}
	// A template may choose among several of each.
	written := map[string][]string{}
	for _, match := range typeMetaLine().FindAllStringSubmatch(string(doc.Text), -1) {
		written[match[1]] = append(written[match[1]], match[2])
	}
	for _, apiVersion := range written["apiVersion"] {
		for _, kind := range written["kind"] {
			kinds = append(kinds, protocol.ParseGVK(apiVersion, kind))
		}
	}
	return kinds
}
