package app

import (
	goapp "github.com/maxence-charriere/go-app/v9/pkg/app"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/view"
)

// Run draws the page, and again whenever something changes. It never returns.
func Run() {
	goapp.RouteWithRegexpFunc(".*", func() goapp.Composer { return &root{} })
	goapp.RunWhenOnBrowser()
}

// root is the only component.
type root struct {
	goapp.Compo
	answers *query.Cache
	ctx     goapp.Context
	due     bool
}

func (r *root) OnInit() { r.answers = query.New(host.Ask, r.redraw) }

func (r *root) OnMount(ctx goapp.Context) {
	r.ctx = ctx
	host.OnChange(r.redraw)
	r.redraw()
}

// redraw schedules a drawing. Several calls before that drawing result in only one.
func (r *root) redraw() {
	if r.ctx == nil || r.due {
		return
	}
	r.due = true
	r.ctx.Dispatch(nil)
	r.ctx.Defer(func(goapp.Context) { host.Drawn(r.answers.Waiting()) })
}

func (r *root) Render() goapp.UI {
	r.due = false
	return render(view.Draw(host.Snapshot(), r.answers), "")
}
