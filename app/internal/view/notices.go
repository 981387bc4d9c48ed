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
