package tree

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// ResourcePaths returns the paths of the Kptfiles, YAML and JSON files, whether they were read or left as generated.
func (t *Tree) ResourcePaths() []string {
	var paths []string
	for _, f := range t.Files {
		paths = append(paths, f.Path)
	}
	for _, files := range t.Generated {
		paths = append(paths, files...)
	}
	return paths
}

// EachDifference calls visit, from many goroutines, for each resource file whose text differs between two trees. The
// text of a missing file is nil. visit must not keep the texts.
func EachDifference(old, now *Tree, visit func(file string, old, now []byte)) error {
	oldPaths, newPaths := slices.Sorted(slices.Values(old.ResourcePaths())), slices.Sorted(slices.Values(now.ResourcePaths()))
	paths := slices.Compact(slices.Sorted(slices.Values(slices.Concat(oldPaths, newPaths))))
	return parallel.Each(len(paths), func(i int) error {
		return old.withText(paths[i], oldPaths, func(before []byte) error {
			return now.withText(paths[i], newPaths, func(after []byte) error {
				if !bytes.Equal(before, after) {
					visit(paths[i], before, after)
				}
				return nil
			})
		})
	})
}

// withText calls use with the text of a file, or with nil if it is not among the sorted paths.
func (t *Tree) withText(file string, paths []string, use func([]byte) error) error {
	if _, there := slices.BinarySearch(paths, file); !there {
		return use(nil)
	}
	return t.borrow(file, use)
}

// borrow calls use with a file's text, in memory that is used again afterwards.
func (t *Tree) borrow(name string, use func([]byte) error) error {
	file, err := os.Open(t.abs(name))
	if err != nil {
		return err
	}
	text := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(text)
	text.Reset()
	_, err = text.ReadFrom(io.LimitReader(file, krm.MaxInput))
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return use(text.Bytes())
}

// SiteFiles returns those of a cluster's generated files that the sorted changes leave as they are.
func (t *Tree) SiteFiles(cluster string, changes []Change) ([]krm.File, error) {
	var files []krm.File
	for dir, paths := range t.Generated {
		if site, _ := layout.InSites(dir); site.Cluster != cluster {
			continue
		}
		for _, file := range paths {
			if _, changed := slices.BinarySearchFunc(changes, file, func(c Change, file string) int { return strings.Compare(c.Path, file) }); changed {
				continue
			}
			data, err := ReadFile(t.abs(file))
			if err != nil {
				return nil, err
			}
			files = append(files, krm.File{Path: file, Data: data})
		}
	}
	return files, nil
}
