// Package all is the chain of the seven functions that specialize a Nephio package.
package all

import (
	_ "embed"

	"github.com/specialize/specialize/functions/dependency"
	"github.com/specialize/specialize/functions/dnn"
	"github.com/specialize/specialize/functions/iface"
	"github.com/specialize/specialize/functions/internal/peers"
	"github.com/specialize/specialize/functions/internal/planner"
	"github.com/specialize/specialize/functions/ipam"
	"github.com/specialize/specialize/functions/nad"
	"github.com/specialize/specialize/functions/nfdeploy"
	"github.com/specialize/specialize/functions/vlan"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

type (
	peerSettings = peers.Settings
	settings     struct {
		planner.Settings
		peerSettings
	}
)

// Function returns all.
func Function() function.Function {
	steps := []function.Function{
		iface.Function(), dnn.Function(), ipam.Function(), vlan.Function(), nad.Function(),
		iface.Answers(), dnn.Answers(), dependency.Function(), nfdeploy.Function(),
	}
	info := function.Info{Name: "all", Summary: "Specialize every package: interface, dnn, ipam, vlan, nad, dependency and nfdeploy", Doc: doc}
	return function.New(info, func(c *function.Call[settings]) error {
		for _, step := range steps {
			if !c.Report(step.Run(c.List, function.Input{Args: c.ArgsFor(step), Host: c.Host})) {
				break
			}
			shrink(c.List.Items())
		}
		return nil
	})
}

// shrink keeps a large input from holding the trees of all steps at once. Kptfiles stay: every step edits them, and
// render holds on to their pipelines.
func shrink(objects []*krm.Object) {
	const many = 8000
	if len(objects) < many {
		return
	}
	for _, o := range objects {
		if !o.Is(krm.Kptfile()) {
			o.Shrink()
		}
	}
}
