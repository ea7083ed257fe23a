package fleet

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/brief"
	"github.com/specialize/specialize/functions/internal/claims"
	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/planner"
	"github.com/specialize/specialize/functions/internal/topology"
	"github.com/specialize/specialize/functions/internal/variant"
	"github.com/specialize/specialize/functions/internal/workloadcluster"
	"github.com/specialize/specialize/lib/krm"
)

// layOut works out the units, and refuses to lose a site unasked.
func (r *run) layOut() error {
	packages := r.List.Packages()
	r.root = packages[0]
	blueprints := variant.BlueprintsIn(packages)
	clusters := topology.Clusters(r.Context, r.root)
	r.labels = make(map[string]map[string]string, len(clusters))
	for _, cluster := range clusters {
		r.labels[cluster.Site] = cluster.Labels
		r.checkSiteSettings(cluster)
	}
	layout := topology.Layout{Settings: r.Settings.topologySettings, Scope: r.Settings.Scope, Clusters: clusters, Blueprints: blueprints}
	topologies := layout.Topologies(r.Context, r.root)
	var variants []*variant.Variant
	for _, t := range topologies {
		for _, nf := range t.NFs {
			variants = append(variants, nf.Variant)
		}
	}
	var err error
	if r.earlier, err = readEarlier(r.root); err != nil {
		return err
	}
	variants = append(variants, r.earlier.handWritten...)
	variant.WarnOfSets(r.Context, r.root)
	if len(topologies)+len(variants)+len(r.earlier.sites)+len(r.earlier.handKept) == 0 {
		return errors.New("there is no NFTopology or PackageVariant here; run fleet on the folder that has the topology, or write one with `specialize example DIR`")
	}
	if err := planner.Mark(r.Context, r.root); err != nil || r.Failed() || r.List.Err() != nil {
		return err
	}
	if err := r.relink(layout, topologies); err != nil {
		return err
	}
	r.expander = variant.NewExpander(r.root, blueprints)
	r.expander.Prepare(r.Context, variants)
	r.makeUnits(variants, clusters)
	r.checkTargets(variants, clusters)
	r.book, err = planner.Open(r.root, r.earlier.plans, claims.Half{Addresses: true, VLANs: true})
	return err
}

// checkTargets catches a variant that would put one cluster's addresses into another's folder, and a cluster that gets nothing.
func (r *run) checkTargets(variants []*variant.Variant, clusters []*topology.Cluster) {
	known, served := map[string]bool{}, map[string]bool{}
	for _, cluster := range clusters {
		known[cluster.Name] = true
	}
	for _, v := range variants {
		served[v.Cluster] = true
	}
	for _, v := range r.earlier.handWritten {
		injected := r.expander.Selected(v, nephioapi.WorkloadCluster.Type())
		if injected == nil {
			continue
		}
		if served[injected.Name()] = true; known[v.Cluster] && injected.Name() != v.Cluster {
			r.Fail(v.From.Errorf("spec.injectors", "selects the WorkloadCluster %s, and spec.downstream.repo is cluster %s; make them the same", injected.Name(), v.Cluster))
		}
	}
	for _, pkg := range r.earlier.handKept {
		walk(pkg, func(p *krm.Package) { served[workloadcluster.SiteOf(p)] = true })
	}
	var idle []string
	for _, cluster := range clusters {
		if !served[cluster.Name] && !served[cluster.Site] {
			idle = append(idle, cluster.Name)
		}
	}
	if idle != nil {
		r.Warnf("no instance selects the WorkloadCluster %s, so nothing is generated there; if that is not meant, check the labels", brief.Some(idle, ", "))
	}
}

// checkSiteSettings catches a mistyped site setting, which no function would ever read.
func (r *run) checkSiteSettings(cluster *topology.Cluster) {
	for _, contextKey := range slices.Sorted(maps.Keys(cluster.Settings)) {
		name, key, _ := strings.Cut(contextKey, ".")
		f, _ := r.runner.Function(name)
		if s, _ := f.Setting(key); !s.Site {
			r.Warn(cluster.From.Errorf("metadata.annotations", "has %s.specialize.krm/%s, which is no built-in function's site setting; check its spelling", name, key))
		}
	}
}

// relink writes the trackers. A function that loses every link, while its peers stay, most likely has a mistyped label.
func (r *run) relink(layout topology.Layout, topologies []*topology.Topology) error {
	old := nephioapi.NFTopoTracker.In(r.root)
	before := topology.ReadLinks(old)
	trackers, err := layout.SyncTrackers(r.Context, r.root, topologies)
	r.links = topology.ReadLinks(trackers)
	for _, t := range topologies {
		for _, nf := range t.NFs {
			was := before.Neighbours(nf.ID)
			if i := slices.IndexFunc(was, r.links.Has); i >= 0 && len(nf.Neighbours) == 0 && !r.Settings.Prune && r.Settings.Scope != "" {
				r.Fail(nf.Cluster.From.Errorf("metadata.labels", "has %s=%s, which cuts %s off from %s and leaves it no peer; correct the label, "+
					"or run once with prune=true", r.Settings.Scope, nf.Cluster.Labels[r.Settings.Scope], nf.ID, was[i]))
			}
		}
	}
	for _, tracker := range trackers {
		err = errors.Join(err, tracker.Release())
	}
	return err
}

// makeUnits lists what there is to render: the variants, less those that a hand-kept package stands in for.
func (r *run) makeUnits(variants []*variant.Variant, clusters []*topology.Cluster) {
	siteOf := make(map[string]string, len(clusters))
	for _, cluster := range clusters {
		siteOf[cluster.Name] = cluster.Site
	}
	standIns, taken := map[[2]string]*krm.Package{}, map[string]*krm.Package{}
	for _, pkg := range r.earlier.handKept {
		r.units = append(r.units, &unit{kept: pkg})
		walk(pkg, func(p *krm.Package) { standIns[[2]string{workloadcluster.SiteOf(p), p.Name()}], taken[p.Dir] = p, p })
	}
	slices.SortFunc(variants, func(a, b *variant.Variant) int {
		return cmp.Or(strings.Compare(a.Cluster, b.Cluster), strings.Compare(a.Package, b.Package))
	})
	wanted := make(map[string]bool, len(variants))
	for _, v := range variants {
		site := cmp.Or(siteOf[v.Cluster], v.Cluster)
		if pkg := standIns[[2]string{site, v.Package}]; pkg != nil {
			r.Note(pkg.Kptfile.Errorf("stands in for %s, and %s does not deploy it; delete it to hand its values over to the generated package",
				v.Dir(), path.Dir(v.Dir())))
			r.units[slices.IndexFunc(r.units, func(u *unit) bool { return u.holds(pkg) })].provide(pkg, v.Provides)
			continue
		}
		if pkg := cmp.Or(taken[v.Dir()], taken[path.Dir(v.Dir())]); pkg != nil && !r.forPorch() {
			r.Fail(pkg.Kptfile.Errorf("is kept by hand where %s must be generated; move it out of %s/", v.Dir(), variant.SitesDir))
		}
		if stray := r.earlier.strays[v.Dir()]; stray != nil && !r.forPorch() {
			r.Fail(stray.Errorf("lies where %s must be generated; move it away", v.Dir()))
		}
		wanted[v.Dir()] = true
		r.units = append(r.units, &unit{variant: v, site: site, earlier: r.earlier.sites[v.Dir()]})
	}
	r.checkRemovals(wanted)
}

func walk(pkg *krm.Package, visit func(*krm.Package)) {
	visit(pkg)
	for _, c := range pkg.Children {
		walk(c, visit)
	}
}

// checkRemovals wants prune for each site package that would go, since a mistyped label must not take a site away.
func (r *run) checkRemovals(wanted map[string]bool) {
	renamed := map[string]bool{}
	for from := range r.Settings.Renames {
		renamed[from] = true
	}
	for _, dir := range slices.Sorted(maps.Keys(r.earlier.sites)) {
		old := r.earlier.sites[dir]
		other, switched := old.otherForm(r.forPorch())
		if wanted[dir] && !switched {
			continue
		}
		r.summary.removed = append(r.summary.removed, dir)
		cluster, name := path.Base(path.Dir(dir)), path.Base(dir)
		switch {
		case r.Settings.Prune || renamed[cluster] || renamed[name] || renamed[cluster+"/"+name]:
		case wanted[dir]:
			r.Fail(other.Errorf("", "would be removed, since output=%s writes the other form; give the output that this fleet uses, "+
				"or run once with prune=true to switch", r.Settings.Output))
		default:
			r.Fail(old.from.Errorf("", "would be removed, since %s is no longer generated for cluster %s; check the cluster's labels and the topology, "+
				"and if that is meant run once with prune=true", name, cluster))
		}
	}
}
