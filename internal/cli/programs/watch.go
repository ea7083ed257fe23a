package programs

import (
	"fmt"
	"runtime/metrics"
	"time"
)

// Watch calls cancel if a script or a chart that runs in this process takes too long or too much memory, until stop is called.
// Counting a script's steps is not enough, since one step can copy a string of any size.
// growth is how much memory may be added meanwhile, beyond as much again as the run had before.
func (r *Runner) Watch(growth uint64, cancel func(reason string)) (stop func()) {
	const interval = 20 * time.Millisecond
	done := make(chan struct{})
	// Most scripts end before the first look.
	first := time.AfterFunc(interval, func() {
		deadline, limit := time.Now().Add(r.Limit), 2*heapSize()+growth
		for {
			select {
			case <-done:
				return
			case now := <-time.After(interval):
				if now.After(deadline) {
					cancel(fmt.Sprintf("it has not ended after the limit of %s; look for an endless loop, or raise --step-timeout", r.Limit))
				} else if heapSize() > limit {
					cancel(fmt.Sprintf("it takes more memory than the limit of %d MiB; look for an endless loop", growth>>20))
				}
			}
		}
	})
	return func() {
		first.Stop()
		close(done)
	}
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
