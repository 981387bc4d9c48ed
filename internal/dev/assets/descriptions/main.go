// Command descriptions prints Kubernetes' field descriptions as JSON. It is apart from the builder,
// so that the builder starts without compiling Kubernetes.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/kindscope/kindscope/scheme/descriptions"
)

func main() {
	if err := json.NewEncoder(os.Stdout).Encode(descriptions.New()()); err != nil {
		log.Fatal(err)
	}
}
