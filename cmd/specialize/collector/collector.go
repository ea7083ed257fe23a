// Package collector tunes Go's garbage collector for the stock binary. It is a package of its own, with few imports, so
// that it starts before Helm's and Kubernetes' libraries, which make garbage as they start. A program that embeds the
// command line keeps its own settings.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
)

// A run on one package ends before its first collection, at 40 MB. A larger run makes much short-lived garbage, so it
// collects less often than Go's default would, until it nears 1 GiB.
func init() { //nolint:gochecknoinits // main would be too late
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(1000)
	debug.SetMemoryLimit(800 << 20)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 150)
}
