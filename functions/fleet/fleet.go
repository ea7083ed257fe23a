// Package fleet turns blueprints and the facts about each site into the packages that each cluster runs.
package fleet

import (
	_ "embed"

	"github.com/specialize/specialize/functions/internal/engine"
	"github.com/specialize/specialize/functions/internal/numberpool"
	"github.com/specialize/specialize/functions/internal/override"
	"github.com/specialize/specialize/functions/internal/pipeline"
	"github.com/specialize/specialize/lib/function"
)

//go:embed doc.md
var doc string

// Function returns fleet. A blueprint's pipeline may name any of the steps, among which must be `all`, `interface` and `dnn`.
func Function(steps []function.Function) function.Function {
	runner := pipeline.NewRunner(steps)
	info := function.Info{
		Name: "fleet", Summary: "Turn blueprints and the facts about each site into the packages that each cluster runs", Doc: doc,
		SeesBlueprints: true, Generates: true, StoresSettings: true, RunsSteps: true, Resources: []function.Resource{override.Resource(), numberpool.Resource()},
	}
	return function.New(info, func(c *function.Call[engine.Settings]) error {
		engine.Run(c.Context, c.Settings, runner)
		return nil
	})
}
