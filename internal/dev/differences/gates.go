package main

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	gateName = regexp.MustCompile(`(\w+)\s+featuregate\.Feature = "(\w+)"`)
	// From 1.32 on a gate has a list of specs, of which the last is the release's own.
	gateSpecs = regexp.MustCompile(`(?s)\n\t(?:\w+\.)?(\w+):\s+(\{Default[^}]*\}|\{\n.*?\n\t\})`)
	gateSpec  = regexp.MustCompile(`\{[^{}]*PreRelease: featuregate\.(\w)[^{}]*\}`)
)

// writeGates reads each release's feature gates from its source. Package gate explains the letters.
func writeGates(versions []string) {
	gates := map[string]string{}
	for i, version := range versions {
		var module struct{ Dir string }
		check(json.Unmarshal(must(exec.Command("go", "mod", "download", "-json", "k8s.io/kubernetes@v"+version).Output()), &module))
		var source strings.Builder
		for _, path := range must(filepath.Glob(module.Dir + "/pkg/features/*features.go")) {
			source.Write(must(os.ReadFile(path)))
		}
		names := map[string]string{}
		for _, match := range gateName.FindAllStringSubmatch(source.String(), -1) {
			names[match[1]] = match[2]
		}
		for _, match := range gateSpecs.FindAllStringSubmatch(source.String(), -1) {
			// A default server stays compatible with the release before it, which rules out a spec that needs its own.
			own := `MinCompatibilityVersion: version.MustParse("` + version[:strings.LastIndexByte(version, '.')] + `")`
			specs := slices.DeleteFunc(gateSpec.FindAllStringSubmatch(match[2], -1), func(spec []string) bool { return strings.Contains(spec[0], own) })
			if len(specs) > 0 {
				name, last := cmp.Or(names[match[1]], match[1]), specs[len(specs)-1]
				letters := cmp.Or(gates[name], strings.Repeat("-", len(versions)))
				gates[name] = letters[:i] + gateLetter(last[0], last[1]) + letters[i+1:]
			}
		}
	}
	check(os.WriteFile("scheme/internal/cluster/gate/gates.json", append(must(json.MarshalIndent(gates, "", "")), '\n'), 0o644))
}

func gateLetter(spec, stage string) string {
	if strings.Contains(spec, "LockToDefault: true") {
		stage = "L"
	}
	if strings.Contains(spec, "{Default: true") || strings.Contains(spec, " Default: true") {
		return stage
	}
	return strings.ToLower(stage)
}
