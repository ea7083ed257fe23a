package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector suits the garbage collector to a run that makes much garbage, unless the user has tuned it: it collects
// once the heap has grown by 64 MB or by half of what is live, whichever is more. So a small run hardly collects, and a
// large one stays lean. The runtime has no setting for the fixed part, so the percentage is set anew after each
// collection. A ballast would be simpler, but takes address space that `ulimit -v` counts.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		setHeadroom(struct{}{})
	}
}

func setHeadroom(struct{}) {
	const headroom, runtimeMinimum = 64 << 20, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(50, int(100*headroom/max(live[0].Value.Uint64(), runtimeMinimum))))
	runtime.AddCleanup(new(*byte), setHeadroom, struct{}{}) // garbage from the start, so the next collection calls this
}
