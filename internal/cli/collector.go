package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector suits the garbage collector to a run that makes much garbage, unless the user has tuned it. The runtime
// has no setting for a number of bytes, so the percentage is set anew after each collection. A ballast would be
// simpler, but takes address space that `ulimit -v` counts.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		setHeadroom(struct{}{})
	}
}

func setHeadroom(struct{}) {
	const runtimeMinimum, runtimeOverhead = 4 << 20, 32 << 20
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	live, allocated := int64(max(samples[0].Value.Uint64(), runtimeMinimum)), int64(samples[1].Value.Uint64())
	room := headroom(live, allocated)
	debug.SetGCPercent(int(100 * room / live))
	// The next call may come late, and a high percentage of a heap that has grown meanwhile would be far too much.
	debug.SetMemoryLimit((live+room)*5/4 + runtimeOverhead)
	runtime.AddCleanup(new(*byte), setHeadroom, struct{}{}) // garbage from the start, so the next collection calls this
}

// headroom is how far the heap may grow before the next collection. With 64 MB a small run hardly collects, and with
// half of what is live a large one stays lean. A long run, such as a large fleet's, would spend a third of its time
// collecting at that rate, so it earns more room as it goes, while the heap stays well below 1 GiB.
func headroom(live, allocated int64) int64 {
	const least, roomyHeap, longRun = 64 << 20, 600 << 20, 1500 << 20
	return max(least, live/2, min((allocated-longRun)/4, roomyHeap-live))
}
