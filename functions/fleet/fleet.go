// Package fleet turns blueprints and the facts about each site into the packages that each cluster runs.
package fleet

import (
	_ "embed"

	"github.com/specialize/specialize/internal/fleet"
	"github.com/specialize/specialize/internal/fleet/app"
	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/function"
)

//go:embed doc.md
var doc string

// Function returns fleet. A blueprint's pipeline may name any of the steps, among which must be `all`, `interface` and `dnn`.
func Function(steps []function.Function) function.Function {
	runner := pipeline.NewRunner(steps)
	info := function.Info{
		Name: "fleet", Summary: "Turn blueprints and the facts about each site into the packages that each cluster runs", Doc: doc,
		SeesBlueprints: true, Generates: true, StoresSettings: true, RunsSteps: true,
		Resources: []function.Resource{app.Resource(), override.Resource(), networks.NumberPoolResource()},
		Example:   "specialize fleet . --check\nspecialize fleet . --prune=edge03/upf\nspecialize fleet .",
	}
	return function.New(info, func(c *function.Call[fleet.Settings]) error {
		fleet.Run(c.Context, c.Settings, runner)
		return nil
	})
}
