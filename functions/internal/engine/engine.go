// Package engine takes a fleet through its stages:
//
//	inputs → placements → demands → plans → rendered packages → changes → files
//
// Each stage has a package of its own beside this one. The engine decides their order, spreads the work over the cores,
// and manages memory: it never holds every site's objects at once. It passes over the sites up to three times, for their
// demands, their addresses and their peers, and between passes keeps only plain values and encoded output.
package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/changes"
	"github.com/specialize/specialize/functions/internal/coverage"
	"github.com/specialize/specialize/functions/internal/earlier"
	"github.com/specialize/specialize/functions/internal/ledger"
	"github.com/specialize/specialize/functions/internal/output"
	"github.com/specialize/specialize/functions/internal/peers"
	"github.com/specialize/specialize/functions/internal/pipeline"
	"github.com/specialize/specialize/functions/internal/placement"
	"github.com/specialize/specialize/functions/internal/planner"
	"github.com/specialize/specialize/functions/internal/renderer"
	"github.com/specialize/specialize/functions/internal/survey"
	"github.com/specialize/specialize/functions/internal/topology"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

type (
	peerSettings     = peers.Settings
	topologySettings = topology.Settings
)

// Settings holds the settings of fleet.
type Settings struct {
	Output    string       `key:"output" enum:"packages|variants" default:"packages" help:"Write deployable packages to sites/, or PackageVariants and their slices to variants/"`
	Prune     coverage.Set `key:"prune" once:"true" type:"names" help:"Allow packages to go, or to lose all their peers: all with true, or <cluster>, <cluster>/<package> or */<package>"`
	Kustomize bool         `key:"kustomize" help:"Build the kustomization at the top of a blueprint, after its pipeline"`
	peerSettings
	topologySettings
	planner.Repairs
}

// ForPlacement returns the settings of the first stage.
func (s Settings) ForPlacement() placement.Settings {
	return placement.Settings{Settings: s.topologySettings, Scope: s.Scope}
}

// run is one run of the engine.
type run struct {
	*function.Context
	Settings Settings
	runner   pipeline.Runner

	before *earlier.Folder
	fleet  *placement.Fleet
	labels map[string]map[string]string // of the clusters
	// links is as the run leaves them, and oldLinks as it found them.
	links, oldLinks *topology.Links
	renderer        *renderer.Renderer
	output          output.Output
	units           []*unit
	// nodeNetworks become units once the others are rendered.
	nodeNetworks []placement.NodeNetwork
	book         *planner.Book
	index        *peers.Index
	wanted       map[string][]krm.Type // what Dependencies ask of each package name
	outcome      ledger.Outcome
	changes      changes.List
	progress     progress
}

// Run brings a fleet's output up to date with its inputs. It reports to c.
func Run(c *function.Context, settings Settings, runner pipeline.Runner) {
	r := &run{Context: c, Settings: settings, runner: runner}
	if r.stages(r.place) { // which clones nothing, so what it finds under sites/ is no blueprint's fault
		r.stages(r.readDemands, r.checkOverridesNetworks, r.askForNumbers, r.plan, r.giveNumbers, r.render, r.checkPatches, r.renderNodeNetworks, r.audit, r.complete, r.gate, r.write)
		c.Revise(r.blame)
	}
}

// stages runs each until one fails, and reports whether none did.
func (r *run) stages(stages ...func() error) bool {
	for _, stage := range stages {
		if err := stage(); err != nil || r.stopped() {
			r.Fail(err)
			return false
		}
	}
	return true
}

func (r *run) stopped() bool { return r.Failed() || r.List.Err() != nil }

func (r *run) forPorch() bool { return r.Settings.Output == "variants" }

// audit holds what was rendered against the plans.
func (r *run) audit() error {
	var surveyed []*survey.Package
	for _, u := range r.units {
		surveyed = append(surveyed, u.surveyed...)
		u.demands = nil
	}
	if len(r.before.HandKept) > 0 {
		r.Warn(survey.Twins(surveyed))
	}
	return survey.Check(surveyed, r.book.Plans())
}

func (r *run) complete() error { return r.output.Complete(r.entries()) }

func (r *run) entries() []*output.Entry {
	var entries []*output.Entry
	for _, u := range r.units {
		if u.entry != nil {
			entries = append(entries, u.entry)
		}
	}
	return entries
}

// write puts the output in the place of the earlier one.
func (r *run) write() error {
	entries := r.entries()
	if err := r.output.Finish(entries, r.emptiedClusters(entries)); err != nil {
		return err
	}
	r.Notef("%s", r.summary(entries))
	return nil
}

// emptiedClusters returns the clusters that have no package and keep an empty kustomization, so that their agents
// prune what they ran. A renamed cluster is not among them, since its agent would prune the live site.
func (r *run) emptiedClusters(entries []*output.Entry) []string {
	emptied := maps.Clone(r.before.Deploys)
	hasPackages := map[string]bool{}
	for _, e := range entries {
		hasPackages[e.Cluster] = true
		delete(emptied, e.Cluster)
	}
	// The setting decides, since a run that was killed may have left nothing of the old packages to compare.
	for _, pair := range r.Settings.Rename {
		if from, to, _ := strings.Cut(pair, ":"); hasPackages[to] {
			delete(emptied, from)
		}
	}
	maps.DeleteFunc(emptied, func(cluster string, resources []string) bool {
		return len(resources) == 0 && r.Settings.Reclaim.CoversCluster(cluster)
	})
	return slices.Sorted(maps.Keys(emptied))
}
