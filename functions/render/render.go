// Package render is the embedded host: it runs packages' own pipelines with the built-in functions.
package render

import (
	_ "embed"

	"github.com/specialize/specialize/internal/alloc"
	"github.com/specialize/specialize/internal/alloc/peers"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

type (
	peerSettings = peers.Settings
	settings     struct {
		alloc.Settings
		peerSettings
		Kustomize bool `key:"kustomize" help:"Build the kustomization at the top of a package after its pipeline; on a folder this needs -o"`
	}
)

// Function returns render. A pipeline may name any of the steps, among which must be `all`.
func Function(steps []function.Function) function.Function {
	runner := pipeline.NewRunner(steps)
	info := function.Info{
		Name: "render", Summary: "Run packages' own Kptfile pipelines with the built-in functions, without containers", Doc: doc, RunsSteps: true,
		Example: "specialize render blueprints/upf -o edge01/upf --inject edge01.yaml",
	}
	return function.New(info, func(c *function.Call[settings]) error {
		if len(c.List.Items()) > 0 && len(c.List.Of(krm.Kptfile())) == 0 {
			return nephio.ErrNoKptfile(c.List.Items()[0])
		}
		plan, err := runner.Plan(c.List)
		if err != nil || c.List.Err() != nil {
			return err
		}
		all, _ := runner.Function(pipeline.All)
		plan.Host, plan.Args = c.Host, c.ArgsFor(all)
		plan.Host.Renamed = c.Settings.FormerNames()
		// A repair is made by `all`, even where no package is left that would run it.
		plan.HasAll = plan.HasAll || c.Settings.Any()
		if c.Report(plan.Before()) && c.Report(plan.Finish()) && c.Settings.Kustomize {
			return kustomize(c.Context, plan)
		}
		return nil
	})
}

func kustomize(c *function.Context, plan *pipeline.Plan) error {
	for _, pkg := range plan.Kustomized() {
		if disk := c.Host.Driver.Folder; disk != nil && disk.InPlace() {
			return pkg.Kptfile.Errorf("would lose its kustomization and its sources to what they build; give -o OUT with kustomize=true")
		}
		c.Report(plan.Kustomize(pkg))
	}
	return nil
}
