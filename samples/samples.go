// Package samples holds the recorded Kubernetes releases and the example cluster.
package samples

import (
	"embed"
	"io/fs"
)

//go:embed releases clusters packs
var recorded embed.FS

// FS is what an Explorer reads its built-in releases from.
var FS fs.FS = recorded
