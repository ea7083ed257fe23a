package tree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/parallel"
)

// tempSuffix ends the name of a file or folder that is not in its place yet.
const tempSuffix = ".specialize-tmp"

// A unit is what one rename puts in place: a file, or a new folder with everything in it.
type unit struct {
	path    string
	changes []Change
}

func (u unit) temp() string { return path.Join(path.Dir(u.path), "."+path.Base(u.path)+tempSuffix) }

// rank orders the renames: plans, since no package may hold an address that its plan lacks; then Kptfiles, which say
// whose a folder is; then the rest.
func (u unit) rank() int {
	switch {
	case slices.ContainsFunc(u.changes, func(c Change) bool { return c.Ledger }):
		return 0
	case path.Base(u.path) == "Kptfile":
		return 1
	}
	return 2
}

// Write applies the changes. Everything is first written under temporary names, so a full disk or a read-only folder
// changes nothing. Then plans are renamed into place, then packages, and deletions come last. All of it goes through
// an os.Root, so nothing outside the tree can be touched.
func (t *Tree) Write(changes []Change) (err error) {
	root, err := os.OpenRoot(t.Dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	for _, leftover := range t.leftovers {
		if err := root.RemoveAll(leftover); err != nil {
			return err
		}
	}
	units, deletions, err := t.plan(root, changes)
	if err != nil {
		return err
	}
	err = probe(root, deletions)
	if err == nil {
		err = firstOf(parallel.Each(len(units), func(i int) error { return stage(root, units[i]) }))
	}
	if err != nil {
		for _, u := range units {
			_ = root.RemoveAll(u.temp()) // the next run removes what this cannot
		}
		return fmt.Errorf("cannot write to %s, and nothing was changed: %w", t.Dir, err)
	}
	if err := commit(root, units, deletions); err != nil {
		return fmt.Errorf("cannot finish writing %s: %w; remove the cause and run again", t.Dir, err)
	}
	return nil
}

// firstOf keeps one of joined errors, since a full disk fails every file alike.
func firstOf(err error) error {
	for {
		joined, ok := err.(interface{ Unwrap() []error })
		if !ok {
			return err
		}
		err = joined.Unwrap()[0]
	}
}

// plan groups the writes into units in the order of their renames, and refuses those that would harm other files.
func (t *Tree) plan(root *os.Root, changes []Change) (units []unit, deletions []string, err error) {
	links := map[string]bool{}
	for _, link := range t.links {
		links[link] = true
	}
	exists := map[string]bool{}
	byPath := map[string][]Change{}
	for _, c := range changes {
		if !fs.ValidPath(c.Path) {
			return nil, nil, fmt.Errorf("%q is not a path within %s; correct the name that it was made from", c.Path, t.Dir)
		}
		top := ""
		for end := range len(c.Path) + 1 {
			if end < len(c.Path) && c.Path[end] != '/' {
				continue
			}
			top = c.Path[:end]
			if links[top] {
				return nil, nil, fmt.Errorf("%s must change, but %s is a symbolic link; replace the link by what it leads to", c.Path, top)
			}
			if _, known := exists[top]; !known {
				exists[top] = c.Old != nil || present(root, top)
			}
			if !exists[top] {
				break
			}
		}
		switch {
		case c.New == nil:
			deletions = append(deletions, c.Path)
		case c.Old == nil && exists[top]:
			return nil, nil, fmt.Errorf("%s must be written, but is there already and was not read; move it, or take it out of %s", c.Path, ignoreFile)
		default:
			byPath[top] = append(byPath[top], c)
		}
	}
	for _, top := range slices.Sorted(maps.Keys(byPath)) {
		units = append(units, unit{path: top, changes: byPath[top]})
	}
	slices.SortStableFunc(units, func(a, b unit) int { return cmp.Compare(a.rank(), b.rank()) })
	return units, deletions, nil
}

func present(root *os.Root, name string) bool {
	_, err := root.Lstat(name)
	return err == nil
}

// probe finds out, before anything changes, whether files can be deleted from their folders.
func probe(root *os.Root, deletions []string) error {
	tried := map[string]bool{}
	for _, file := range deletions {
		if dir := path.Dir(file); !tried[dir] {
			tried[dir] = true
			name := path.Join(dir, tempSuffix)
			if err := root.WriteFile(name, nil, 0o600); err != nil {
				return err
			}
			if err := root.Remove(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func stage(root *os.Root, u unit) error {
	if only := u.changes[0]; only.Path == u.path {
		return writeFile(root, u.temp(), only)
	}
	byDir := map[string][]Change{}
	for _, c := range u.changes {
		dir := u.temp() + strings.TrimPrefix(path.Dir(c.Path), u.path)
		byDir[dir] = append(byDir[dir], c)
	}
	dirs := slices.Sorted(maps.Keys(byDir))
	return parallel.Each(len(dirs), func(i int) error {
		if err := root.MkdirAll(dirs[i], 0o777); err != nil {
			return err
		}
		dir, err := root.OpenRoot(dirs[i])
		if err != nil {
			return err
		}
		for _, c := range byDir[dirs[i]] {
			if err = writeFile(dir, path.Base(c.Path), c); err != nil {
				break
			}
		}
		return errors.Join(err, dir.Close())
	})
}

func writeFile(root *os.Root, name string, c Change) error {
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	err = c.writeNew(f)
	if err == nil && c.Old != nil {
		if info, statErr := root.Stat(c.Path); statErr == nil {
			err = f.Chmod(info.Mode().Perm())
		}
		if err == nil && c.Ledger {
			err = f.Sync() // a power cut must not leave an empty file where a plan was
		}
	}
	return errors.Join(err, f.Close())
}
