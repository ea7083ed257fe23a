package state

import (
	"bytes"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/specialize/specialize/lib/krm"
)

// SplitDocuments cuts a file into its documents at the markers that a run writes. A piece can still hold several.
func SplitDocuments(file []byte) [][]byte {
	pieces := bytes.SplitAfter(krm.Text(file), []byte("\n---\n"))
	for i, piece := range pieces {
		if bytes.HasSuffix(piece, []byte("\n---\n")) {
			pieces[i] = piece[:len(piece)-len("---\n")]
		}
	}
	return slices.DeleteFunc(pieces, func(piece []byte) bool { return len(piece) == 0 })
}

// Object is an object in one of a package's files. Packages with equal text share the krm.Object, whose own Path
// therefore means nothing. It must not be changed, and only a clone may be read from several goroutines.
type Object struct {
	*krm.Object
	// File is relative to the package.
	File string
}

// DocumentPool holds each distinct document once, as text. Two objects that come from it have the same bytes if they have
// the same address. The zero value is ready, and many goroutines may use it.
type DocumentPool struct {
	mu    sync.Mutex
	bySum map[uint32][]*document
}

type document struct {
	text    []byte
	objects func() ([]*krm.Object, error)
}

// Parse returns the objects of a document. It parses only a text that the pool does not have, and file names it in errors.
func (p *DocumentPool) Parse(file string, text []byte) ([]*krm.Object, error) {
	return p.get(text, func() *document {
		kept := bytes.Clone(text)
		return &document{kept, sync.OnceValues(func() ([]*krm.Object, error) {
			list, err := krm.ReadFiles([]krm.File{{Path: file, Data: kept}})
			if err != nil {
				return nil, err
			}
			for _, o := range list.Items() {
				if err := krm.Release(o); err != nil {
					return nil, err
				}
			}
			return list.Items(), nil
		})}
	}).objects()
}

// Share returns the pool's object with the same text. It releases the given one.
func (p *DocumentPool) Share(o *krm.Object) (*krm.Object, error) {
	if err := krm.Release(o); err != nil {
		return nil, err
	}
	text, err := o.YAML()
	if err != nil {
		return nil, err
	}
	objects, err := p.get(text, func() *document {
		shared := []*krm.Object{o.Clone()}
		err := krm.Release(shared[0])
		return &document{text, func() ([]*krm.Object, error) { return shared, err }}
	}).objects()
	if err != nil {
		return nil, err
	}
	return objects[0], nil
}

func (p *DocumentPool) get(text []byte, create func() *document) *document {
	sum := crc32.ChecksumIEEE(text)
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, d := range p.bySum[sum] {
		if bytes.Equal(d.text, text) {
			return d
		}
	}
	if p.bySum == nil {
		p.bySum = map[uint32][]*document{}
	}
	d := create()
	p.bySum[sum] = append(p.bySum[sum], d)
	return d
}

// Differing returns the objects that only one of two packages has with the same bytes.
func Differing(old, now []Object) (onlyOld, onlyNew []Object) {
	without := func(objects, others []Object) []Object {
		known := make(map[*krm.Object]bool, len(others))
		for _, o := range others {
			known[o.Object] = true
		}
		return slices.DeleteFunc(slices.Clone(objects), func(o Object) bool { return known[o.Object] })
	}
	return without(old, now), without(now, old)
}
