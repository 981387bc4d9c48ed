package view

import (
	"encoding/json"
	"strconv"

	"github.com/kindscope/kindscope/app/internal/host"
	"github.com/kindscope/kindscope/app/internal/route"
)

func onClick(call host.Call) attribute  { return attr("data-click", string(call)) }
func onSubmit(call host.Call) attribute { return attr("data-submit", string(call)) }

// bound gives a control its value, and names the action that gets each new one.
func bound(value any, call host.Call) []attribute {
	encoded, _ := json.Marshal(value)
	return []attribute{attr("data-value", string(encoded)), attr("data-input", string(call))}
}

// param binds a text box to a parameter of the address.
func (p *page) param(name, fallback string) []attribute {
	return bound(p.route.GetOr(name, fallback), host.TypeParam.With(name, fallback != ""))
}

// value is what was typed under a key that isn't part of the address.
func (p *page) value(key, fallback string) string {
	if value, typed := p.Values[key]; typed {
		return value
	}
	return fallback
}

func (p *page) scratch(key, fallback string) []attribute {
	return bound(p.value(key, fallback), host.SetValue.With(key))
}

// verbatim keeps browsers from correcting names and code.
var verbatim = []attribute{
	attr("spellcheck", "false"), attr("autocomplete", "off"), attr("autocapitalize", "off"), attr("autocorrect", "off"),
}

// startHere puts the keyboard in a control when its view opens.
var startHere = attr("data-start", "true")

func textBox(placeholder string, parts ...any) node {
	return el("input", append(parts, attr("type", "text"), attr("placeholder", placeholder), verbatim)...)
}

func textArea(name string, rows int, parts ...any) node {
	return el("textarea", append(parts, label(name), attr("rows", strconv.Itoa(rows)), attr("wrap", "off"), verbatim)...)
}

func labelled(name string, control node) node { return el("label.field", el("span", name), control) }

func checkbox(name string, checked bool, call host.Call) node {
	return el("label.check", el("input", attr("type", "checkbox"), bound(checked, call)), name)
}

type option struct{ value, text string }

func plainOptions(values ...string) []option {
	options := make([]option, len(values))
	for i, value := range values {
		options[i] = option{value, value}
	}
	return options
}

// blank becomes an empty attribute, since go-app trims it. Without a value attribute, an option's value is its text.
const blank = " "

func menu(options []option, parts ...any) node {
	return el("select", append(parts, each(options, func(o option) node {
		return el("option", attr("value", pick(o.value == "", blank, o.value)), o.text)
	}))...)
}

func (p *page) paramMenu(name, chosen string, options []option, parts ...any) node {
	return menu(options, append(parts, bound(chosen, host.ChooseParam.With(name)))...)
}

func button(classes string, call host.Call, parts ...any) node {
	return el("button", append(parts, class(classes), attr("type", "button"), onClick(call))...)
}

func copyButton(what, text string) node {
	return button("quiet", host.Copy.With(text), label("Copy "+what), "Copy")
}

func filePicker(text, destination string, folder bool) node {
	return el("label.button", text, el("input.unseen", attr("type", "file"), attr("multiple", "true"),
		attrIf(folder, "webkitdirectory", "true"), attr("data-pick", string(host.TakeFiles.With(destination)))))
}

// tabs are links that set a parameter. The first option is the default, and has the empty value.
func (p *page) tabs(name, param string, options []option) node {
	return el("nav.tabs", label(name), each(options, func(o option) node {
		return el("a", href(p.route.With(param, o.value)), attrIf(p.route.Get(param) == o.value, "aria-current", "true"), o.text)
	}))
}

func chip(to route.Route, text string) node { return el("a.chip", href(to), text) }

// pageSize is how many rows of a long list are drawn at first.
const pageSize = 150

// limit is how many rows the user has asked to see of a list.
func (p *page) limit(list string) int { return p.limitFrom(pageSize, list) }

func (p *page) limitFrom(least int, list string) int {
	shown, _ := strconv.Atoi(p.Values["limit "+list])
	return max(shown, least)
}

func (p *page) showMore(list string, total int) node {
	return p.showMoreThan(p.limit(list), list, total)
}

func (p *page) showMoreThan(limit int, list string, total int) node {
	return when(total > limit, el("p.more", button("", host.SetValue.With("limit "+list, strconv.Itoa(limit*2)), "Show more"),
		el("span.muted", number(limit)+" of "+number(total))))
}

func firstOf[T any](items []T, limit int) []T { return items[:min(limit, len(items))] }
