package tree

import (
	"bytes"
	"errors"
	"io"
	"maps"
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

// Inputs returns the objects outside a fleet's output and plans. A file that cannot be parsed has none.
func (t *Tree) Inputs() []*krm.Object {
	var objects []*krm.Object
	for _, file := range t.Files {
		if top, _, _ := strings.Cut(file.Path, "/"); top == layout.Sites || top == layout.Plans || top == layout.Variants {
			continue
		}
		if list, err := krm.ReadFiles([]krm.File{file}); err == nil {
			objects = append(objects, list.Items()...)
		}
	}
	return objects
}

// SiteFiles returns a function that reads the files of a cluster's generated packages, as the changes leave them.
func (t *Tree) SiteFiles(changes []Change) func(cluster string) ([]krm.File, error) {
	byCluster := map[string]map[string]*Change{}
	add := func(file string, c *Change) {
		if site, _ := layout.InSites(file); site.Rest != "" {
			if byCluster[site.Cluster] == nil {
				byCluster[site.Cluster] = map[string]*Change{}
			}
			byCluster[site.Cluster][file] = c
		}
	}
	for _, paths := range t.Generated {
		for _, file := range paths {
			add(file, nil)
		}
	}
	for i, c := range changes {
		add(c.Path, &changes[i])
	}
	return func(cluster string) (files []krm.File, err error) {
		for _, name := range slices.Sorted(maps.Keys(byCluster[cluster])) {
			file := krm.File{Path: name}
			if c := byCluster[cluster][name]; c != nil {
				file.Data = c.NewText()
			} else if file.Data, err = ReadFile(t.abs(name)); err != nil {
				return nil, err
			}
			files = append(files, file)
		}
		return files, nil
	}
}
