package apicall

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

const frame = `package main

import (
%s
%s)

func main() {
	config, err := clientcmd.BuildConfigFromKubeconfigGetter("", clientcmd.NewDefaultClientConfigLoadingRules().Load)
	check(err)
	ctx := context.Background()
%s}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
`

const machinery = "k8s.io/apimachinery/pkg/"

// program is a Go program that is being built.
type program struct {
	imports []string
	body    strings.Builder
}

func (p *program) uses(packages ...string) { p.imports = append(p.imports, packages...) }

func (p *program) line(format string, arguments ...any) {
	fmt.Fprintf(&p.body, "\t"+format+"\n", arguments...)
}

// checked writes a statement that sets err, and the check of that.
func (p *program) checked(format string, arguments ...any) {
	p.line(format+"\n\tcheck(err)", arguments...)
}

func (p *program) String() string {
	var standard, others strings.Builder
	p.uses("context", "log", "k8s.io/client-go/dynamic", "k8s.io/client-go/tools/clientcmd")
	for _, path := range slices.Compact(slices.Sorted(slices.Values(p.imports))) {
		switch {
		case strings.HasSuffix(path, "meta/v1"):
			fmt.Fprintf(&others, "\tmetav1 %q\n", path)
		case strings.Contains(path, "."):
			fmt.Fprintf(&others, "\t%q\n", path)
		default:
			fmt.Fprintf(&standard, "\t%q\n", path)
		}
	}
	return fmt.Sprintf(frame, standard.String(), others.String(), p.body.String())
}

// literal writes a text as a Go string, raw where that can hold it.
func literal(text string) string {
	if strconv.CanBackquote(strings.ReplaceAll(text, "\n", "")) {
		return "`" + strings.ReplaceAll(text, "\n", "\n\t") + "`"
	}
	return strconv.Quote(text)
}

// snippet is a whole program that makes the call: with the dynamic client, or where that can't with the REST client under it.
func (k *call) snippet(request protocol.Request, query url.Values) string {
	var p program
	switch {
	case k.streams():
		k.note("No Go program is shown, since this call becomes a stream. That needs `k8s.io/client-go/tools/remotecommand` or `portforward`.")
		return ""
	case len(k.extra) > 0 || k.Path != "" || k.Subresource == "log" || k.Subresource == "proxy":
		k.withREST(&p, request, query)
	default:
		k.withDynamic(&p, request)
	}
	return p.String()
}

func (k *call) withDynamic(p *program, request protocol.Request) {
	p.uses("fmt", machinery+"apis/meta/v1", machinery+"runtime/schema")
	var scope, dryRun string
	if k.Namespace != "" {
		scope = fmt.Sprintf(".Namespace(%q)", k.Namespace)
	}
	if k.DryRun {
		dryRun = "DryRun: []string{metav1.DryRunAll}"
	}
	p.line("resource := schema.GroupVersionResource{Group: %q, Version: %q, Resource: %q}", k.resource.Group, k.resource.Version, k.resource.Resource)
	p.line("client := dynamic.NewForConfigOrDie(config).Resource(resource)%s\n", scope)
	subresource, result := lastArgument(k.Subresource), "result"
	switch k.Verb {
	case "get":
		p.checked("result, err := client.Get(ctx, %q, metav1.GetOptions{}%s)", k.Name, subresource)
	case "list":
		p.checked("result, err := client.List(ctx, %s)", k.listOptions())
	case "watch":
		p.checked("watcher, err := client.Watch(ctx, %s)", k.listOptions())
		p.line("for event := range watcher.ResultChan() {\n\t\tfmt.Println(event.Type, event.Object)\n\t}")
		return
	case "create":
		p.uses(machinery + "apis/meta/v1/unstructured")
		p.line("object := &unstructured.Unstructured{}\n\tcheck(object.UnmarshalJSON([]byte(%s)))", literal(request.Body))
		p.checked("result, err := client.Create(ctx, object, metav1.CreateOptions{%s}%s)", dryRun, subresource)
	case "update":
		p.checked("object, err := client.Get(ctx, %q, metav1.GetOptions{}%s)", k.Name, lastArgument(k.readFrom()))
		p.checked("// Change the object here.\n\tresult, err := client.Update(ctx, object, metav1.UpdateOptions{%s}%s)", dryRun, subresource)
	case "patch":
		p.uses(machinery + "types")
		p.line("patch := []byte(%s)", literal(k.patch()))
		p.checked("result, err := client.Patch(ctx, %q, types.MergePatchType, patch, metav1.PatchOptions{%s}%s)", k.Name, dryRun, subresource)
	case "delete":
		p.line("check(client.Delete(ctx, %q, metav1.DeleteOptions{%s}%s))", k.Name, dryRun, subresource)
		result = `"deleted"`
	default:
		p.line("check(client.DeleteCollection(ctx, metav1.DeleteOptions{%s}, %s))", dryRun, k.listOptions())
		result = `"deleted"`
	}
	p.line("fmt.Println(%s)", result)
}

func lastArgument(subresource string) string {
	if subresource == "" {
		return ""
	}
	return ", " + strconv.Quote(subresource)
}

func (k *call) listOptions() string {
	var set []string
	for _, option := range [][2]string{{"LabelSelector", strconv.Quote(k.LabelSelector)}, {"FieldSelector", strconv.Quote(k.FieldSelector)}, {"Limit", strconv.FormatInt(k.limit, 10)}} {
		if option[1] != `""` && option[1] != "0" {
			set = append(set, option[0]+": "+option[1])
		}
	}
	return "metav1.ListOptions{" + strings.Join(set, ", ") + "}"
}

func (k *call) withREST(p *program, request protocol.Request, query url.Values) {
	p.uses("io", "os", "k8s.io/client-go/rest")
	p.checked("client, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(config))")
	p.body.WriteString("\n")
	contentType := "application/json"
	switch k.Verb {
	case "create":
		p.line("body := []byte(%s)", literal(request.Body))
	case "update":
		p.checked("body, err := client.Get().AbsPath(%q).DoRaw(ctx)", strings.TrimSuffix(k.resource.URL(k.Namespace)+"/"+k.Name+"/"+k.readFrom(), "/"))
		p.line("// Change the object here.")
	case "patch":
		body := k.patch()
		// Only a server-side apply has this parameter.
		if contentType = "application/merge-patch+json"; k.extra.Has("force") {
			contentType, body = "application/apply-patch+yaml", fmt.Sprintf(`{"apiVersion":%q,"kind":%q,%s`, k.GVK.APIVersion(), k.GVK.Kind, body[1:])
		}
		p.line("body := []byte(%s)", literal(body))
	}
	p.line("request := client.Verb(%q).AbsPath(%q)", request.Method, k.path())
	for _, name := range slices.Sorted(maps.Keys(query)) {
		for _, value := range query[name] {
			p.line("request.Param(%q, %q)", name, value)
		}
	}
	if k.is("create", "update", "patch") {
		p.line(`request.SetHeader("Content-Type", %q).Body(body)`, contentType)
	}
	p.checked("reply, err := request.Stream(ctx)")
	p.checked("_, err = io.Copy(os.Stdout, reply)")
}
