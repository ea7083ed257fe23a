package observed

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/health"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// Options says how functions are judged.
type Options struct {
	// Strict lets only Nephio's own condition types count for an NFDeployment.
	Strict bool
	// Partial lets a function be ready although its cluster's dump wholly lacks some of its kinds.
	Partial bool
}

// Assessment is how a fleet's functions are doing.
type Assessment struct {
	// Verdicts has each function that a tracker lists, and each other package that deploys something to a known cluster.
	Verdicts map[*topology.Function]health.Verdict
	// Dumps is the number of clusters that there is a dump of, usable or not.
	Dumps int
	// Clusters holds the clusters that have a function or a dump, sorted by name.
	Clusters []*Cluster

	strays []error
}

// Cluster is what there is to say of one cluster, beside the verdicts on its functions.
type Cluster struct {
	Name string
	// Needs lists the types that its dump should hold.
	Needs []krm.Type
	// Unchecked holds the kinds that were not checked, since its dump wholly lacks them. It is sorted.
	Unchecked []string
	// Damage says that its dump is cut off.
	Damage error
	// Leftovers names what belongs to no function, and runs on an address that the plan has retired.
	Leftovers []error

	warnings []error
}

// Command returns the command that dumps the cluster, when it is run in the fleet's folder.
func (c *Cluster) Command() string {
	return diag.SaveOutput(diag.KubectlGet(c.Name, c.Needs), Dir+"/"+c.Name+".yaml")
}

// Assess judges the roster's functions by the list's dumps.
func Assess(list *krm.List, r *topology.Roster, options Options) (Assessment, error) {
	plans := plansByCluster(r.Packages[0])
	dumps, err := readDumps(list.Attachments, list.Items(), knownNames(r, plans))
	if err != nil {
		return Assessment{}, err
	}
	isFunction, functions := map[*krm.Package]bool{}, map[string][]*topology.Function{}
	for _, f := range r.Functions {
		isFunction[f.Package], functions[f.Cluster] = true, append(functions[f.Cluster], f)
	}
	names := slices.Concat(slices.Collect(maps.Keys(functions)), slices.Collect(maps.Keys(dumps.of)), slices.Collect(maps.Keys(plans)))
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })

	a := Assessment{Verdicts: map[*topology.Function]health.Verdict{}, Dumps: len(dumps.of), strays: dumps.strays}
	judges := make([]*judge, len(names))
	if err := parallel.Each(len(names), func(i int) error {
		judges[i] = newJudge(names[i], dumps.of[names[i]], options)
		judges[i].assess(functions[names[i]], isFunction, plans[names[i]])
		return nil
	}); err != nil {
		return Assessment{}, err
	}
	for _, j := range judges {
		maps.Copy(a.Verdicts, j.verdicts)
		if len(j.Needs) > 0 || dumps.of[j.Name] != nil {
			a.Clusters = append(a.Clusters, j.Cluster)
		}
	}
	return a, nil
}

// knownNames returns the site for each name that a dump's file may have. A cluster that is gone still has its plan.
func knownNames(r *topology.Roster, plans map[string][]*krm.Object) map[string]string {
	known := map[string]string{}
	for site := range plans {
		known[site] = site
	}
	for site, o := range r.Clusters {
		known[o.Name()] = site
	}
	for _, site := range r.Sites() {
		known[site] = site
	}
	return known
}

// Warnings joins what is in the dumps of the assessment's clusters, and was not counted.
func (a Assessment) Warnings() error {
	warnings := slices.Clone(a.strays)
	for _, c := range a.Clusters {
		warnings = append(warnings, c.warnings...)
	}
	return errors.Join(warnings...)
}

// judge works on one cluster.
type judge struct {
	*Cluster
	*dump
	Options
	isDumped bool
	verdicts map[*topology.Function]health.Verdict
}

func newJudge(cluster string, d *dump, options Options) *judge {
	j := &judge{Cluster: &Cluster{Name: cluster}, dump: cmp.Or(d, newDump()), Options: options, isDumped: d != nil, verdicts: map[*topology.Function]health.Verdict{}}
	if d == nil {
		j.unusable = "there is no dump of cluster " + cluster
	}
	return j
}

func (j *judge) assess(functions []*topology.Function, isFunction map[*krm.Package]bool, plans []*krm.Object) {
	var expected []*expectation
	for _, f := range functions {
		if e := expect(f, isFunction); e.counts() {
			expected, j.Needs = append(expected, e), append(j.Needs, e.types()...)
		}
	}
	retired := retiredIn(plans)
	if len(retired.prefixes) > 0 || len(j.Needs) == 0 && len(expected) > 0 {
		j.Needs = append(j.Needs, leftoverTypes()...)
	}
	slices.SortFunc(j.Needs, func(a, b krm.Type) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.APIVersion, b.APIVersion))
	})
	j.Needs = slices.Clone(slices.CompactFunc(j.Needs, krm.Type.Is))

	if j.unusable != "" {
		reason := j.unusable
		if len(j.Needs) > 0 {
			reason += "; dump the cluster with `" + j.Command() + "`"
		}
		for _, e := range expected {
			j.verdicts[e.Function] = health.Verdict{State: health.Unknown, Reason: reason}
		}
		if j.damaged {
			j.Damage = errors.New(reason)
		} else if j.isDumped && expected == nil && len(retired.prefixes) > 0 {
			j.Leftovers = append(j.Leftovers, fmt.Errorf("something may still run on the retired addresses of cluster %s: %s", j.Name, reason))
		}
		return
	}
	j.join(expected)
	for _, e := range expected {
		j.verdicts[e.Function] = j.verdict(e)
	}
	slices.Sort(j.Unchecked)
	j.Unchecked = slices.Compact(j.Unchecked)
	j.findLeftovers(retired)
	j.warnOfStrays()
}

func (j *judge) warnOfStrays() {
	for _, o := range j.objects {
		if o.isNF() && !o.matched {
			j.warnings = append(j.warnings, o.from.Errorf("", "runs on cluster %s, which is not meant to have it, and is not counted; "+
				"add it to the topology, or remove it from the cluster", j.Name))
		}
	}
	if i := slices.IndexFunc(j.objects, func(o *object) bool { return isSecret(o.id().Type) }); i >= 0 {
		j.warnings = append(j.warnings, j.objects[i].from.Errorf("", "is in a dump, though no Secret is ever checked; dump cluster %s again without Secrets", j.Name))
	}
}
