package overview

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// AddCaptures adds what only the files under facts/ know of the sites' fabrics. A site's output names no node if its
// scheduler is Kueue, and only one switch of those that share a HyperNode. So the function hypernode reads each
// capture again, with the site's settings. The overview must have its packages' values.
func (o *Overview) AddCaptures(list *krm.List, disk driver.Folder, hypernode function.Function) {
	clusters := map[string]*krm.Object{}
	for _, cluster := range nephio.WorkloadCluster.In(list.Packages()[0]) {
		clusters[workloadcluster.Name(cluster)] = cluster
	}
	earlier := map[string][]*krm.Object{}
	for _, object := range list.Of(hyperNodeType(), layout.NodeLabelsType()) {
		site, _ := layout.InSites(object.Path)
		earlier[site.Cluster] = append(earlier[site.Cluster], object)
	}
	forests := make([]*forest, len(o.Sites))
	_ = parallel.Each(len(forests), func(i int) error { // A capture that cannot be read adds nothing, and fleet says why.
		cluster := clusters[o.Sites[i].Name]
		if cluster == nil {
			return nil
		}
		host := function.Host{Previous: earlier[cluster.Name()], Facts: func(name string) (krm.File, error) {
			dir := path.Join(layout.Facts, cluster.Name())
			data, err := disk.ReadSource(dir, path.Join(dir, name))
			return krm.File{Path: path.Join(dir, name), Data: data}, err
		}}
		forests[i] = readCapture(hypernode, settingsOf(o.Sites[i], cluster, hypernode.Name+"."), host)
		return nil
	})
	for i, f := range forests {
		if f != nil {
			o.addForest(o.Sites[i].Name, f)
		}
	}
	slices.SortStableFunc(o.Fabrics, func(a, b Fabric) int { return strings.Compare(a.Name, b.Name) })
}

// settingsOf returns a function's site settings, from the first package of the site that has a capture. It is nil if none has.
func settingsOf(site Site, cluster *krm.Object, prefix string) map[string]string {
	for _, f := range site.Functions {
		settings := map[string]string{}
		for key, value := range function.SiteSettings(cluster) {
			settings[key] = value.Text()
		}
		maps.Copy(settings, f.Values)
		maps.DeleteFunc(settings, func(key, _ string) bool { return !strings.HasPrefix(key, prefix) })
		if strings.HasPrefix(settings[prefix+"data"], "@") {
			return settings
		}
	}
	return nil
}

func readCapture(hypernode function.Function, settings map[string]string, host function.Host) *forest {
	if settings == nil {
		return nil
	}
	if key := hypernode.Name + ".scheduler"; settings[key] != "" {
		settings[key] = "volcano"
	}
	kptfile := krm.New(krm.Kptfile(), "capture")
	kptfile.Path = "Kptfile"
	list := krm.NewList("", kptfile)
	nephio.SetContext(list.Packages()[0], settings)
	if hypernode.Run(list, function.Input{Args: map[string]string{"listSwitches": "true"}, Host: host}).Failed() {
		return nil
	}
	f := newForest()
	for _, o := range list.Of(hyperNodeType()) {
		f.add(o)
	}
	return f
}

// addForest gives a site the trees of its capture. Where it deploys HyperNodes, those stay, and only gain their switches.
func (o *Overview) addForest(site string, f *forest) {
	var addSwitches func([]HyperNode)
	addSwitches = func(trees []HyperNode) {
		for i, h := range trees {
			trees[i].Switches = f.nodes[h.Name].Switches
			addSwitches(h.Children)
		}
	}
	if i := slices.IndexFunc(o.Fabrics, func(fabric Fabric) bool { return fabric.Name == site }); i >= 0 {
		addSwitches(o.Fabrics[i].Roots)
	} else {
		o.Fabrics = append(o.Fabrics, Fabric{Name: site, Roots: f.roots()})
	}
}
