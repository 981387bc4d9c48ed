// Package route reads and writes the page's addresses, such as #/resolve?q=deploy.
package route

import (
	"maps"
	"net/url"
	"strings"
)

// Home is the view of an empty address.
const Home = "inspect"

// Route is a view, what it shows, and its parameters.
type Route struct {
	View string
	// Subject is the rest of the path, such as apps/v1/Deployment.
	Subject string
	params  url.Values
}

// To is the route to a view.
func To(view, subject string) Route { return Route{View: view, Subject: subject} }

// Parse reads a fragment. What is malformed is taken literally or left out.
func Parse(hash string) Route {
	path, query, _ := strings.Cut(strings.TrimPrefix(hash, "#"), "?")
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	var route Route
	route.View, route.Subject, _ = strings.Cut(strings.Trim(path, "/"), "/")
	if route.View == "" {
		route.View = Home
	}
	route.params, _ = url.ParseQuery(strings.ReplaceAll(query, ";", "%3B"))
	return route
}

// Get is the value of a parameter, or empty.
func (r Route) Get(name string) string { return r.params.Get(name) }

// GetOr is the value of a parameter, even an empty one, or else the fallback.
func (r Route) GetOr(name, fallback string) string {
	if r.params.Has(name) {
		return r.params.Get(name)
	}
	return fallback
}

// Page is the parameter that numbers the pages of a listing.
const Page = "page"

// With sets a parameter, or removes it when the value is empty. Another listing starts at its first page.
func (r Route) With(name, value string) Route {
	r.params = maps.Clone(r.params)
	r.params.Del(Page)
	if r.params.Del(name); value != "" {
		return r.WithExactly(name, value)
	}
	return r
}

// WithExactly sets a parameter, even to nothing.
func (r Route) WithExactly(name, value string) Route {
	params := url.Values{}
	maps.Copy(params, r.params)
	params.Set(name, value)
	r.params = params
	return r
}

var readable = strings.NewReplacer("%2F", "/", "%2C", ",", "%40", "@")

func (r Route) String() string {
	path := url.URL{Path: strings.TrimSuffix("/"+r.View+"/"+r.Subject, "/")}
	if len(r.params) == 0 {
		return "#" + path.EscapedPath()
	}
	return "#" + path.EscapedPath() + "?" + readable.Replace(r.params.Encode())
}
