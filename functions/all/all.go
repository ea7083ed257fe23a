// Package all is the chain of the seven functions that specialize a Nephio package.
package all

import (
	_ "embed"

	"github.com/specialize/specialize/functions/dependency"
	"github.com/specialize/specialize/functions/dnn"
	"github.com/specialize/specialize/functions/iface"
	"github.com/specialize/specialize/functions/nad"
	"github.com/specialize/specialize/functions/nfdeploy"
	"github.com/specialize/specialize/functions/rails"
	"github.com/specialize/specialize/internal/alloc"
	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/alloc/peers"
	"github.com/specialize/specialize/lib/function"
)

//go:embed doc.md
var doc string

type (
	peerSettings = peers.Settings
	settings     struct {
		alloc.Settings
		peerSettings
	}
)

// Function returns all.
func Function() function.Function {
	steps := []function.Function{
		iface.Function(), dnn.Function(), allocate(), nad.Function(),
		iface.Answers(), dnn.Answers(), rails.Answers(), dependency.Function(), nfdeploy.Function(),
	}
	info := function.Info{
		Name: "all", Summary: "Specialize every package: interface, dnn, ipam, vlan, nad, dependency and nfdeploy", Doc: doc,
		Example: "specialize all upf --inject edge01.yaml",
	}
	return function.New(info, func(c *function.Call[settings]) error {
		for _, step := range steps {
			if !c.Report(step.Run(c.List, function.Input{Args: c.ArgsFor(step), Host: c.Host})) {
				break
			}
		}
		return nil
	})
}

// allocate is ipam and vlan in one step, so that the plans are settled once and a repair sees every claim.
func allocate() function.Function {
	return function.New(function.Info{Name: "ipam"}, func(c *function.Call[alloc.Settings]) error {
		return alloc.Run(c.Context, c.Settings, claims.Kinds{Addresses: true, VLANs: true})
	})
}
