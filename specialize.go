// Package specialize is the entry point of the command line, for the stock binary and for one with more functions.
package specialize

import (
	"os"

	"github.com/specialize/specialize/functions"
	"github.com/specialize/specialize/internal/cli"
)

// Extras is what a binary has beyond the built-in functions.
type Extras = functions.Extras

// Main runs the command line on the process's arguments and streams, and returns the exit code.
func Main(extras Extras) int {
	return cli.Run(functions.List(extras), os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
}
