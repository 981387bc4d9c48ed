package verdict

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/text/document"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// Value checks an object that no user wrote, so the positions of its problems are meaningless.
func (c *Checker) Value(value map[string]any) protocol.Object {
	parsed := document.Document{Text: manifest.Encode(value), Line: 1, Column: 1, Format: document.JSON}.Parse(c.MaxDocumentBytes)
	objects, problems := manifest.Read(parsed)
	if problems = append(problems, parsed.Problems...); len(objects) != 1 || diag.HasError(problems) {
		return protocol.Object{Verdict: protocol.Rejected, Problems: problems}
	}
	return c.Object(objects[0], nil)
}
