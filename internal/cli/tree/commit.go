package tree

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/specialize/specialize/internal/layout"
)

// commit puts the staged units in place, and deletes files. Wherever it is killed, the next run still knows which
// files are its own.
func commit(root *os.Root, units []unit, deletions []string) error {
	d := deleter{root: root, pending: map[string]bool{}}
	for _, file := range deletions {
		d.pending[file] = true
	}
	for _, u := range units {
		// A cluster's Namespaces count as generated only while its kustomization lists them.
		if site, ok := layout.InSites(u.path); ok && site.Package == layout.Kustomization {
			if err := d.removeFile(path.Join(path.Dir(u.path), layout.Namespaces)); err != nil {
				return err
			}
		}
		if err := root.Rename(u.temp(), u.path); err != nil {
			return err
		}
	}
	for _, file := range deletions {
		if path.Base(file) != "Kptfile" {
			continue
		}
		if err := d.removeIfWhole(path.Dir(file)); err != nil {
			return err
		}
	}
	rest := slices.Sorted(maps.Keys(d.pending))
	owners := slices.DeleteFunc(slices.Clone(rest), func(file string) bool { return !ownsOthers(file) })
	for _, file := range append(slices.DeleteFunc(rest, ownsOthers), owners...) {
		if err := d.removeFile(file); err != nil {
			return err
		}
	}
	return nil
}

// ownsOthers reports whether a file says whose the files around it are, and so must be deleted after them.
func ownsOthers(file string) bool {
	return path.Base(file) == "Kptfile" || path.Base(file) == layout.Kustomization
}

// deleter holds the files that are still to be deleted.
type deleter struct {
	root    *os.Root
	pending map[string]bool
}

// removeFile deletes a file if it is pending.
func (d deleter) removeFile(file string) error {
	if !d.pending[file] {
		return nil
	}
	delete(d.pending, file)
	return d.remove(file)
}

// removeIfWhole takes a folder away in one step if all its files are pending, so that no kill leaves half a package.
func (d deleter) removeIfWhole(dir string) error {
	if dir == "." || !d.pending[path.Join(dir, "Kptfile")] {
		return nil
	}
	var files []string
	err := fs.WalkDir(d.root.FS(), dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return err
	})
	if err != nil || slices.ContainsFunc(files, func(file string) bool { return !d.pending[file] }) {
		return err
	}
	for _, file := range files {
		delete(d.pending, file)
	}
	aside := unit{path: dir}.temp()
	if err := d.root.Rename(dir, aside); err != nil {
		return err
	}
	return d.remove(aside)
}

// remove deletes a file or a folder, and the folders above it that this leaves empty.
func (d deleter) remove(name string) error {
	if err := d.root.RemoveAll(name); err != nil {
		return err
	}
	for dir := path.Dir(name); dir != "." && d.root.Remove(dir) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}
