package view

import (
	"slices"
	"strings"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/query"
	"github.com/kindscope/kindscope/app/internal/route"
	"github.com/kindscope/kindscope/internal/model/protocol"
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
		With("dryRun", pick(call.DryRun, "true", "")).With("path", call.Path).With("query", call.Query)
}

// subresourceOptions lists a resource's subresources for a menu, and the verbs of the chosen one.
func subresourceOptions(r protocol.Resource, chosen string) (options []option, verbs []string) {
	options, verbs = []option{{"", "none"}}, r.Verbs
	for _, s := range r.Subresources {
		if options = append(options, option{s.Name, s.Name}); s.Name == chosen {
			verbs = s.Verbs
		}
	}
	if chosen != "" && !slices.Contains(options, option{chosen, chosen}) {
		options = append(options, option{chosen, chosen + " (not served)"})
	}
	return options, verbs
}

func (p *page) requestBuilder(r protocol.Resource) node {
	call := protocol.Call{GVK: r.GVK, Subresource: p.route.Get("sub")}
	subresources, allowed := subresourceOptions(r, call.Subresource)
	offered := plainOptions(protocol.VerbsAmong(allowed)...)
	// A call that the server refuses is shown as it is, and the engine says so.
	if call.Verb = p.route.Get("verb"); call.Verb == "" && len(offered) > 0 {
		call.Verb = offered[0].value
	} else if !slices.Contains(offered, option{call.Verb, call.Verb}) {
		offered = append(offered, option{call.Verb, call.Verb + " (refused)"})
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
		labelled("Verb", p.paramMenu("verb", call.Verb, offered)),
		control(r.Namespaced, "Namespace", "ns", exampleNamespace, "all namespaces", &call.Namespace),
		control(!collection && (call.Verb != "create" || call.Subresource != ""), "Name", "name", exampleName, "", &call.Name),
		control(call.Verb == "watch", "Name", "name", "", "every object", &call.Name),
		when(len(subresources) > 1, labelled("Subresource", p.paramMenu("sub", call.Subresource, subresources))),
		control(call.Subresource == "proxy" || call.Subresource != "" && p.route.Get("path") != "", "Path", "path", "", "/healthz", &call.Path),
		control(collection, "Label selector", "labels", "", "app=web", &call.LabelSelector),
		control(collection, "Field selector", "fields", "", "metadata.name=web", &call.FieldSelector),
		control(collection && call.Verb != "watch", "Limit", "limit", "", "500", &call.Limit),
		control(true, "Other parameters", "query", "", "timeout=10s", &call.Query),
		when(writes, checkbox("Dry run", call.DryRun, host.ChooseParam.With("dryRun"))))

	answer := query.AskEditor(p.answers, r.Link(), protocol.Build{Call: call})
	request := answer.Value
	url := request.Path + pick(request.Query == "", "", "?"+request.Query)
	return el("div", form,
		answered(answer.Status, func() node {
			return el("div",
				el("figure.code", el("figcaption", "HTTP", copyButton("the URL", url)),
					el("pre.request", el("strong", request.Method), " ", colouredURL(request.Path, r.GVK, r.Resource), strings.TrimPrefix(url, request.Path))),
				when(len(request.Notes) > 0, callout("note", el("div", each(request.Notes, func(note string) node { return el("p", prose(note)) })))),
				codeBlock("kubectl", request.Kubectl), codeBlock("object.json", request.Body),
				codeBlock("RBAC rule", request.RBAC), p.mayMake(request.Needs), codeBlock("Go, with the dynamic client", request.Go))
		}),
		el("h2", "From a URL"),
		el("p.muted.small", prose("Paste a URL, a `curl` command, or lines from `kubectl -v=6` or an audit log, and see which calls they are.")),
		textArea("URL of a request", 3, attr("placeholder", "GET /apis/apps/v1/namespaces/shop/deployments/web/scale"), p.scratch("url", "")),
		p.readCalls(strings.TrimSpace(p.Values["url"])))
}

func (p *page) readCalls(text string) node {
	if text == "" {
		return nil
	}
	answer := query.AskEditor(p.answers, "", protocol.ReadCalls{Text: text})
	return answered(answer.Status, func() node { return el("ul.bare.calls", each(answer.Value, readCall)) })
}

func readCall(read protocol.ReadCall) node {
	call, line := read.Call, el("p.request.name", el("strong", read.Method), " ", read.URL)
	if read.Failure != "" {
		return el("li.panel", line, callout("warning", el("p", prose(read.Failure))))
	}
	part := func(name, value string) node { return when(value != "", term(name, el("span.name", value))) }
	return el("li.panel", line,
		el("dl.parts", part("verb", call.Verb), term("kind", gvkLink(call.GVK)), part("namespace", call.Namespace), part("name", call.Name),
			part("subresource", call.Subresource), part("path", call.Path), part("labels", call.LabelSelector), part("fields", call.FieldSelector)),
		when(read.Note != "", callout("note", el("p", prose(read.Note)))),
		el("p", el("a.button.primary", href(callRoute(call)), "Open this call in the builder")))
}
