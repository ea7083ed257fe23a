package driver

import (
	"sync"
	"sync/atomic"
)

// Memory keeps values for the length of one run. Many goroutines may use it. A nil Memory keeps nothing.
type Memory struct{ values sync.Map }

// Remember returns what compute gave for a key. Only the first caller computes it, and the others wait for that.
// Keys must be comparable, and of a type that stands for one sort of value.
func Remember[K comparable, V any](m *Memory, key K, compute func() V) V {
	if m == nil {
		return compute()
	}
	once, _ := m.values.LoadOrStore(key, sync.OnceValue(compute))
	return once.(func() V)()
}

// Fuse holds the error of work that did not end by itself. The other sites then fail with that error at once, and do
// not each wait for the limit.
type Fuse struct{ blown atomic.Pointer[error] }

// FuseFor returns the fuse of the work that a key stands for.
func FuseFor[K comparable](m *Memory, key K) *Fuse {
	type fuseKey struct{ key K }
	return Remember(m, fuseKey{key}, func() *Fuse { return &Fuse{} })
}

// Blow keeps the error, unless the fuse has one. It returns the one that is kept.
func (f *Fuse) Blow(err error) error {
	f.blown.CompareAndSwap(nil, &err)
	return f.Err()
}

// Err returns the error that has blown the fuse, or nil.
func (f *Fuse) Err() error {
	if err := f.blown.Load(); err != nil {
		return *err
	}
	return nil
}
