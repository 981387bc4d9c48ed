package samples

import "embed"

// Teaching holds the page's lessons and example manifests, under lessons/ and manifests/.
//
//go:embed lessons manifests
var Teaching embed.FS
