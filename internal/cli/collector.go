package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector suits the garbage collector to a run that makes much garbage, unless the user has tuned it: it collects
// once the heap has grown by half of what is live plus 48 MB, so a small run hardly collects and a large one stays lean.
// The runtime has no setting for the fixed part. It comes from a block that counts as live, and takes no memory since
// it is never touched. Call the result when the run is over.
func tuneCollector() (done func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	debug.SetGCPercent(50)
	ballast := make([]byte, 96<<20)
	return func() { runtime.KeepAlive(ballast) }
}
