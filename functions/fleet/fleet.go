// Package fleet turns a topology into a finished package for each function and site.
//
// It is the chain of nf-topology, expand, render and audit, but never holds every site's objects at once. It passes over
// the sites up to three times (for their claims, their addresses and their peers), and between passes keeps only plain
// values and encoded output. Each site is rendered alone with its slice, just as Porch would render it.
package fleet

import (
	_ "embed"

	"github.com/specialize/specialize/functions/internal/claims"
	"github.com/specialize/specialize/functions/internal/peers"
	"github.com/specialize/specialize/functions/internal/pipeline"
	"github.com/specialize/specialize/functions/internal/planner"
	"github.com/specialize/specialize/functions/internal/topology"
	"github.com/specialize/specialize/functions/internal/variant"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

type (
	peerSettings     = peers.Settings
	topologySettings = topology.Settings
	settings         struct {
		Output string `key:"output" enum:"packages|variants" default:"packages" help:"Write deployable packages to sites/, or PackageVariants and their slices to variants/"`
		Prune  bool   `key:"prune" once:"true" help:"Allow the run to remove site packages, or to cut one off from all its peers"`
		peerSettings
		topologySettings
		planner.Repairs
	}
)

// Function returns fleet. A blueprint's pipeline may name any of the steps, among which must be `all`, `interface` and `dnn`.
func Function(steps []function.Function) function.Function {
	runner := pipeline.NewRunner(steps)
	info := function.Info{Name: "fleet", Summary: "Turn a topology into a finished package for each function and site", Doc: doc, SeesBlueprints: true}
	return function.New(info, func(c *function.Call[settings]) error {
		r := &run{Call: c, runner: runner}
		if r.stages(r.layOut) { // which clones nothing, so what it finds under sites/ is no blueprint's fault
			r.stages(r.gatherClaims, r.allocate, r.render, r.audit, r.write)
			c.Revise(r.blameBlueprints)
		}
		return nil
	})
}

// stages runs each until one fails, and reports whether none did.
func (r *run) stages(stages ...func() error) bool {
	for _, stage := range stages {
		if err := stage(); err != nil || r.Failed() || r.List.Err() != nil {
			r.Fail(err)
			return false
		}
	}
	return true
}

// run is one run of fleet.
type run struct {
	*function.Call[settings]
	runner pipeline.Runner

	root     *krm.Package
	expander *variant.Expander
	links    *topology.Links
	labels   map[string]map[string]string // of the clusters
	earlier  *earlier
	units    []*unit
	book     *planner.Book
	own      *claims.Claims // the root's
	index    *peers.Index
	wanted   map[string][]krm.Type // what Dependencies ask of each package name
	summary  summary
	progress progress
}

func (r *run) forPorch() bool { return r.Settings.Output == "variants" }
