package patch

import (
	"github.com/specialize/specialize/functions/internal/delivery"
	"github.com/specialize/specialize/functions/internal/pipeline"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"

	_ "embed"
	"errors"
)

//go:embed doc.md
var doc string

type settings struct {
	Stage string `key:"stage" enum:"before|after|both" default:"both" help:"Apply only the patches of this stage"`
}

// Function returns patch.
func Function() function.Function {
	info := function.Info{Name: pipeline.Patch, Summary: "Apply strategic merge and JSON 6902 patches, and take back those that have gone", Doc: doc}
	info.ReadsConfig, info.Stateless = true, true
	return function.New(info, run)
}

func run(c *function.Call[settings]) error {
	pkg := c.List.Packages()[0]
	var patches []Patch
	for _, item := range source(c.Config, pkg).Items() {
		item.Only("target", "patch", "stage", "optional", "name")
		patches = append(patches, read(item))
	}
	if c.List.Err() != nil || c.Config != nil && c.Config.Err() != nil {
		return nil //nolint:nilerr // the runner reports the faults of the list and the config
	}
	stages := []Stage{Before, After}
	if c.Settings.Stage != "both" {
		stages = []Stage{Stage(c.Settings.Stage)}
	}
	undo(c.List, pkg, After)
	if stages[0] == Before {
		delivery.Withdraw(pkg)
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
		c.NotReady(errors.Join(a.faults...))
		if stage == Before {
			c.Warn(a.lostCapacities())
		}
		if pkg.Kptfile != nil { // plain manifests are not rendered again
			a.record(pkg, stage)
		}
	}
	if c.Settings.Stage == string(After) {
		return delivery.Receive(c.List.Packages()[0])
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
