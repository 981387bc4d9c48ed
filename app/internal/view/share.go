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

func (p *page) carried() string {
	parts := []string{"this view", "the release"}
	add := func(carried bool, part string) {
		if carried {
			parts = append(parts, part)
		}
	}
	add(p.Gates != "", "the feature gates")
	add(p.Share.Files > 0, pick(p.Share.Files == 1, "the manifest", "the editor's "+count(p.Share.Files, "file")))
	add(p.Share.CRDs > 0, pick(p.Share.CRDs == 1, "the editor's CRD that it needs", "the editor's "+count(p.Share.CRDs, "CRD")))
	add(p.Share.Live, "the live objects")
	add(p.Share.Typed, "what you typed or chose here")
	last := len(parts) - 1
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}

// someValues names the first few values of Secrets.
func someValues(leftOut []string) string {
	const shown = 3
	return strings.Join(firstOf(leftOut, shown), "; ") + pick(len(leftOut) > shown, "; and "+number(len(leftOut)-shown)+" more", "")
}

func (p *page) shareDialog() node {
	share := p.Share
	return el("dialog", attr("id", "share"), label("Share"), el("div.sheet",
		el("div.row", el("h2.grow", "Share"), button("quiet", host.CloseDialog.With(), "Close")),
		el("p", "The link holds "+p.carried()+". Nothing is uploaded: it is all in the link, and anyone who has the link can read it."),
		when(len(share.LeftOut) > 0, callout("warning",
			el("p", prose("The text holds a Secret. "+pick(share.WithSecrets, "Its values are in the link: ", "Its values are left out: ")+someValues(share.LeftOut)+".")),
			checkbox("Include the Secret's values", share.WithSecrets, host.MakeLink.With(p.sharedRelease())))),
		when(len(share.Needs) > 0, callout("warning", el("p", prose("A link can't carry a loaded source, so without `"+
			strings.Join(share.Needs, "`, `")+"` the reader may get other answers. Send the file along, for the reader to load in Sources.")))),
		when(len(share.Link) > longLink, callout("warning", el("p", "At "+number(len(share.Link))+
			" characters this link is too long for many chat and mail programs, which will cut it. Send the file instead."))),
		el("div.row",
			textBox("", class("grow"), label("Link"), attr("readonly", "true"), bound(share.Link, "")),
			button("primary", host.Copy.With(share.Link), attrIf(share.Link == "", "disabled", "disabled"), "Copy the link"))))
}
