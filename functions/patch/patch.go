// Package patch applies strategic merge and JSON 6902 patches to a package.
package patch

import (
	_ "embed"

	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/internal/pipeline/patch"
	"github.com/specialize/specialize/lib/function"
)

//go:embed doc.md
var doc string

type settings struct {
	Stage string `key:"stage" enum:"before|after|both" default:"both" help:"Apply only the patches of this stage"`
}

// Function returns patch.
func Function() function.Function {
	info := function.Info{
		Name:        pipeline.Patch,
		Summary:     "Apply strategic merge and JSON 6902 patches, and take back those that have gone",
		Doc:         doc,
		ReadsConfig: true,
		Stateless:   true,
		Example:     "specialize patch shop --fn-config patches.yaml",
	}
	return function.New(info, func(c *function.Call[settings]) error { return patch.Run(c.Context, c.Settings.Stage) })
}
