package earlier

import (
	"bytes"
	"path"

	"github.com/specialize/specialize/functions/internal/generated"
	"github.com/specialize/specialize/functions/internal/ledger"
	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/origin"
	"github.com/specialize/specialize/internal/driver"
	"github.com/specialize/specialize/lib/krm"
)

// Package is what an earlier run wrote for one package on one cluster: files, or a variant and a slice.
type Package struct {
	From origin.Origin
	// Listed is its objects, if they are in the run's list. A driver with a folder leaves them on disk.
	Listed         []*krm.Object
	Variant, Slice *krm.Object
	// Granted is what the slice holds.
	Granted *ledger.Plan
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

func (p *Package) parse(mention string) ([]*krm.Object, error) {
	if p.disk == nil {
		return p.Listed, nil
	}
	var files []krm.File
	for _, name := range p.files {
		data, err := p.disk.Read(name)
		if err != nil {
			return nil, err
		}
		if bytes.Contains(data, []byte(mention)) {
			files = append(files, krm.File{Path: name, Data: data})
		}
	}
	list, err := krm.ReadFiles(files)
	if err != nil {
		return nil, err
	}
	return list.Items(), nil
}

// Numbers returns the numbers that the output was made with.
func (p *Package) Numbers() ([]generated.Number, error) {
	if p.Granted != nil {
		var numbers []generated.Number
		for _, n := range p.Granted.Numbers {
			numbers = append(numbers, generated.Number{Name: path.Base(n.Holder), Pool: n.Pool, Value: n.Range.First})
		}
		return numbers, nil
	}
	kptfiles, err := p.Of(krm.Kptfile())
	for _, o := range kptfiles {
		if o.Path == p.From.File {
			return generated.NumbersOf(o), err
		}
	}
	return nil, err
}

// Cluster returns the clusterName that the output was made for, or "" if it cannot be read.
func (p *Package) Cluster() string {
	if p.Slice != nil {
		return p.Slice.Get("spec", "cluster").Text()
	}
	kptfiles, _ := p.Of(krm.Kptfile()) // the answer only improves a message
	for _, o := range kptfiles {
		if o.Path == p.From.File {
			return o.Annotation(nephioapi.ClusterNameKey)
		}
	}
	return ""
}
