package builders_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/builders"
	"github.com/kindscope/kindscope/scheme/rules"
)

func Example() {
	repository := fstest.MapFS{
		"base/kustomization.yaml": {Data: []byte("configMapGenerator: [{name: settings}]\n")},
		"shop/kustomization.yaml": {Data: []byte("resources: [../base]\nnamePrefix: Shop-\n")},
	}
	explorer := scheme.New(scheme.Options{Samples: samples.FS, Rules: rules.New(), Builders: builders.New()})
	report, err := explorer.ValidateFS(context.Background(), repository)
	if err != nil {
		log.Fatal(err)
	}
	object := report.Objects[0]
	fmt.Println(object.Kind, object.Verdict, object.Problems[0].File, object.Problems[0].Line)
	// Output: ConfigMap rejected shop/kustomization.yaml 2
}
