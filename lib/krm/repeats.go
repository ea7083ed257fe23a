package krm

import (
	"bytes"
	"hash/crc32"
	"sync"
)

// repeats lets a large tree parse each distinct document once. The sites of a fleet have most documents in common.
type repeats struct {
	mu     sync.Mutex
	bySum  map[uint32]*Object
	parsed int // the bytes of the distinct documents
}

var checksums = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

// read fills in a segment from an earlier one with the same text, or else with parse.
func (r *repeats) read(s *segment, name string, parse func() error) error {
	sum := crc32.Checksum(s.text, checksums())
	r.mu.Lock()
	first := r.bySum[sum]
	r.mu.Unlock()
	if first != nil && bytes.Equal(first.source.text, s.text) {
		o := *first
		o.Path = name
		s.objects = []*Object{&o}
		return nil
	}
	if err := r.count(len(s.text)); err != nil {
		return err
	}
	if err := parse(); err != nil {
		return err
	}
	// Only an object that is held as nothing but its text can be copied so.
	if len(s.objects) == 1 && s.wrapper == nil && s.objects[0].tree == nil && s.objects[0].marks == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.bySum[sum] = s.objects[0]
	}
	return nil
}

func (r *repeats) count(size int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.parsed += size
	if r.parsed > MaxInput {
		return TooLargeError{}
	}
	return nil
}
