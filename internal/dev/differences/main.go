// Command differences finds the objects that releases treat differently, by asking their servers.
//
//	go run ./internal/dev/differences record KUBECONFIG FOLDER   adds one server's answers to a folder
//	go run ./internal/dev/differences fixture FOLDER             writes the fixture of package difference from them
//	go run ./internal/dev/differences all FOLDER FILE            writes a fixture that leaves no object out
//	go run ./internal/dev/differences gates VERSION...           writes gates.json, given a version of every release
//
// Run it in the repository's root. A server is asked only about objects that the folder has no answer to.
package main

import (
	"log"
	"os"
)

const here = "internal/dev/differences/"

type object = map[string]any

func main() {
	log.SetFlags(0)
	switch arguments := os.Args[1:]; {
	case len(arguments) == 3 && arguments[0] == "record":
		record(arguments[1], arguments[2])
	case len(arguments) == 2 && arguments[0] == "fixture":
		writeFixture(arguments[1], "scheme/internal/cluster/emulation/testdata/answers.jsonl.gz", false)
	case len(arguments) == 3 && arguments[0] == "all":
		writeFixture(arguments[1], arguments[2], true)
	case len(arguments) > 1 && arguments[0] == "gates":
		writeGates(arguments[1:])
	default:
		log.Fatal("usage: differences record KUBECONFIG FOLDER | fixture FOLDER | all FOLDER FILE | gates VERSION...")
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
