// Command recordaccess records what real servers say about access. Run it from the repository's root.
//
//	go run ./internal/dev/recordaccess roles FOLDER     a release's default roles, from its server
//	go run ./internal/dev/recordaccess roles v1.NN.P    the same, from the files that Kubernetes' own tests hold them to
//	go run ./internal/dev/recordaccess answers FOLDER   what `kubectl auth can-i` says in each scenario
//
// FOLDER has etcd, kube-apiserver and kubectl.
package main

import (
	"context"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	recorders := map[string]func(context.Context, string) error{"roles": recordRoles, "answers": recordAnswers}
	if len(os.Args) != 3 || recorders[os.Args[1]] == nil {
		log.Fatal("usage: go run ./internal/dev/recordaccess (roles | answers) FOLDER")
	}
	if err := recorders[os.Args[1]](context.Background(), os.Args[2]); err != nil {
		log.Fatal(err)
	}
}
