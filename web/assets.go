// Package web embeds the built page. `make assets` fills the build folder, which is empty in a fresh clone.
package web

import (
	"embed"
	"io/fs"
)

//go:embed all:build
var build embed.FS

// Assets are the page's files, before internal/command/site lays them out.
func Assets() fs.FS {
	assets, _ := fs.Sub(build, "build") // Sub fails only for an invalid path.
	return assets
}
