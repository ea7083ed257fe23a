package tree

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// Sources returns all the source's files below dir, parsed or not.
func (f *Folder) Sources(dir string) []string {
	all := f.sources()
	if dir == "" {
		return all
	}
	// Every path below the folder lies between these two, since '0' follows '/'.
	start, _ := slices.BinarySearch(all, dir+"/")
	end, _ := slices.BinarySearch(all, dir+"0")
	return all[start:end:end]
}

// ReadSource returns the bytes of a file that Sources(dir) has named. It refuses a link that leads out of dir.
func (f *Folder) ReadSource(dir, file string) ([]byte, error) {
	if _, known := slices.BinarySearch(f.Sources(dir), file); !known {
		return nil, fmt.Errorf("there is no file %s", file)
	}
	if slices.Contains(f.source.links, file) {
		target, err := filepath.EvalSymlinks(f.source.abs(file))
		if err != nil || !strings.HasPrefix(target, f.source.abs(dir)+string(filepath.Separator)) {
			return nil, fmt.Errorf("%s is a link that leads out of its package; put the file itself there", file)
		}
	}
	return ReadFile(f.source.abs(file))
}

// WasParsed reports whether a file of the source is among its Files.
func (f *Folder) WasParsed(file string) bool {
	_, found := slices.BinarySearchFunc(f.source.Files, file, func(parsed krm.File, name string) int { return strings.Compare(parsed.Path, name) })
	return found
}

// Charts returns the Helm charts in or below dir that .krmignore does not list.
func (f *Folder) Charts(dir string) []string {
	return slices.DeleteFunc(slices.Clone(f.source.Charts), func(chart string) bool { return dir != "" && !layout.Holds(dir, chart) })
}

// InPlace reports whether the run writes the folder that it reads.
func (f *Folder) InPlace() bool { return f.source.Dir == f.target.Dir }

// Consume says that a file has gone into the run's result, so that a clone gets no copy of it.
func (f *Folder) Consume(file string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.consumed[file] = true
}

// Unconsumed returns the copies that a clone still needs.
func (f *Folder) Unconsumed(copies []Change) []Change {
	return slices.DeleteFunc(copies, func(c Change) bool { return f.consumed[c.Path] })
}
