// Package functions holds the one list of the built-in functions. Each has a folder of its own below this one.
package functions

import (
	"slices"

	"github.com/specialize/specialize/functions/adopt"
	"github.com/specialize/specialize/functions/all"
	"github.com/specialize/specialize/functions/audit"
	"github.com/specialize/specialize/functions/bootstrap"
	catalog "github.com/specialize/specialize/functions/catalog"
	"github.com/specialize/specialize/functions/catalog/applyreplacements"
	"github.com/specialize/specialize/functions/catalog/setnamespace"
	"github.com/specialize/specialize/functions/dependency"
	"github.com/specialize/specialize/functions/dnn"
	"github.com/specialize/specialize/functions/expand"
	"github.com/specialize/specialize/functions/fleet"
	"github.com/specialize/specialize/functions/hypernode"
	"github.com/specialize/specialize/functions/iface"
	"github.com/specialize/specialize/functions/ipam"
	"github.com/specialize/specialize/functions/kubeversion"
	"github.com/specialize/specialize/functions/mnnvl"
	"github.com/specialize/specialize/functions/nad"
	"github.com/specialize/specialize/functions/nfdeploy"
	"github.com/specialize/specialize/functions/nftopology"
	"github.com/specialize/specialize/functions/nodenetwork"
	"github.com/specialize/specialize/functions/nodetemplate"
	"github.com/specialize/specialize/functions/patch"
	"github.com/specialize/specialize/functions/rails"
	"github.com/specialize/specialize/functions/render"
	"github.com/specialize/specialize/functions/status"
	"github.com/specialize/specialize/functions/vlan"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/topology"
)

// Extras is what another program adds to the built-in functions.
type Extras struct {
	// Functions become subcommands, and steps that render and fleet can run. One that has the name of a built-in
	// function or command takes its place.
	Functions []function.Function
	// Providers become sources of the hypernode function.
	Providers []topology.Source
}

// List returns every function.
func List(extras Extras) []function.Function {
	steps := []function.Function{
		iface.Function(),
		dnn.Function(),
		ipam.Function(),
		vlan.Function(),
		nad.Function(),
		nodenetwork.Function(),
		dependency.Function(),
		nfdeploy.Function(),
		all.Function(),
		applyreplacements.Function(),
		setnamespace.Function(),
		patch.Function(),
		nftopology.Function(),
		expand.Function(),
		audit.Function(),
		status.Function(),
		bootstrap.Function(),
		kubeversion.Function(),
		mnnvl.Function(),
		hypernode.Function(extras.Providers...),
		nodetemplate.Function(),
		rails.Function(),
	}
	steps = append(steps, catalog.List()...)
	// A program may have had a function of its own before one of that name was built in.
	steps = slices.DeleteFunc(steps, func(builtIn function.Function) bool {
		return slices.ContainsFunc(extras.Functions, func(own function.Function) bool { return own.Name == builtIn.Name })
	})
	steps = append(steps, extras.Functions...)
	// These three work on pipelines, in which any of the others may be a step.
	return append(slices.Clip(steps), render.Function(steps), fleet.Function(steps), adopt.Function(steps))
}
