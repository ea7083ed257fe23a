package patch

import (
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Run applies the patches of a stage, or of "both", to the top package, and takes back those that have gone.
func Run(c *function.Context, only string) error {
	pkg := c.List.Packages()[0]
	var patches []Patch
	for _, item := range source(c.Config, pkg).Items() {
		item.Only("target", "patch", "stage", "optional", "name", "written")
		patches = append(patches, read(item))
	}
	if c.List.Err() != nil || c.Config != nil && c.Config.Err() != nil {
		return nil //nolint:nilerr // the runner reports the faults of the list and the config
	}
	stages := []Stage{Before, After}
	if only != "both" {
		stages = []Stage{Stage(only)}
	}
	undo(c.List, pkg, After)
	if stages[0] == Before {
		porch.Withdraw(pkg)
		undo(c.List, pkg, Before)
	}
	for _, stage := range stages {
		a := newApplication(c.List)
		for _, p := range patches {
			if p.Stage != stage {
				continue
			}
			if err := a.apply(p); err != nil {
				return err
			}
		}
		if stage == Before {
			c.Fail(a.lostCapacities())
		}
		if pkg.Kptfile != nil { // plain manifests are not rendered again
			a.record(pkg, stage)
		}
	}
	if only == string(After) {
		return porch.Receive(c.List.Packages()[0])
	}
	return nil
}

// listType is the kind of the function's config, and of the object in which a package gets its Overrides' patches.
func listType() krm.Type { return krm.Type{APIVersion: function.APIVersion, Kind: "Patch"} }

const listName = "site-patches"

// source returns the list of patches: the config's, or else the package's own, or else its slice's.
func source(config *krm.Object, pkg *krm.Package) krm.Field {
	if config != nil && !config.Is(krm.ConfigMap()) {
		if !config.Is(listType()) {
			config.Root().Failf("cannot configure patch; use a Patch of %s, with the patches in spec.patches", function.APIVersion)
		}
		config.Root().Only("apiVersion", "kind", "metadata", "spec", "stage")
		config.Get("spec").Only("stage", "patches")
		if patches := config.Get("spec", "patches"); patches.Exists() {
			return patches
		}
	} else if config != nil {
		config.Get("data").Only("stage")
	}
	if own := Given(pkg); own != nil {
		return own.Get("spec", "patches")
	}
	return InSlice(pkg)
}
