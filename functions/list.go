// Package functions holds the one list of the built-in functions. Each has a folder of its own below this one.
package functions

import (
	"github.com/specialize/specialize/functions/mnnvl"
	"github.com/specialize/specialize/functions/nodetemplate"
	"github.com/specialize/specialize/functions/setnamespace"
	"github.com/specialize/specialize/lib/function"
)

// Extras is what another program adds to the built-in functions.
type Extras struct {
	// Functions become subcommands, and steps that render and fleet can run.
	Functions []function.Function
}

// List returns every function.
func List(extras Extras) []function.Function {
	steps := []function.Function{
		setnamespace.Function(),
		mnnvl.Function(),
		nodetemplate.Function(),
	}
	return append(steps, extras.Functions...)
}
