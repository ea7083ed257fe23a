// Package fleet takes a fleet through its stages:
//
//	inputs → placements → demands → plans → rendered packages → changes → files
//
// Each stage has a package of its own below this one. The engine decides their order, spreads the work over the cores,
// and manages memory: it never holds every site's objects at once. It passes over the sites up to three times, for their
// demands, their addresses and their peers, and between passes keeps only plain values and encoded output.
package fleet

import (
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/alloc"
	"github.com/specialize/specialize/internal/alloc/audit"
	"github.com/specialize/specialize/internal/alloc/peers"
	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/fleet/gitops"
	"github.com/specialize/specialize/internal/fleet/output"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/render"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/apicheck"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

type (
	peerSettings     = peers.Settings
	topologySettings = topology.Settings
)

// Settings holds the settings of fleet.
type Settings struct {
	Output    string          `key:"output" enum:"packages|variants" default:"packages" help:"Write deployable packages to sites/, or PackageVariants and their slices to variants/"`
	Prune     layout.Coverage `key:"prune" once:"true" type:"names" help:"Allow packages to go, or to lose all their peers or an object that holds data: all with true, or <cluster>, <cluster>/<package> or */<package>"`
	Recreate  layout.Coverage `key:"recreate" once:"true" type:"names" help:"Allow changes to immutable fields, after which you delete the objects by hand: all with true, or <cluster>, <cluster>/<package> or */<package>"`
	Kustomize bool            `key:"kustomize" default:"true" help:"Build the kustomization at the top of a blueprint, after its pipeline. With false it is left out, and all the objects beside it are deployed as they are"`
	peerSettings
	topologySettings
	ledger.Repairs
}

// ForPlacement returns the settings of the first stage.
func (s Settings) ForPlacement() place.Settings {
	return place.Settings{Settings: s.topologySettings, Scope: s.Scope, RendersApps: true}
}

// run is one run of the engine.
type run struct {
	*function.Context
	Settings Settings
	runner   pipeline.Runner

	before *state.Folder
	fleet  *place.Fleet
	labels map[string]map[string]string // of the clusters
	// links is as the run leaves them, and oldLinks as it found them.
	links, oldLinks *topology.Links
	renderer        *render.Renderer
	keys            *render.Keys
	output          output.Output
	delivery        *gitops.Fleet
	units           []*unit
	// nodeNetworks become units once the others are rendered.
	nodeNetworks []place.NodeNetwork
	book         *alloc.Book
	index        *peers.Index
	wanted       map[string][]krm.Type // what Dependencies ask of each package name
	// oldEntries is the plans as the run found them.
	oldEntries []*ledger.Entry
	documents  state.DocumentPool
	api        apicheck.Checker
	changes    change.List
	progress   progress
	// sites is nil unless the run uses the cache. Those that are unchanged have left units and before.
	sites             []*site
	resultsBeforeSkip int
}

// Run brings a fleet's output up to date with its inputs. It reports to c.
func Run(c *function.Context, settings Settings, runner pipeline.Runner) {
	r := &run{Context: c, Settings: settings, runner: runner}
	place.WithBlueprints(c, func() {
		if r.stages(r.place) { // which clones nothing, so what it finds under sites/ is no blueprint's fault
			r.stages(
				r.readDemands, r.checkOverridesNetworks, r.askForNumbers,
				r.plan, r.giveNumbers, r.grant,
				r.skipUnchangedSites,
				r.giveKinds, r.render, r.checkPatches, r.checkQueues, r.renderNodeNetworks,
				r.audit, r.complete, r.checkObjects, r.gate, r.checkMoves,
				r.write,
			)
			c.Revise(r.blame)
		}
	})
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
	var surveyed []*audit.Package
	for _, u := range r.units {
		surveyed = append(surveyed, u.surveyed...)
		u.demands = nil
	}
	if len(r.before.HandKept) > 0 {
		r.Warn(audit.Twins(surveyed))
	}
	return audit.Check(surveyed, r.book.Plans())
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
	err := r.rememberSites()
	r.Notef("%s", r.summary(entries))
	return err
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
	for _, rename := range r.Settings.Rename {
		if hasPackages[rename.To] {
			delete(emptied, rename.Old())
		}
	}
	maps.DeleteFunc(emptied, func(cluster string, resources []string) bool {
		return len(resources) == 0 && r.Settings.Reclaim.CoversCluster(cluster)
	})
	return slices.Sorted(maps.Keys(emptied))
}
