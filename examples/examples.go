// Package examples holds the packages and the fleets that the manual runs, and embeds the fleets in the binary.
package examples

import (
	"embed"
	"io/fs"
)

//go:embed all:helm all:fleet all:gpu
var files embed.FS

// Helm returns the files of the example fleet of Helm charts.
func Helm() (fs.FS, error) { return fs.Sub(files, "helm") }

// Fleet returns the files of the example fleet.
func Fleet() (fs.FS, error) { return fs.Sub(files, "fleet") }

// GPU returns the files of the example fleet of GPU clusters.
func GPU() (fs.FS, error) { return fs.Sub(files, "gpu") }
