package krm

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
)

// File is a file's path, with slashes and relative to the top of the input, and its bytes.
type File struct {
	Path string
	Data []byte
}

// List holds the objects that a function works on, in input order.
type List struct {
	// Dir is the folder of the top package: empty, except in a view of part of the input.
	Dir string
	// Attachments are files that were handed over unparsed, because the function asked for them.
	Attachments []File

	whole    *List // what a view is part of
	items    []*Object
	added    []*Object // since the list was made, for a view to hand to its parent
	files    []*file
	envelope *envelope
}

// NewList returns a list of the given objects, with its top package in dir.
func NewList(dir string, items ...*Object) *List { return &List{Dir: dir, items: items} }

// Items returns the objects. The slice stays as it is when objects are added or removed later; do not modify it.
func (l *List) Items() []*Object {
	l.items = living(l.items)
	return slices.Clip(l.items)
}

func living(items []*Object) []*Object {
	gone := func(o *Object) bool { return o.removed }
	if slices.ContainsFunc(items, gone) {
		return slices.DeleteFunc(slices.Clone(items), gone)
	}
	return items
}

// Of returns the objects of the given groups and kinds, sorted by name.
func (l *List) Of(types ...Type) []*Object { return ofType(l.items, types) }

func ofType(items []*Object, types []Type) []*Object {
	var found []*Object
	for _, o := range items {
		if o.removed {
			continue
		}
		kind := o.kind()
		if slices.ContainsFunc(types, func(t Type) bool { return t.Kind == kind && o.Type().Is(t) }) {
			found = append(found, o)
		}
	}
	slices.SortStableFunc(found, func(a, b *Object) int {
		if byName := strings.Compare(a.Name(), b.Name()); byName != 0 {
			return byName
		}
		return cmp.Or(strings.Compare(a.String(), b.String()), strings.Compare(a.Path, b.Path))
	})
	return found
}

// Add appends objects under the Paths that they have. [Package.Add] chooses a Path.
func (l *List) Add(objects ...*Object) {
	l.items = append(l.items, objects...)
	l.added = append(l.added, objects...)
}

// Remove takes the object out of every list and package that holds it, for good.
func (o *Object) Remove() { o.removed = true }

// View runs do on a list of some of the objects, whose top package is in dir, and takes over what do adds to it.
func (l *List) View(dir string, items []*Object, do func(view *List)) {
	view := &List{Dir: dir, Attachments: l.Attachments, whole: l, items: slices.Clip(items)}
	do(view)
	compact(view.items)
	l.Add(view.added...)
}

// Err returns the faults of the list's objects.
func (l *List) Err() error {
	var faults []error
	for _, o := range l.items {
		faults = append(faults, o.faults...)
	}
	return errors.Join(faults...)
}

// Packages groups the objects under their nearest Kptfile, and returns the packages sorted by folder. The first is
// always the top one, which may have no Kptfile and no objects.
func (l *List) Packages() []*Package {
	top := &Package{Dir: l.Dir, list: l}
	byDir := map[string]*Package{l.Dir: top}
	items := l.Items()
	for _, o := range items {
		if !o.Is(Kptfile()) {
			continue
		}
		dir := cmp.Or(folder(o.Path), l.Dir)
		if byDir[dir] == nil {
			byDir[dir] = &Package{Dir: dir, list: l}
		}
		if p := byDir[dir]; p.Kptfile == nil {
			p.Kptfile = o
		} else {
			o.Root().Failf("is a second Kptfile in the package of %s; give each package a folder of its own, "+
				"and keep the path annotations when you pipe them", p.Kptfile)
		}
	}
	if len(byDir) == 1 {
		top.items = items
		return []*Package{top}
	}
	nearest := func(dir string) *Package {
		for ; dir != ""; dir = folder(dir) {
			if p := byDir[dir]; p != nil {
				return p
			}
		}
		return top
	}
	for _, o := range items {
		p := nearest(folder(o.Path))
		p.items = append(p.items, o)
	}
	delete(byDir, l.Dir)
	below := slices.SortedFunc(maps.Values(byDir), func(a, b *Package) int { return strings.Compare(a.Dir, b.Dir) })
	for _, p := range below {
		p.Parent = nearest(folder(p.Dir))
		p.Parent.Children = append(p.Parent.Children, p)
	}
	return append([]*Package{top}, below...)
}

func folder(file string) string { return file[:max(strings.LastIndexByte(file, '/'), 0)] }

// Package is the objects under one Kptfile, less those of its subpackages.
type Package struct {
	Dir      string
	Kptfile  *Object // nil where the host sent none
	Parent   *Package
	Children []*Package // the packages right below it, sorted by folder

	items []*Object
	list  *List
}

// Name returns the Kptfile's name, or "" without one.
func (p *Package) Name() string {
	if p.Kptfile == nil {
		return ""
	}
	return p.Kptfile.Name()
}

// Items returns the package's own objects, the Kptfile among them, in input order. Do not modify the slice.
func (p *Package) Items() []*Object {
	p.items = living(p.items)
	return slices.Clip(p.items)
}

// Tree returns the objects of the package and of every package below it.
func (p *Package) Tree() []*Object {
	items := p.Items()
	for _, c := range p.Children {
		items = append(items, c.Tree()...)
	}
	return items
}

// Of returns the package's objects of the given groups and kinds, sorted by name.
func (p *Package) Of(types ...Type) []*Object { return ofType(p.items, types) }

// Add puts a new object into the package. Its Path is taken as relative to the package; an empty one becomes kpt's
// default, [<namespace>/]<kind>_<name>.yaml.
func (p *Package) Add(o *Object) {
	if o.Path == "" {
		id := o.ID()
		o.Path = path.Join(FileName(id.Namespace), FileName(strings.ToLower(id.Kind)+"_"+id.Name)+".yaml")
	}
	o.Path = path.Join(p.Dir, o.Path)
	p.items = append(p.items, o)
	p.list.Add(o)
}

// FileName makes text safe as one step of a path on any system, by replacing what a Kubernetes name cannot hold.
func FileName(name string) string {
	const longest = 200 // leaves room for an extension and a temporary suffix in a 255-byte name
	safe := strings.Map(func(r rune) rune {
		if r == '-' || r == '.' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	if strings.HasPrefix(safe, ".") {
		safe = "_" + safe[1:]
	}
	return safe[:min(len(safe), longest)]
}
