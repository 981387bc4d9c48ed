package scheme_test

import (
	"fmt"
	"log"

	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

func Example() {
	explorer := scheme.New(scheme.Options{Samples: samples.FS, Rules: rules.New()})
	matches, err := explorer.Resolve("deploy")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(matches[0].Group, matches[0].Version, matches[0].Kind)

	report, err := explorer.Validate("a.yaml", []byte("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: a.b\n"))
	if err != nil {
		log.Fatal(err)
	}
	object := report.Objects[0]
	fmt.Println(object.Verdict, object.Problems[0].Line, object.Problems[0].Field)
	// Output:
	// apps v1 Deployment
	// rejected 4 metadata.name
}
