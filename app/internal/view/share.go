package view

import (
	"cmp"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
)

// longLink is about where chat and mail programs begin to cut links.
const longLink = 4000

// sharedRelease names the release even if it is the default, which may have changed by the time that the link is opened.
func (p *page) sharedRelease() string {
	if p.overview.Value.FromDump {
		return p.Release
	}
	return cmp.Or(p.Release, p.overview.Value.Release)
}

// someOf names the first few of some things.
func someOf(phrases []string) string {
	const shown = 3
	return strings.Join(firstOf(phrases, shown), ", ") + pick(len(phrases) > shown, " and "+number(len(phrases)-shown)+" more", "")
}

func (p *page) shareDialog() node {
	share := p.Share
	return el("dialog", attr("id", "share"), label("Share"), el("div.sheet",
		el("div.row", el("h2.grow", "Share"), button("quiet", host.CloseDialog.With(), "Close")),
		el("p", "Nothing is uploaded. Anyone with the link can read exactly this:"),
		el("ul.carried", label("What the link holds"), scrollable, each(share.Carries, func(part host.Carried) node {
			return el("li", part.What+pick(part.Detail == "", "", ": "), when(part.Detail != "", el("code", part.Detail)))
		})),
		when(len(share.Held) > 0, callout("warning",
			el("p", prose(pick(share.WithSecrets, "In the link, with any Secret's values: ", "Left out to protect Secrets: ")+someOf(share.Held)+".")),
			checkbox("Include the Secret's values", share.WithSecrets, host.MakeLink.With(p.sharedRelease())))),
		when(p.route.View == "repository" && p.Folder.Name != "", callout("warning", el("p", prose("A link can't carry a folder. The reader must open `"+
			p.Folder.Name+"` too"+pick(len(p.Folder.Edited) > 0, ", and apply your edits as a patch.", "."))))),
		when(len(share.Needs) > 0, callout("warning", el("p", prose("A link can't carry a loaded source, so without `"+
			strings.Join(share.Needs, "`, `")+"` the reader may get other answers. Send the file along, for the reader to load in Sources.")))),
		when(len(share.Link) > longLink, callout("warning", el("p", "At "+number(len(share.Link))+
			" characters this link is too long for many chat and mail programs, which will cut it. Send the file instead."))),
		el("div.row",
			textBox("", class("grow"), label("Link"), attr("readonly", "true"), bound(share.Link, "")),
			button("primary", host.Copy.With(share.Link), attrIf(share.Link == "", "disabled", "disabled"), "Copy the link"))))
}
