// Specialize turns a blueprint package and the facts about a site into a package that is ready to deploy there.
package main

import (
	"os"
	"runtime/debug"

	"github.com/specialize/specialize"
)

func main() {
	// A run makes much short-lived garbage, so it collects less often than Go's default would, until it nears 1 GiB.
	// This is here and not in specialize.Main, so that a program which embeds the command line keeps its own settings.
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(150)
		debug.SetMemoryLimit(800 << 20)
	}
	os.Exit(specialize.Main(specialize.Extras{}))
}
