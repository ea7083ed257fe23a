package fit

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/internal/kinds/workload/queues"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/krm"
)

// Inputs is what a fleet has for one cluster.
type Inputs struct {
	Runner pipeline.Runner
	// Values is what holds for all of the cluster's packages.
	Values *override.Values
	// Packages holds the cluster's packages, and Like the name of the one that jobs are to be treated as, if any.
	Packages []Package
	Like     string
	// Deployed holds the cluster's objects under sites/.
	Deployed []*krm.Object
	Facts    func(name string) (krm.File, error)
}

// Package is one of a cluster's packages, with its objects as they are before rendering.
type Package struct {
	*place.Placement
	Objects *krm.List
}

// ownSettings are about one package's workloads, and say nothing of its cluster.
var ownSettings = []string{
	"hypernode.queue", "hypernode.priorityClass", "mnnvl.group", "mnnvl.optIn", "mnnvl.migrate", "mnnvl.sameRack", "kube-version.validation",
}

// historySettings are about workloads that were deployed before, and a job is new.
var historySettings = []string{"mnnvl.previous", "mnnvl.record", "mnnvl.recreate"}

// NewSite gathers what jobs need to know.
func NewSite(in Inputs) (*Site, error) {
	values, err := in.values()
	for _, key := range historySettings {
		delete(values, key)
	}
	return &Site{runner: in.Runner, values: values, known: in.known(), facts: in.Facts}, err
}

// values returns the values of the whole cluster. A setting that it lacks comes from its packages, if they agree.
func (in Inputs) values() (map[string]string, error) {
	if in.Like != "" {
		at := slices.IndexFunc(in.Packages, func(p Package) bool { return p.Package == in.Like })
		if at < 0 {
			var names []string
			for _, p := range in.Packages {
				names = append(names, p.Package)
			}
			return nil, fmt.Errorf("the cluster has no package %s; name one of %s", in.Like, diag.List(names))
		}
		return in.valuesOf(in.Packages[at]), nil
	}
	values := textsOf(in.Values)
	givenBy := map[string]string{}
	var errs []error
	for _, p := range in.Packages {
		own := in.valuesOf(p)
		for _, key := range slices.Sorted(maps.Keys(own)) {
			switch text, isSet := values[key]; {
			case !in.isSetting(key) || slices.Contains(ownSettings, key) || slices.Contains(historySettings, key):
			case !isSet:
				values[key], givenBy[key] = own[key], p.Package
			case givenBy[key] != "" && text != own[key]:
				errs = append(errs, fmt.Errorf("the packages %s and %s differ in the setting %s; set it for the whole cluster, or pick one with --like",
					givenBy[key], p.Package, key))
			}
		}
	}
	return values, errors.Join(errs...)
}

// textsOf leaves out the values that only a whole run can settle, such as numbers from a pool.
func textsOf(values *override.Values) map[string]string {
	texts := map[string]string{}
	for _, v := range values.All() {
		if text, err := values.Text(v); err == nil && v.Pool == "" {
			texts[v.Key] = text
		}
	}
	return texts
}

// valuesOf returns a package's values, and over them the settings that its own steps have.
func (in Inputs) valuesOf(p Package) map[string]string {
	values := textsOf(p.Values)
	for _, step := range p.steps() {
		call := pipeline.Identify(step)
		args := step.Get("configMap").StringMap()
		for _, given := range []map[string]string{args, call.Args} {
			for key, text := range given {
				if key = call.Function + "." + key; in.isSetting(key) {
					values[key] = text
				}
			}
		}
	}
	return values
}

func (p Package) steps() []krm.Field {
	if kptfile := p.Objects.Packages()[0].Kptfile; kptfile != nil {
		return kptfile.Get("pipeline", "mutators").Items()
	}
	return nil
}

// isSetting reports whether a key is a site setting of one of the functions that fit a job.
func (in Inputs) isSetting(key string) bool {
	name, key, _ := strings.Cut(key, ".")
	f, _ := in.Runner.Function(name)
	setting, _ := f.Setting(key)
	return slices.Contains(steps, name) && setting.Site
}

// referredTypes returns the kinds that a job can name.
func referredTypes() []krm.Type {
	return slices.Concat(queues.Types(), workload.RuntimeTypes(), workload.DeviceTypes())
}

// networkTypes returns the kinds in which a package can describe its cluster's network.
func networkTypes() []krm.Type {
	return []krm.Type{
		krm.ConfigMap(), {APIVersion: "v1", Kind: "Node"},
		{APIVersion: "topology.volcano.sh/v1alpha1", Kind: "HyperNode"}, {APIVersion: "kueue.x-k8s.io/v1beta2", Kind: "Topology"},
	}
}

// known returns local-config copies of what is deployed, of what the packages say is deployed from elsewhere, and of
// what they give hypernode to read.
func (in Inputs) known() (known []*krm.Object) {
	seen := map[krm.ID]bool{}
	add := func(o *krm.Object) {
		if !seen[o.ID()] && !workload.IsGeneratedDomain(o) {
			seen[o.ID()] = true
			known = append(known, o.Clone().SetAnnotation(krm.LocalConfig, "true"))
		}
	}
	for _, o := range in.Deployed {
		if slices.ContainsFunc(referredTypes(), o.Is) {
			add(o)
		}
	}
	for _, p := range in.Packages {
		readsNetwork := slices.ContainsFunc(p.steps(), func(step krm.Field) bool { return pipeline.Identify(step).Function == hypernode })
		for _, o := range p.Objects.Items() {
			isCapture := !o.Is(krm.ConfigMap()) || o.Name() != krm.ContextName && (o.IsLocalConfig() || o.Annotation("specialize.krm/topology-source") != "")
			if readsNetwork && slices.ContainsFunc(networkTypes(), o.Is) && isCapture || o.IsLocalConfig() && slices.ContainsFunc(referredTypes(), o.Is) {
				add(o)
			}
		}
	}
	for _, o := range known {
		o.Path = krm.FileName(o.Type().Kind+"_"+o.Name()) + ".yaml" // so that all lie in the job's package
	}
	return known
}
