package programs

import (
	"fmt"
	"runtime/metrics"
	"time"

	"github.com/specialize/specialize/lib/driver"
)

// Watch calls cancel if a script or a chart that runs in this process takes too long or too much memory, until stop is called.
// Counting a script's steps is not enough, since one step can copy a string of any size.
// growth is how much memory may be added meanwhile, beyond the garbage that the rest of the run can make.
func (r *Runner) Watch(growth uint64, cancel func(reason string)) (stop func()) {
	done := make(chan struct{})
	// Most scripts end before the first look.
	first := time.AfterFunc(driver.WatchInterval, func() {
		deadline, limit := time.Now().Add(r.Limit), max(2*heapSize(), heapGoal())+growth
		for {
			select {
			case <-done:
				return
			case now := <-time.After(driver.WatchInterval):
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

// heapSize counts stacks too, since a chart can recurse without end.
func heapSize() uint64 {
	return metric("/memory/classes/heap/objects:bytes") + metric("/memory/classes/heap/stacks:bytes")
}

// heapGoal returns the size at which the collector runs next. It returns 0 if the collector is switched off.
func heapGoal() uint64 {
	if goal := metric("/gc/heap/goal:bytes"); goal < 1<<40 {
		return goal
	}
	return 0
}

func metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
