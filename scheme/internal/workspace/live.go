package workspace

import (
	"context"

	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/verdict"
	"github.com/kindscope/kindscope/scheme/internal/verdict/placeholder"
	"github.com/kindscope/kindscope/scheme/internal/workspace/repository"
)

// ReadLive reads the live objects. Older manifests get the same variables as the input, but a server's output gets
// none. In the set, unit 0 has the loose files, and the other units are numbered in the order of contents.Units.
func ReadLive(ctx context.Context, given protocol.Live, contents *repository.Contents, settings verdict.Settings) (*live.Set, error) {
	set := live.NewSet(given)
	add := func(unit int, file string, doc document.Document) {
		doc.InRepository = true
		parsed := doc.Parse(settings.MaxDocumentBytes)
		if doc = placeholder.Substitute(doc, settings.Placeholders); doc.IsSubstituted() && !live.IsFromServer(parsed) {
			parsed = doc.Parse(settings.MaxDocumentBytes)
		}
		set.Add(unit, file, parsed, settings.MaxDocumentBytes)
	}
	for _, file := range contents.Loose {
		raw, err := file.Read()
		if err != nil {
			return nil, named(file, err)
		}
		text, _ := document.Decode(raw)
		for doc := range document.NewFile(text, settings.MaxDocumentBytes).Documents() {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			add(0, file.Name, doc)
		}
	}
	for i := 0; !server.IsLight && i < len(contents.Units); i++ {
		for _, doc := range contents.Units[i].Documents(nil, settings.Placeholders.Any()) {
			add(i+1, doc.Build.Root, doc)
		}
	}
	return set, nil
}
