package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/defaultroles"
)

const rolesTable = "scheme/rules/defaultroles.json"

type list struct{ Items []defaultroles.Object }

func recordRoles(ctx context.Context, from string) error {
	if tag, err := version.ParseSemantic(from); err == nil {
		objects, err := rolesOfModule(ctx, from)
		if err != nil {
			return err
		}
		return writeRoles(tag, objects)
	}
	return onCluster(ctx, from, func(c cluster) error {
		printed, err := c.kubectl(ctx, nil, "get", "clusterroles,clusterrolebindings,roles,rolebindings", "--all-namespaces", "--output=json")
		if err != nil {
			return err
		}
		var all list
		if err := json.Unmarshal([]byte(printed.out), &all); err != nil || printed.failed {
			return fmt.Errorf("kubectl listed no roles: %s", printed.errs)
		}
		return writeRoles(c.version, all.Items)
	})
}

// rolesOfModule is for a release whose server isn't at hand.
func rolesOfModule(ctx context.Context, tag string) (objects []defaultroles.Object, _ error) {
	download := exec.CommandContext(ctx, "go", "mod", "download", "-json", "k8s.io/kubernetes@"+tag)
	// Inside this module, the download would be added to go.sum.
	download.Dir = os.TempDir()
	printed, err := download.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, printed)
	}
	var module struct{ Dir string }
	if err := json.Unmarshal(printed, &module); err != nil {
		return nil, err
	}
	for _, name := range []string{"cluster-roles", "cluster-role-bindings", "controller-roles", "controller-role-bindings", "namespace-roles", "namespace-role-bindings"} {
		text, err := os.ReadFile(filepath.Join(module.Dir, "plugin/pkg/auth/authorizer/rbac/bootstrappolicy/testdata", name+".yaml"))
		if err != nil {
			return nil, err
		}
		var some list
		if err := yaml.Unmarshal(text, &some); err != nil {
			return nil, err
		}
		objects = append(objects, some.Items...)
	}
	return objects, nil
}

func writeRoles(release *version.Version, objects []defaultroles.Object) error {
	encoded, err := os.ReadFile(rolesTable)
	if err != nil {
		return err
	}
	var table defaultroles.Table
	if err := json.Unmarshal(encoded, &table); err != nil {
		return err
	}
	if encoded, err = table.With(int(release.Minor()), objects).Encode(); err != nil {
		return err
	}
	log.Printf("%s: %d roles and bindings", release, len(objects))
	return os.WriteFile(rolesTable, encoded, 0o644)
}
