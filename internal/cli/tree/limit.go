package tree

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// budget is how many more bytes one run may read.
type budget struct{ left atomic.Int64 }

func newBudget() *budget {
	b := &budget{}
	b.left.Store(krm.MaxInput)
	return b
}

// ReadFile reads a file that the user named, and refuses one past the limit on input.
func ReadFile(name string) ([]byte, error) { return newBudget().readFile(name) }

// ReadAll reads a stream, and refuses one past the limit on input.
func ReadAll(r io.Reader) ([]byte, error) { return newBudget().readAll(r) }

func (b *budget) readFile(name string) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := b.readAll(f)
	return data, errors.Join(err, f.Close())
}

// readAll reads in chunks, so that a refusal needs no more memory than the limit. A file's first chunk is all of it.
func (b *budget) readAll(r io.Reader) ([]byte, error) {
	const smallest, largest = 64 << 10, 8 << 20
	size := int64(smallest)
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			if info.Size() > b.left.Load() {
				return nil, krm.TooLargeError{}
			}
			size = info.Size() + 1
		}
	}
	var chunks [][]byte
	for ; ; size = min(2*size, largest) {
		chunk := make([]byte, size)
		n, err := io.ReadFull(r, chunk)
		if b.left.Add(-int64(n)) < 0 {
			return nil, krm.TooLargeError{}
		}
		chunks = append(chunks, chunk[:n])
		switch ended := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); {
		case ended && len(chunks) == 1:
			return chunks[0], nil
		case ended:
			return bytes.Join(chunks, nil), nil
		case err != nil:
			return nil, err
		}
	}
}

// maxOutput is the most bytes of distinct generated files that a run reads in order to parse them.
const maxOutput = 4 << 30

// loader reads a tree's files. A fleet's generated files do not count against the limit on input, and equal ones share
// their memory.
type loader struct {
	tree  *Tree
	input *budget

	mu         sync.Mutex
	seed       maphash.Seed
	output     map[uint64][]byte
	outputSize int64
}

func newLoader(t *Tree) *loader {
	return &loader{tree: t, input: newBudget(), seed: maphash.MakeSeed(), output: map[uint64][]byte{}}
}

func (l *loader) load(file string, isOutput bool) (data []byte, err error) {
	if !isOutput {
		return l.input.readFile(l.tree.abs(file))
	}
	err = l.tree.borrow(file, func(text []byte) error {
		sum := maphash.Bytes(l.seed, text)
		l.mu.Lock()
		defer l.mu.Unlock()
		data = l.output[sum]
		if data != nil && bytes.Equal(data, text) {
			return nil
		}
		l.outputSize += int64(len(text))
		if l.outputSize > maxOutput {
			return fmt.Errorf("the distinct files under %s/ are larger than the limit of %d GiB; split the fleet", layout.Sites, maxOutput>>30)
		}
		data = append([]byte{}, text...)
		l.output[sum] = data
		return nil
	})
	return data, err
}
