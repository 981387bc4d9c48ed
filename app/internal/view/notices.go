package view

import "github.com/kindscope/kindscope/app/internal/host"

func (p *page) notices() node {
	return el("section.notices", label("Notices"), attr("aria-live", "polite"),
		p.loading(),
		each(p.Notices, func(n host.Notice) node {
			return el("div.notice", classIf(n.Failure, "error"), attrIf(n.Failure, "role", "alert"),
				el("p", prose(n.Text)),
				when(n.Undoable, button("", host.Undo.With(n.ID), "Undo")),
				button("quiet", host.Dismiss.With(n.ID), label("Dismiss"), "×"))
		}))
}

// undoHistory is in the status line, and keeps each undo after its notice has gone.
func (p *page) undoHistory() node {
	history := p.UndoHistory
	return el("div.history",
		when(len(history) > 0, button("link", host.OpenDialog.With("undo"), "Undo history ("+number(len(history))+")")),
		el("dialog", attr("id", "undo"), label("Undo history"), el("div.sheet",
			el("div.row", el("h2.grow", "Undo history"), button("quiet", host.CloseDialog.With(), "Close")),
			el("p.muted", "You can undo each of these until you reload the page. The most recent is first."),
			el("ul.undos", each(history, func(n host.Notice) node {
				return el("li.row", el("span.grow", prose(n.Text)), button("", host.Undo.With(n.ID), "Undo"))
			})))))
}
