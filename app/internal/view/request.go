package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/protocol"
)

const (
	exampleNamespace = "default"
	exampleName      = "example"
)

// callRoute is the request builder, filled in with a call.
func callRoute(call protocol.Call) route.Route {
	return kindRoute(call.GVK).With("tab", "request").With("verb", call.Verb).
		WithExactly("ns", call.Namespace).WithExactly("name", call.Name).With("sub", call.Subresource).
		With("labels", call.LabelSelector).With("fields", call.FieldSelector).With("limit", call.Limit).
		With("dryRun", pick(call.DryRun, "true", ""))
}

func (p *page) requestBuilder(r protocol.Resource) node {
	call := protocol.Call{GVK: r.GVK, Subresource: p.route.Get("sub")}
	subresources, allowed := []option{{"", "none"}}, r.Verbs
	for _, s := range r.Subresources {
		subresources = append(subresources, option{s.Name, s.Name})
		if s.Name == call.Subresource {
			allowed = s.Verbs
		}
	}
	offered := slices.DeleteFunc(slices.Clone(verbs), func(verb string) bool { return len(allowed) > 0 && !slices.Contains(allowed, verb) })
	if call.Verb = p.route.Get("verb"); !slices.Contains(offered, call.Verb) && len(offered) > 0 {
		call.Verb = offered[0]
	}

	// The form has only the controls that mean something to the verb.
	control := func(shown bool, name, param, fallback, placeholder string, value *string) node {
		if !shown {
			return nil
		}
		*value = p.route.GetOr(param, fallback)
		return labelled(name, textBox(placeholder, p.param(param, fallback)))
	}
	collection := slices.Contains([]string{"list", "watch", "deletecollection"}, call.Verb)
	writes := !slices.Contains([]string{"get", "list", "watch"}, call.Verb)
	call.DryRun = writes && p.route.Get("dryRun") != ""
	form := el("div.form",
		labelled("Verb", p.paramMenu("verb", call.Verb, plainOptions(offered...))),
		control(r.Namespaced, "Namespace", "ns", exampleNamespace, "all namespaces", &call.Namespace),
		control(!collection && (call.Verb != "create" || call.Subresource != ""), "Name", "name", exampleName, "", &call.Name),
		when(len(r.Subresources) > 0, labelled("Subresource", p.paramMenu("sub", call.Subresource, subresources))),
		control(collection, "Label selector", "labels", "", "app=web", &call.LabelSelector),
		control(collection, "Field selector", "fields", "", "metadata.name=web", &call.FieldSelector),
		control(collection && call.Verb != "watch", "Limit", "limit", "", "500", &call.Limit),
		when(writes, checkbox("Dry run", call.DryRun, host.ChooseParam.With("dryRun"))))

	answer := query.AskEditor(p.answers, r.Link(), protocol.Build{Call: call})
	request := answer.Value
	url := request.Path + pick(request.Query == "", "", "?"+request.Query)
	return el("div", form,
		answered(answer.Status, func() node {
			return el("div",
				el("figure.code", el("figcaption", "HTTP", copyButton("the URL", url)),
					el("pre.request", el("strong", request.Method), " ", colouredURL(request.Path, r.GVK, r.Resource), strings.TrimPrefix(url, request.Path))),
				notes("note", request.Notes),
				codeBlock("kubectl", request.Kubectl), codeBlock("RBAC rule", request.RBAC), codeBlock("Go, with the dynamic client", request.Go))
		}),
		el("h2", "From a URL"),
		textBox("GET /apis/apps/v1/namespaces/shop/deployments/web/scale", class("wide name"), label("URL of a request"), p.scratch("url", "")),
		p.parsedURL(strings.TrimSpace(p.Values["url"])))
}

func (p *page) parsedURL(url string) node {
	if url == "" {
		return el("p.muted.small", prose("Paste a line from `kubectl -v=6` or an audit log, and see which call it is."))
	}
	answer := query.Ask(p.answers, "", protocol.ParseURL{URL: url})
	call := answer.Value
	return answered(answer.Status, func() node {
		return el("div",
			el("dl.facts", term("verb", call.Verb), term("kind", gvkLink(call.GVK)), term("namespace", cmp.Or(call.Namespace, "none")),
				term("name", cmp.Or(call.Name, "none")), term("subresource", cmp.Or(call.Subresource, "none"))),
			el("a.button.primary", href(callRoute(call)), "Open this call in the builder"))
	})
}
