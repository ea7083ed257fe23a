// Package parallel spreads independent work over the machine's cores, with the same outcome as a plain loop.
package parallel

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do for 0 to n-1, and returns the errors joined in that order. A panic in do becomes an error, since no
// caller could recover it from another goroutine.
func Each(n int, do func(i int) error) error {
	errs := make([]error, n)
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			errs[i] = Guard(func() error { return do(i) })
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	return errors.Join(errs...)
}

// Guard calls do, and turns a panic into an error that starts with "internal error".
func Guard(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v; please report it with the input that caused it", cause)
		}
	}()
	return do()
}
