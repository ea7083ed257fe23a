// Package expand turns PackageVariants into site packages.
package expand

import (
	_ "embed"

	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/render"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/function"
)

//go:embed doc.md
var doc string

type settings struct {
	Prune layout.Coverage `key:"prune" type:"names" help:"Remove the packages whose variant is gone: all with true, or <cluster>, <cluster>/<package> or */<package>"`
}

// Function returns expand.
func Function() function.Function {
	return function.New(function.Info{
		Name: "expand", Summary: "Turn PackageVariants into site packages, as Porch would", Doc: doc, SeesBlueprints: true,
		Example: "specialize expand fleet",
	}, run)
}

func run(c *function.Call[settings]) error {
	packages := c.List.Packages()
	var variants []*porch.Variant
	for _, o := range nephio.PackageVariant.In(packages[0]) {
		variants = append(variants, porch.ReadVariant(o))
	}
	if err := c.List.Err(); err != nil {
		return err
	}
	fleet := place.Read(c.Context, packages, place.Settings{})
	placements := fleet.Place(c.Context, variants)
	fleet.LookUpNumbers(c.Context, placements)
	if c.Failed() || c.List.Err() != nil {
		return nil //nolint:nilerr // the runner reports the list's faults
	}
	fleet.Check(c.Context, placements)
	cloner := render.New(c.Context, pipeline.Runner{}, packages[0], placements)
	wanted := map[string]bool{}
	for _, p := range placements {
		wanted[p.Dir()] = true
	}
	for _, pkg := range packages[1:] {
		site, _ := layout.InSites(pkg.Dir)
		switch ours := porch.IsExpanded(pkg); {
		case !ours && wanted[pkg.Dir]:
			c.Fail(pkg.Kptfile.Errorf("is in the folder of a variant's package, and expand did not write it; move it away"))
		case ours && !wanted[pkg.Dir] && !c.Settings.Prune.Covers(site.Cluster, site.Package):
			c.Fail(pkg.Kptfile.Errorf("has no variant any more; run once with --prune=%s to remove the package", site.Name()))
		case ours:
			for _, o := range pkg.Tree() {
				o.Remove()
			}
		}
	}
	if c.Failed() {
		return nil
	}
	for _, p := range placements {
		c.List.Add(cloner.Expand(p).Items()...)
	}
	return nil
}
