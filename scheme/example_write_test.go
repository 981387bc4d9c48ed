package scheme_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/kindscope/kindscope/samples"
	"github.com/kindscope/kindscope/scheme"
	"github.com/kindscope/kindscope/scheme/rules"
)

const poolCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size: {type: integer, default: 3}
              zone:
                type: string
                x-kubernetes-validations: [{rule: self == oldSelf, message: a pool can't move}]
          status:
            type: object
            properties:
              ready: {type: integer, minimum: 0}
`

func pool(fields string) []byte {
	return []byte("apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: blue}\n" + fields)
}

func withPools() *scheme.Explorer {
	explorer := scheme.New(scheme.Options{Samples: samples.FS, Rules: rules.New()})
	if err := explorer.Install("pools.yaml", []byte(poolCRD)); err != nil {
		log.Fatal(err)
	}
	return explorer
}

func ExampleExplorer_Create() {
	reply, err := withPools().Create(pool("spec: {zone: north}"))
	if err != nil {
		log.Fatal(err)
	}
	var stored struct{ Spec struct{ Size int } }
	if err := json.Unmarshal(reply.Stored, &stored); err != nil {
		log.Fatal(err)
	}
	fmt.Println("the default size is", stored.Spec.Size)
	// Output: the default size is 3
}

func ExampleExplorer_Update() {
	explorer := withPools()
	created, err := explorer.Create(pool("spec: {zone: north}"))
	if err != nil {
		log.Fatal(err)
	}
	reply, err := explorer.Update(created.Stored, pool("spec: {zone: south}"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.Stored == nil, reply.Problems[0].Code, reply.Problems[0].Field)
	// Output: true immutable-field spec.zone
}

func ExampleExplorer_UpdateStatus() {
	reply, err := withPools().UpdateStatus(pool("status: {ready: 1}"), pool("status: {ready: -1}"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.Stored == nil, reply.Problems[0].Code, reply.Problems[0].Field)
	// Output: true invalid-value status.ready
}
