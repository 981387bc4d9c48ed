package route

import "testing"

func TestParse(t *testing.T) {
	for _, c := range []struct{ hash, view, subject, q string }{
		{"", "inspect", "", ""},
		{"#/", "inspect", "", ""},
		{"#/browse/apps/v1/Deployment/", "browse", "apps/v1/Deployment", ""},
		{"#/resolve?q=pod/web,svc", "resolve", "", "pod/web,svc"},
		{"#/resolve?q=a;b+c", "resolve", "", "a;b c"},
		{"#/resolve?bad=%zz&q=x", "resolve", "", "x"},
		{"#100%", "100%", "", ""},
	} {
		got := Parse(c.hash)
		if got.View != c.view || got.Subject != c.subject || got.Get("q") != c.q {
			t.Errorf("Parse(%q) = %+v", c.hash, got)
		}
	}
}

func TestAnyTextSurvivesTheAddress(t *testing.T) {
	const text = "a b/c?d&e=#%2F+é"
	got := Parse(To("browse", text).With("q", text).String())
	if got.Subject != text || got.Get("q") != text {
		t.Errorf("got %+v", got)
	}
}

func TestWithLeavesTheOriginalAlone(t *testing.T) {
	original := Parse("#/browse?q=pod&ns=")
	if got := original.With("q", "").With("verb", "list").String(); got != "#/browse?ns=&verb=list" {
		t.Errorf("changed route = %s", got)
	}
	if original.Get("q") != "pod" || original.GetOr("ns", "default") != "" || original.GetOr("verb", "get") != "get" {
		t.Errorf("original = %s", original)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("#/browse/apps/v1/Deployment?field=spec&q=%zz")
	f.Fuzz(func(t *testing.T, hash string) {
		route := Parse(hash)
		if again := Parse(route.String()); again.Get("q") != route.Get("q") {
			t.Errorf("%q became %q", hash, again)
		}
	})
}
