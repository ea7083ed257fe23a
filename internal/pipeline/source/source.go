// Package source gives a step the files of its package that are not objects, such as a chart or a generator's input.
// For a site's package those lie in its blueprint. Nothing outside the package can be reached through it.
package source

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/driver"
)

// Package is the folder that a package was read from. Its methods take and give paths that are relative to that folder.
type Package struct {
	// Disk is nil in a pipe, where a package has no files.
	Disk driver.Folder
	// Dir is relative to the top of the run's folder.
	Dir string
}

// Files returns the sorted paths of the files in and below a folder, which is "." for the whole package.
func (p Package) Files(folder string) []string {
	if p.Disk == nil || !IsWithin(folder) {
		return nil
	}
	dir := path.Join(p.Dir, folder)
	if dir == "." {
		dir = ""
	}
	return p.relative(p.Disk.Sources(dir))
}

// Has reports whether there is such a file.
func (p Package) Has(file string) bool {
	if p.Disk == nil {
		return false
	}
	_, found := slices.BinarySearch(p.Disk.Sources(p.Dir), path.Join(p.Dir, file))
	return found && IsWithin(file)
}

// Read returns a file's bytes.
func (p Package) Read(file string) ([]byte, error) {
	if !p.Has(file) {
		return nil, fmt.Errorf("the package has no file %s", file)
	}
	return p.Disk.ReadSource(p.Dir, path.Join(p.Dir, file))
}

// WasParsed reports whether the run has looked for objects in a file.
func (p Package) WasParsed(file string) bool {
	return p.Disk != nil && p.Disk.WasParsed(path.Join(p.Dir, file))
}

// Charts returns the folders of the Helm charts that .krmignore does not list.
func (p Package) Charts() []string {
	if p.Disk == nil {
		return nil
	}
	return p.relative(p.Disk.Charts(p.Dir))
}

func (p Package) relative(paths []string) []string {
	relative := make([]string, len(paths))
	for i, full := range paths {
		relative[i] = path.Clean(strings.TrimPrefix(strings.TrimPrefix(full, p.Dir), "/"))
	}
	return relative
}

// IsWithin reports whether a path stays within the folder that it starts at.
func IsWithin(name string) bool { return fs.ValidPath(path.Clean(name)) }
