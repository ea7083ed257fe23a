package krm

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// layout is how a host says where items lie. `kpt fn render` gives each item its package's absolute folder and a path
// within that; other commands give a path from the top; kustomize gives none.
type layout struct {
	located  bool
	packages map[string]string // from a package's folder below the top to the host's name for it
}

func slashed(p string) string { return path.Clean(strings.ReplaceAll(p, `\`, "/")) }

// locate sets each object's Path from its bookkeeping.
func locate(items []*Object, list *yaml.Node) (layout, error) {
	// An item that is itself a List has the bookkeeping for the objects in it.
	inner := map[*yaml.Node]*bookkeeping{}
	marksOf := func(o *Object) *bookkeeping {
		wrapper := o.source.wrapper
		if list == nil || wrapper == list {
			return o.marks
		}
		if _, known := inner[wrapper]; !known {
			inner[wrapper] = takeMarks(copyNode(wrapper))
		}
		return inner[wrapper]
	}
	top := ""
	for _, o := range items {
		if dir := marksOf(o).get(packagePathMark); dir != "" {
			top = commonDir(top, slashed(dir))
		}
	}
	l := layout{located: list != nil && len(items) == 0, packages: map[string]string{}}
	for _, o := range items {
		marks := marksOf(o)
		file := marks.get(pathMark, legacyPathMark)
		if file == "" {
			continue
		}
		l.located, o.Path = true, slashed(file)
		if !fs.ValidPath(o.Path) {
			return l, o.Get("metadata", "annotations", pathMark).Errorf("%q leads out of the package; make it a path within it", file)
		}
		if hostDir := marks.get(packagePathMark); hostDir != "" {
			dir := strings.TrimPrefix(strings.TrimPrefix(slashed(hostDir), top), "/")
			l.packages[dir], o.Path = hostDir, path.Join(dir, o.Path)
		}
		marks.path = o.Path
	}
	return l, nil
}

func commonDir(a, b string) string {
	if a == "" {
		return b
	}
	for a != b && !strings.HasPrefix(b, strings.TrimSuffix(a, "/")+"/") && a != path.Dir(a) {
		a = path.Dir(a)
	}
	return a
}

// marks returns each item's bookkeeping for the host: what it came with, or its new place if it is new or was moved.
func (l layout) marks(items []*Object) func(*Object) *bookkeeping {
	placed := map[*Object]*bookkeeping{}
	settled := func(o *Object) bool {
		return !l.located || o.Path == "" || o.marks != nil && o.marks.path == o.Path
	}
	if slices.ContainsFunc(items, func(o *Object) bool { return !settled(o) }) {
		next := map[string]int{} // two items with one path and index fail a render
		for _, o := range items {
			if settled(o) {
				index, _ := strconv.Atoi(o.marks.get(indexMark, legacyIndexMark))
				next[o.Path] = max(next[o.Path], index+1)
			}
		}
		for _, o := range items {
			if !settled(o) {
				placed[o] = l.place(o, next[o.Path])
				next[o.Path]++
			}
		}
	}
	return func(o *Object) *bookkeeping {
		if marks, ok := placed[o]; ok {
			return marks
		}
		return o.marks
	}
}

func (l layout) place(o *Object, index int) *bookkeeping {
	b := &bookkeeping{}
	if o.marks != nil {
		b.marks = slices.Clone(o.marks.marks)
	}
	dir := folder(o.Path)
	for dir != "" && l.packages[dir] == "" {
		dir = folder(dir)
	}
	file := strings.TrimPrefix(o.Path[len(dir):], "/")
	b.set(legacyIndexMark, strconv.Itoa(index))
	b.set(legacyPathMark, file)
	b.set(indexMark, strconv.Itoa(index))
	b.set(packagePathMark, l.packages[dir])
	b.set(pathMark, file)
	return b
}
