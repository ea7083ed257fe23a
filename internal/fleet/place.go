package fleet

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/alloc"
	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/fleet/gitops"
	"github.com/specialize/specialize/internal/fleet/output"
	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/render"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// place works out the units.
func (r *run) place() (err error) {
	r.fleet = place.Read(r.Context, r.List.Packages(), r.Settings.ForPlacement())
	r.fleet.CheckSiteSettings(r.Context, r.runner)
	r.labels, r.Settings.Scope = r.fleet.Labels(), r.fleet.Scope()
	root, disk := r.fleet.Root, r.Host.Driver.Folder
	variants := r.fleet.FromTopologies(r.Context)
	r.before, err = state.Read(root, disk)
	if err != nil {
		return err
	}
	r.before.FormerNames = r.Settings.FormerNames()
	r.findNotes()
	r.Fail(r.checkFacts())
	placements := r.fleet.Place(r.Context, append(variants, r.before.HandWritten...))
	if r.stopped() {
		return nil
	}
	if len(r.fleet.Apps)+len(r.fleet.Topologies)+len(nephio.PackageVariantSet.In(root))+len(placements)+len(r.before.Packages)+len(r.before.HandKept) == 0 &&
		!siteplan.IsRoot(root.Kptfile) {
		return errors.New("there is no NFTopology or PackageVariant here, no PackageVariantSet and no App; run fleet on a fleet's top folder, or start one with `specialize init DIR`")
	}
	if err := alloc.Mark(r.Context, root); err != nil || r.stopped() {
		return err
	}
	if err := r.relink(); err != nil {
		return err
	}
	r.fleet.Check(r.Context, placements)
	r.Fail(r.findSiteFiles(placements))

	r.renderer = render.New(r.Context, r.runner, root, placements)
	r.renderer.Kustomize = r.Settings.Kustomize
	r.renderer.Facts = r.factsOf
	r.renderer.Host.Renamed = r.before.FormerNames
	if r.delivery, err = gitops.Read(root, r.fleet.Clusters); err != nil {
		return err
	}
	target := output.Target{List: r.List, Before: r.before, Disk: disk, Documents: &r.documents, Delivery: r.delivery}
	r.output = output.Packages{Target: target}
	if r.forPorch() {
		r.output = output.NewVariants(r.Context, target, r.renderer)
	}
	r.makeUnits(placements)
	r.book, err = alloc.Open(root, r.before.Plans, claims.Kinds{Addresses: true, VLANs: true})
	r.placeNodeNetworks(placements)
	r.warnOfUnlisted()
	r.fleet.CheckTargets(r.Context, placements, r.renderer.Expander, state.Subtree(r.before.HandKept...))
	return err
}

// relink writes the trackers.
func (r *run) relink() error {
	r.oldLinks = topology.ReadLinks(nephio.NFTopoTracker.In(r.fleet.Root))
	trackers, err := r.fleet.SyncTrackers()
	r.links = topology.ReadLinks(trackers)
	for _, tracker := range trackers {
		err = errors.Join(err, krm.Release(tracker))
	}
	return err
}

// makeUnits lists what there is to render: the hand-kept packages, and the placements that none of them stands in for.
func (r *run) makeUnits(placements []*place.Placement) {
	type keptPackage struct {
		*krm.Package
		unit *unit
	}
	standIns, byDir := map[[2]string]keptPackage{}, map[string]*krm.Package{}
	for _, top := range r.before.HandKept {
		u := &unit{kept: top, provides: map[string]string{}}
		r.units = append(r.units, u)
		for _, pkg := range state.Subtree(top) {
			standIns[[2]string{workloadcluster.SiteOf(pkg), pkg.Name()}] = keptPackage{pkg, u}
			byDir[pkg.Dir] = pkg
		}
	}
	for _, p := range placements {
		dir := p.Dir()
		if kept, ok := standIns[[2]string{p.Site, p.Package}]; ok {
			r.Note(kept.Kptfile.Errorf("stands in for %s, and %s does not deploy it; delete it to hand its values over to the generated package",
				dir, path.Dir(dir)))
			if len(p.Overrides) > 0 {
				r.Warn(kept.Kptfile.Errorf("is kept by hand, so %s does not reach it; make the change there too", p.Overrides[0].From))
			}
			kept.unit.provides[kept.Dir] = p.Provides
			continue
		}
		if pkg := cmp.Or(byDir[dir], byDir[path.Dir(dir)]); pkg != nil && !r.forPorch() {
			r.Fail(pkg.Kptfile.Errorf("is kept by hand where %s must be generated; move it out of %s/", dir, layout.Sites))
		}
		if stray := r.before.Strays[dir]; stray != nil && !r.forPorch() {
			r.Fail(stray.Errorf("lies where %s must be generated; move it away", dir))
		}
		r.units = append(r.units, &unit{placed: p, before: r.before.Packages[dir]})
	}
}

// warnOfUnlisted tells of people's own files in a cluster's folder, which look as if they were deployed.
func (r *run) warnOfUnlisted() {
	strays := slices.SortedFunc(maps.Values(r.before.Strays), func(a, b *krm.Object) int { return strings.Compare(a.Path, b.Path) })
	warned := map[string]bool{}
	for _, o := range slices.Concat(r.before.Unlisted, strays) {
		if o.Is(override.Type()) {
			r.Warn(o.Errorf("is applied, but %s/ is for what fleet generates; move it out", layout.Sites))
		} else if !warned[o.Path] && !o.IsLocalConfig() {
			r.Warn(o.Errorf("is not deployed, since the cluster's kustomization lists only what fleet generates; "+
				"to deploy it, move it to a package under %s/, and put that on the cluster with a PackageVariantSet", layout.Blueprints))
			warned[o.Path] = true
		}
	}
}
