// Package fleet turns blueprints and the facts about each site into the packages that each cluster runs.
package fleet

import (
	_ "embed"

	"github.com/specialize/specialize/functions/internal/engine"
	"github.com/specialize/specialize/functions/internal/pipeline"
	"github.com/specialize/specialize/lib/function"
)

//go:embed doc.md
var doc string

// Function returns fleet. A blueprint's pipeline may name any of the steps, among which must be `all`, `interface` and `dnn`.
func Function(steps []function.Function) function.Function {
	runner := pipeline.NewRunner(steps)
	info := function.Info{
		Name: "fleet", Summary: "Turn a topology into a finished package for each function and site", Doc: doc,
		SeesBlueprints: true, Generates: true,
	}
	return function.New(info, func(c *function.Call[engine.Settings]) error {
		engine.Run(c.Context, c.Settings, runner)
		return nil
	})
}
