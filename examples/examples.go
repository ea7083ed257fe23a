// Package examples holds the packages and the fleet that the manual runs, and embeds the fleet in the binary.
package examples

import (
	"embed"
	"io/fs"
)

//go:embed all:fleet
var files embed.FS

// Fleet returns the files of the example fleet.
func Fleet() (fs.FS, error) { return fs.Sub(files, "fleet") }
