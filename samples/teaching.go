package samples

import "embed"

// Teaching holds the page's lessons and examples, under lessons/, manifests/ and repository/.
//
//go:embed lessons manifests all:repository
var Teaching embed.FS
