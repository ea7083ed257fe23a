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

// FirstTimeout holds the error of work that did not end by itself. The other sites then fail with that error at once,
// and do not each wait for the limit.
type FirstTimeout struct{ err atomic.Pointer[error] }

// FirstTimeoutOf returns the one for the work that a key stands for.
func FirstTimeoutOf[K comparable](m *Memory, key K) *FirstTimeout {
	type timeoutKey struct{ key K }
	return Remember(m, timeoutKey{key}, func() *FirstTimeout { return &FirstTimeout{} })
}

// Keep stores the error, unless there is one already. It returns the one that is stored.
func (t *FirstTimeout) Keep(err error) error {
	t.err.CompareAndSwap(nil, &err)
	return t.Err()
}

// Err returns the stored error, or nil.
func (t *FirstTimeout) Err() error {
	if err := t.err.Load(); err != nil {
		return *err
	}
	return nil
}
