package tree

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

// IsResourceFile reports whether a run looks for objects in a file of this name.
func IsResourceFile(name string) bool { return isResourceFile(name) }

// ReadForCopy returns a file, or the files of a folder, to become a blueprint. It follows links as Helm does. It leaves out
// hidden folders, and .gitignore, which often lists a chart's dependencies.
func ReadForCopy(source string) ([]krm.File, error) {
	var files []krm.File
	left := newBudget()
	var visit func(name string, above []os.FileInfo) error
	visit = func(name string, above []os.FileInfo) error {
		abs := filepath.Join(source, filepath.FromSlash(name))
		info, err := os.Stat(abs)
		switch {
		case err != nil:
			return err
		case info.Mode().IsRegular():
			data, err := left.readFile(abs)
			files = append(files, krm.File{Path: path.Join(path.Dir(name), filepath.Base(abs)), Data: data})
			return err
		case !info.IsDir() || name != "." && path.Base(name)[0] == '.':
			return nil
		case slices.ContainsFunc(above, func(other os.FileInfo) bool { return os.SameFile(info, other) }):
			return fmt.Errorf("%s is a link to a folder that it lies in; remove it", abs)
		}
		entries, err := os.ReadDir(abs)
		for _, entry := range entries {
			if err == nil && entry.Name() != ".gitignore" && entry.Name() != ".git" {
				err = visit(path.Join(name, entry.Name()), append(slices.Clip(above), info))
			}
		}
		return err
	}
	err := visit(".", nil)
	return files, err
}
