package fleet

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/fit"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/render"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/workload/queues"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// checkQueues refuses a job that its site's queue can never admit.
func (r *run) checkQueues() error {
	sites := map[string][]queues.Summary{}
	var clusters []string
	for _, u := range r.units {
		if u.placed == nil || len(u.queues.Jobs)+len(u.queues.Queues) == 0 {
			continue
		}
		if sites[u.placed.Cluster] == nil {
			clusters = append(clusters, u.placed.Cluster)
		}
		sites[u.placed.Cluster] = append(sites[u.placed.Cluster], u.queues)
	}
	for _, cluster := range clusters {
		r.Fail(queues.Check(sites[cluster]...))
	}
	return nil
}

// SiteForJobs returns what a fleet knows of one cluster, or nil after an error, which it reports to c. like names the
// package whose settings count, and may be empty. It renders nothing, and needs no other cluster's output, plan or facts.
func SiteForJobs(c *function.Context, settings Settings, runner pipeline.Runner, cluster, like string) (site *fit.Site) {
	r := &run{Context: c, Settings: settings, runner: runner}
	r.Settings.Output = "packages"
	place.WithBlueprints(c, func() {
		in, err := r.inputsForJobs(cluster)
		if err == nil && !r.stopped() {
			in.Like = like
			site, err = fit.NewSite(in)
		}
		r.Fail(err)
	})
	if r.stopped() {
		return nil
	}
	return site
}

func (r *run) inputsForJobs(name string) (in fit.Inputs, err error) {
	placing := r.Settings.ForPlacement()
	placing.OnlyCluster = name
	r.fleet = place.Read(r.Context, r.List.Packages(), placing)
	cluster := r.fleet.Cluster(name)
	if cluster == nil {
		return in, r.noSuchCluster(name)
	}
	variants := r.fleet.FromTopologies(r.Context)
	for _, o := range slices.DeleteFunc(nephio.PackageVariant.In(r.fleet.Root), porch.IsGenerated) {
		variants = append(variants, porch.ReadVariant(o))
	}
	placements := slices.DeleteFunc(r.fleet.Place(r.Context, variants), func(p *place.Placement) bool { return p.Blueprint == nil })
	if r.stopped() {
		return in, nil
	}
	in = fit.Inputs{Runner: r.runner, Facts: r.factsOf(name)}
	renderer := render.New(r.Context, r.runner, r.fleet.Root, placements)
	for _, p := range placements {
		in.Packages = append(in.Packages, fit.Package{Placement: p, Objects: renderer.Clone(p)})
	}
	if in.Deployed, err = r.deployedOn(name); err != nil {
		return in, err
	}
	if len(in.Deployed) == 0 && len(placements) > 0 {
		r.Warnf("%s/%s has not been generated, so its queues and runtimes are not known; run `specialize fleet` first", layout.Sites, name)
	}
	in.Values, err = r.fleet.ValuesOf(cluster)
	return in, err
}

func (r *run) noSuchCluster(name string) error {
	const few = 20
	var names []string
	for _, cluster := range r.fleet.Clusters {
		if len(r.fleet.Clusters) <= few || diag.IsLikelyTypo(name, cluster.Name) {
			names = append(names, cluster.Name)
		}
	}
	if len(names) == 0 {
		return fmt.Errorf("the fleet has no WorkloadCluster %s; give the folder of a fleet, and the name of one of its clusters", name)
	}
	return fmt.Errorf("the fleet has no WorkloadCluster %s; name one such as %s", name, diag.List(names))
}

// deployedOn reads the objects of a cluster's generated packages.
func (r *run) deployedOn(cluster string) ([]*krm.Object, error) {
	disk := r.Host.Driver.Folder
	var files []krm.File
	for dir, names := range disk.Generated() {
		if !layout.Holds(path.Join(layout.Sites, cluster), dir) {
			continue
		}
		for _, name := range names {
			data, err := disk.Read(name)
			if err != nil {
				return nil, err
			}
			files = append(files, krm.File{Path: name, Data: data})
		}
	}
	slices.SortFunc(files, func(a, b krm.File) int { return strings.Compare(a.Path, b.Path) })
	list, err := krm.ReadFiles(files)
	if err != nil {
		return nil, err
	}
	return list.Items(), nil
}
