// Package mnnvl gives GPU workloads multi-node NVLink on the sites that have it. A Grove PodCliqueSet gets the
// annotation that its operator acts on, and other workloads get a ComputeDomain and its channel claims.
package mnnvl

import (
	_ "embed"
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

type settings struct {
	Enabled       *bool     `key:"enabled" site:"true" help:"Whether the site has multi-node NVLink; unstated, as the package's OperatorConfiguration says, else false"`
	Dialect       string    `key:"dialect" site:"true" enum:"auto|group|boolean" help:"Which annotation the site's Grove reads; unstated, auto with a warning"`
	Group         groupName `key:"group" site:"true" default:"default" help:"The group that a set joins in the group dialect"`
	OptIn         bool      `key:"optIn" site:"true" help:"In the group dialect, leave a set that names no group as it is"`
	Migrate       bool      `key:"migrate" site:"true" help:"Rewrite the annotations of another dialect, rather than refuse them"`
	GPUsPerNode   gpuCount  `key:"gpusPerNode" site:"true" help:"The GPUs in one node, to warn about pods that strand some"`
	DeviceClasses []string  `key:"deviceClasses" site:"true" help:"The site's own DeviceClasses that give whole GPUs, beside gpu.nvidia.com"`
	SameRack      bool      `key:"sameRack" site:"true" help:"Keep the pods of a workload that is not Grove's in one NVLink partition, by pod affinity"`
	Previous      *string   `key:"previous" site:"true" file:"true" help:"The sets as last published, or a dump from the cluster: previous=@FILE"`
	Record        *bool     `key:"record" site:"true" help:"Keep a record of each set's annotations in the package; unstated, only if it has one"`
	Recreate      []string  `key:"recreate" site:"true" help:"The sets, as NAME or NAMESPACE/NAME, that will be deleted and created again"`
	workload.Settings
}

// Function returns mnnvl.
func Function() function.Function {
	return function.New(function.Info{
		Name: "mnnvl", Summary: "Give GPU workloads multi-node NVLink where the site has it", Doc: doc,
		Claims: function.MakesNoClaims, Requests: []string{optInKey},
		Example: "specialize mnnvl -- enabled=true < job.yaml",
	}, run)
}

func run(c *function.Call[settings]) error {
	packages := c.List.Packages()
	past := newPast(c.Context, packages)
	for _, pkg := range packages {
		if given, err := c.SettingsFor(pkg); err != nil {
			c.Fail(err)
		} else {
			specialize(c.Context, pkg, given, past)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(past.recreated)) {
		if !past.recreated[name] {
			c.Warnf("the setting recreate names %q, and no PodCliqueSet here is called that; use NAME or NAMESPACE/NAME", name)
		}
	}
	return nil
}

// job is the work on one package.
type job struct {
	*function.Context
	site    site
	devices workload.Devices
	domains *domains
}

func specialize(c *function.Context, pkg *krm.Package, given settings, past *past) {
	sets, others := deployed(pkg, podCliqueSetType()), otherWorkloads(pkg, given.Kinds)
	given.Kinds.CheckTypes(pkg.Items())
	checkOptIns(c, pkg, given)
	j := job{Context: c, domains: newDomains(pkg, slices.Concat(sets, others))}
	if len(sets)+len(others) > 0 {
		j.site, j.devices = readSite(c, pkg, given), workload.IndexDevices(pkg, given.DeviceClasses)
	}
	if len(sets) > 0 {
		j.site.warnOfDialect(c, pkg, sets)
	}

	record := openRecord(c, pkg, given.Record)
	history := past.of(pkg, given, record, sets)
	for _, o := range sets {
		record.add(o, j.podCliqueSet(o, history.lookUp(o)))
	}
	for _, o := range others {
		j.workload(o)
	}
	c.Fail(j.domains.sync())
	c.Fail(record.sync())
}

// deployed returns the package's objects of the given types that reach the cluster.
func deployed(pkg *krm.Package, types ...krm.Type) []*krm.Object {
	return slices.DeleteFunc(pkg.Of(types...), (*krm.Object).IsLocalConfig)
}
