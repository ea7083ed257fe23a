package state

import (
	"bytes"
	"errors"
	"path"
	"slices"

	"github.com/specialize/specialize/internal/alloc/audit"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// Package is what an earlier run wrote for one package on one cluster: files, or a variant and a slice.
type Package struct {
	From diag.Origin
	// Listed is its objects, if they are in the run's list. A driver with a folder leaves them on disk.
	Listed         []*krm.Object
	Variant, Slice *krm.Object
	// Held is its values. For a package with files it is nil until ReadValues has been called.
	Held *audit.Held
	// Numbers holds the numbers that it was made with. It is nil until ReadNumbers has been called.
	Numbers []layout.Number
	// Notes is what it gave for people to read, which lies in its cluster's folder.
	Notes []*krm.Object

	disk  driver.Folder
	files []string
}

// HasFiles reports whether it was written with output=packages.
func (p *Package) HasFiles() bool { return len(p.Listed)+len(p.files) > 0 }

// Objects returns all its objects. They must not be changed.
func (p *Package) Objects() ([]*krm.Object, error) { return p.parse("") }

// Of returns its objects of one type. Of the files on disk, it parses only those that mention the kind.
func (p *Package) Of(t krm.Type) ([]*krm.Object, error) {
	objects, err := p.parse(t.Kind)
	return krm.NewList("", objects...).Of(t), err
}

// read returns those of its files on disk that hold one of the words.
func (p *Package) read(words ...string) ([]krm.File, error) {
	var files []krm.File
	for _, name := range p.files {
		data, err := p.disk.Read(name)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(data, []byte(word)) }) {
			files = append(files, krm.File{Path: name, Data: data})
		}
	}
	return files, nil
}

// parse returns its objects. Of the files on disk, it parses only those that hold one of the words.
func (p *Package) parse(words ...string) ([]*krm.Object, error) {
	if p.disk == nil {
		return p.Listed, nil
	}
	files, err := p.read(words...)
	if err != nil {
		return nil, err
	}
	list, err := krm.ReadFiles(files)
	if err != nil {
		return nil, err
	}
	return list.Items(), nil
}

// ReadNumbers fills in Numbers.
func (p *Package) ReadNumbers() error {
	if p.Variant != nil {
		p.Numbers = layout.NumbersOf(p.Variant)
		return nil
	}
	objects, err := p.parse(layout.NumbersKey)
	for _, o := range objects {
		if o.Path == p.From.File {
			p.Numbers = layout.NumbersOf(o)
		}
	}
	return err
}

// ReadValues fills in Held, and returns it.
func (p *Package) ReadValues() (*audit.Held, error) {
	if p.Held != nil {
		return p.Held, nil
	}
	objects, err := p.parse(nephio.NFDeployment.Type().Kind, layout.GrantedKey)
	p.Held = audit.HeldBy(objects)
	return p.Held, errors.Join(err, krm.NewList("", objects...).Err())
}

// Deployed returns the objects that it deploys. Only the documents that the pool does not have are parsed.
func (p *Package) Deployed(pool *DocumentPool) ([]Object, error) {
	var deployed []Object
	add := func(file string, o *krm.Object) {
		if site, _ := layout.InSites(file); !o.IsLocalConfig() && !o.Is(krm.Kptfile()) {
			deployed = append(deployed, Object{o, site.Rest})
		}
	}
	for _, o := range p.Listed {
		shared, err := pool.Share(o.Clone().StripUpstream())
		if err != nil {
			return nil, err
		}
		add(o.Path, shared)
	}
	for _, file := range p.files {
		if file == p.From.File || path.Base(file) == layout.Kustomization {
			continue
		}
		data, err := p.disk.Read(file)
		if err != nil {
			return nil, err
		}
		for _, text := range SplitDocuments(data) {
			objects, _ := pool.Parse(file, text) // a damaged document deploys nothing, and is overwritten
			for _, o := range objects {
				add(file, o)
			}
		}
	}
	return deployed, nil
}

// Cluster returns the clusterName that the output was made for, or "" if it cannot be read.
func (p *Package) Cluster() string {
	if p.Slice != nil {
		return p.Slice.Get("spec", "cluster").Text()
	}
	kptfiles, _ := p.Of(krm.Kptfile()) // the answer only improves a message
	for _, o := range kptfiles {
		if o.Path == p.From.File {
			return o.Annotation(nephio.ClusterNameKey)
		}
	}
	return ""
}
