// Package expand turns PackageVariants into site packages.
package expand

import (
	_ "embed"

	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/variant"
	"github.com/specialize/specialize/lib/function"
)

//go:embed doc.md
var doc string

type settings struct {
	Prune bool `key:"prune" help:"Remove the packages whose variant is gone"`
}

// Function returns expand.
func Function() function.Function {
	return function.New(function.Info{
		Name: "expand", Summary: "Turn PackageVariants into site packages, as Porch would", Doc: doc, SeesBlueprints: true,
	}, run)
}

func run(c *function.Call[settings]) error {
	packages := c.List.Packages()
	var variants []*variant.Variant
	wanted := map[string]bool{}
	for _, o := range nephioapi.PackageVariant.In(packages[0]) {
		v := variant.Read(o)
		variants, wanted[v.Dir()] = append(variants, v), true
	}
	if err := c.List.Err(); err != nil {
		return err
	}
	variant.WarnOfSets(c.Context, packages[0])
	expander := variant.NewExpander(packages[0], variant.BlueprintsIn(packages))
	expander.Prepare(c.Context, variants)
	for _, pkg := range packages[1:] {
		switch ours := variant.IsExpanded(pkg); {
		case !ours && wanted[pkg.Dir]:
			c.Fail(pkg.Kptfile.Errorf("is in the folder of a variant's package, and expand did not write it; move it away"))
		case ours && !wanted[pkg.Dir] && !c.Settings.Prune:
			c.Fail(pkg.Kptfile.Errorf("has no variant any more; run once with prune=true to remove the package"))
		case ours:
			for _, o := range pkg.Tree() {
				o.Remove()
			}
		}
	}
	if c.Failed() {
		return nil
	}
	for _, v := range variants {
		c.List.Add(expander.Expand(v, true).Items()...)
	}
	return nil
}
