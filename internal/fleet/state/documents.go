package state

import (
	"bytes"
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

// DocumentPool holds distinct documents. The zero value is ready, and many goroutines may use it.
type DocumentPool struct {
	mu     sync.Mutex
	byText map[string]*Document
}

// Document is a piece of text that is parsed when it is first needed.
type Document struct {
	// Objects returns the objects, which all users of the document share and must not change. Their Path is the file in
	// which the document was first seen.
	Objects func() ([]*krm.Object, error)
}

// Get returns the document with the given text.
func (p *DocumentPool) Get(file string, text []byte) *Document {
	p.mu.Lock()
	defer p.mu.Unlock()
	if d := p.byText[string(text)]; d != nil {
		return d
	}
	kept := string(text)
	d := &Document{Objects: sync.OnceValues(func() ([]*krm.Object, error) {
		list, err := krm.ReadFiles([]krm.File{{Path: file, Data: []byte(kept)}})
		if err != nil {
			return nil, err
		}
		return list.Items(), nil
	})}
	if p.byText == nil {
		p.byText = map[string]*Document{}
	}
	p.byText[kept] = d
	return d
}
