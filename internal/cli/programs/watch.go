package programs

import (
	"fmt"
	"runtime/metrics"
	"time"
)

// maxGrowth is how much memory may be added while one script runs, beyond as much again as the run had before it.
const maxGrowth = 1 << 30

// Watch calls cancel if a script that runs in this process takes too long or too much memory, until stop is called.
// Counting a script's steps is not enough, since one step can copy a string of any size.
func (r *Runner) Watch(cancel func(reason string)) (stop func()) {
	const interval = 20 * time.Millisecond
	done := make(chan struct{})
	// Most scripts end before the first look.
	first := time.AfterFunc(interval, func() {
		deadline, limit := time.Now().Add(r.Limit), 2*heapSize()+maxGrowth
		for {
			select {
			case <-done:
				return
			case now := <-time.After(interval):
				if now.After(deadline) {
					cancel(fmt.Sprintf("it has not ended after the limit of %s; look for an endless loop, or raise --step-timeout", r.Limit))
				} else if heapSize() > limit {
					cancel(fmt.Sprintf("it takes more memory than the limit of %d GiB; look for an endless loop", maxGrowth>>30))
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
