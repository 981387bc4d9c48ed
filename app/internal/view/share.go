package view

import (
	"cmp"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
)

// longLink is about where chat and mail programs begin to cut links.
const longLink = 4000

// sharedRelease names even the default, which may be another by the time that the link is opened.
func (p *page) sharedRelease() string {
	if p.overview.Value.FromDump {
		return p.Release
	}
	return cmp.Or(p.Release, p.overview.Value.Release)
}

func (p *page) shareDialog() node {
	share := p.Share
	carried := "this view and the release"
	if share.Files > 0 {
		carried = "this view, the release and " + pick(share.Files == 1, "the manifest", "the editor's "+count(share.Files, "file"))
	}
	return el("dialog", attr("id", "share"), label("Share"), el("div.sheet",
		el("div.row", el("h2.grow", "Share"), button("quiet", host.CloseDialog.With(), "Close")),
		el("p", "The link holds "+carried+". Nothing is uploaded: it is all in the link, and anyone who has the link can read it."),
		when(share.HasSecrets, callout("warning",
			el("p", "The manifest holds a Secret. "+pick(share.WithSecrets, "Its values are in the link.", "Its values are left out.")),
			checkbox("Include the Secret's values", share.WithSecrets, host.MakeLink.With(p.sharedRelease())))),
		when(len(share.Needs) > 0, callout("warning", el("p", prose("A link can't carry a loaded source, so without `"+
			strings.Join(share.Needs, "`, `")+"` the reader may get other answers. `kindscope site DIR --from DUMP` makes a site that has it built in.")))),
		when(len(share.Link) > longLink, callout("warning", el("p", "At "+number(len(share.Link))+
			" characters this link is too long for many chat and mail programs, which will cut it. Send the file instead."))),
		el("div.row",
			textBox("", class("grow"), label("Link"), attr("readonly", "true"), bound(share.Link, "")),
			button("primary", host.Copy.With(share.Link), "Copy the link"))))
}
