package request

import (
	"fmt"
	"strconv"
	"strings"
)

const examplePatch = `{"metadata":{"labels":{"example":"true"}}}`

const program = `package main

import (
	"context"
	"fmt"
	"log"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
%s	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/clientcmd"
)

func main() {
	config, err := clientcmd.BuildConfigFromKubeconfigGetter("", clientcmd.NewDefaultClientConfigLoadingRules().Load)
	if err != nil {
		log.Fatal(err)
	}
	resource := schema.GroupVersionResource{Group: %q, Version: %q, Resource: %q}
	client := dynamic.NewForConfigOrDie(config).Resource(resource)%s
	ctx := context.Background()

%s
	if err != nil {
		log.Fatal(err)
	}
%s
}
`

// snippet is a whole program that makes the call with the dynamic client.
func (k *call) snippet() string {
	const machinery = "\t\"k8s.io/apimachinery/pkg/"
	imports, scope := machinery+"runtime/schema\"\n", ""
	if k.Namespace != "" {
		scope = fmt.Sprintf(".Namespace(%q)", k.Namespace)
	}
	var subresource, dryRun, listOptions string
	if k.Subresource != "" {
		subresource = ", " + strconv.Quote(k.Subresource)
	}
	if k.DryRun {
		dryRun = "DryRun: []string{metav1.DryRunAll}"
	}
	for _, option := range [][2]string{{"LabelSelector", strconv.Quote(k.LabelSelector)}, {"FieldSelector", strconv.Quote(k.FieldSelector)}, {"Limit", strconv.FormatInt(k.limit, 10)}} {
		if option[1] != `""` && option[1] != "0" {
			listOptions = strings.TrimPrefix(listOptions+", "+option[0]+": "+option[1], ", ")
		}
	}
	var statement string
	report := "\tfmt.Println(result)"
	switch k.Verb {
	case "get":
		statement = fmt.Sprintf("result, err := client.Get(ctx, %q, metav1.GetOptions{}%s)", k.Name, subresource)
	case "list":
		statement = fmt.Sprintf("result, err := client.List(ctx, metav1.ListOptions{%s})", listOptions)
	case "watch":
		statement = fmt.Sprintf("watcher, err := client.Watch(ctx, metav1.ListOptions{%s})", listOptions)
		report = "\tfor event := range watcher.ResultChan() {\n\t\tfmt.Println(event.Type, event.Object)\n\t}"
	case "create", "update":
		imports = machinery + "apis/meta/v1/unstructured\"\n" + imports
		method, name := strings.ToUpper(k.Verb[:1])+k.Verb[1:], k.Name
		if name == "" {
			name = "example"
		}
		statement = fmt.Sprintf("object := &unstructured.Unstructured{} // Fill in the rest.\n\tobject.SetAPIVersion(%q)\n\tobject.SetKind(%q)\n\tobject.SetName(%q)\n\t"+
			"result, err := client.%s(ctx, object, metav1.%sOptions{%s}%s)", k.GVK.APIVersion(), k.GVK.Kind, name, method, method, dryRun, subresource)
	case "patch":
		imports += machinery + "types\"\n"
		statement = fmt.Sprintf("patch := []byte(`%s`)\n\tresult, err := client.Patch(ctx, %q, types.MergePatchType, patch, metav1.PatchOptions{%s}%s)", examplePatch, k.Name, dryRun, subresource)
	case "delete":
		statement, report = fmt.Sprintf("err = client.Delete(ctx, %q, metav1.DeleteOptions{%s}%s)", k.Name, dryRun, subresource), "\tfmt.Println(\"deleted\")"
	default:
		statement, report = fmt.Sprintf("err = client.DeleteCollection(ctx, metav1.DeleteOptions{%s}, metav1.ListOptions{%s})", dryRun, listOptions), "\tfmt.Println(\"deleted\")"
	}
	return fmt.Sprintf(program, imports, k.resource.Group, k.resource.Version, k.resource.Resource, scope, "\t"+statement, report)
}
