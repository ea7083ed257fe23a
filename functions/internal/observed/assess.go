package observed

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/brief"
	"github.com/specialize/specialize/functions/internal/health"
	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/roster"
	"github.com/specialize/specialize/functions/internal/survey"
	"github.com/specialize/specialize/lib/krm"
)

// Assessment is how a fleet's functions are doing.
type Assessment struct {
	// Verdicts has each function that a tracker lists, and each other package that deploys a workload to a known cluster.
	Verdicts map[*roster.Function]health.Verdict
	// Dumps is the number of clusters that there is a dump of, usable or not.
	Dumps int
	// Warnings joins what is in the dumps and was not counted.
	Warnings error
}

// Assess judges the roster's functions by the list's dumps. With strict, only Nephio's own condition types count.
func Assess(list *krm.List, r *roster.Roster, strict bool) (Assessment, error) {
	known := map[string]string{}
	for site, o := range r.Clusters {
		known[o.Name()] = site
	}
	for _, site := range r.Sites() {
		known[site] = site
	}
	dumps, err := readDumps(list, known)
	if err != nil {
		return Assessment{}, err
	}
	a := Assessment{Verdicts: make(map[*roster.Function]health.Verdict, len(r.Functions)), Dumps: len(dumps.of)}
	byCluster := map[string][]*expectation{}
	for _, f := range r.Functions {
		if e := expect(f); f.Tracker != nil || f.Cluster != "" && len(e.workloads)+len(e.uses) > 0 {
			byCluster[f.Cluster] = append(byCluster[f.Cluster], e)
		}
	}
	warnings := dumps.warnings
	var unchecked []string
	for _, cluster := range slices.Sorted(maps.Keys(byCluster)) {
		j := judge{dump: dumps.of[cluster], strict: strict}
		if j.dump == nil {
			j.dump = &dump{unusable: fmt.Sprintf("there is no dump of cluster %s; save the output of %s as %s/%[1]s.yaml", cluster, howToDump, Dir)}
		}
		j.join(byCluster[cluster])
		for _, e := range byCluster[cluster] {
			a.Verdicts[e.Function] = j.verdict(e)
		}
		warnings = append(warnings, j.warnings...)
		if j.unchecked {
			unchecked = append(unchecked, cluster)
		}
	}
	if len(unchecked) > 0 {
		warnings = append(warnings, fmt.Errorf("there is no Deployment in the dump of %s, where functions count as ready only on their operator's word; "+
			"save the whole output of %s", brief.Some(unchecked, ", "), howToDump))
	}
	for _, cluster := range slices.Sorted(maps.Keys(dumps.of)) {
		for _, w := range dumps.of[cluster].workloads {
			if w.isNF && !w.matched && dumps.of[cluster].unusable == "" {
				warnings = append(warnings, w.from.Errorf("", "runs on cluster %s, which is not meant to have it, and is not counted; "+
					"add it to the topology, or remove it from the cluster", cluster))
			}
		}
	}
	a.Warnings = errors.Join(warnings...)
	return a, nil
}

// expectation is what a function should look like in its cluster's dump.
type expectation struct {
	*roster.Function
	// workloads is its package's NFDeployments, or else its Deployments. Without a package, uses is its slice's values.
	workloads []*workload
	uses      []survey.Use
	// found has the counterpart of each workload, or of the function as a whole. An entry is nil if there is none.
	found []*workload
}

func expect(f *roster.Function) *expectation {
	e := &expectation{Function: f}
	if f.Package != nil {
		for _, t := range []krm.Type{nephioapi.NFDeployment.Type(), deploymentType()} {
			for _, o := range f.Package.Of(t) {
				if !o.IsLocalConfig() && !IsDump(o) {
					e.workloads = append(e.workloads, readWorkload(o))
				}
			}
			if e.workloads != nil {
				break
			}
		}
	} else if f.Slice != nil {
		e.uses = survey.OfSlice(f.Slice).Uses
	}
	e.found = make([]*workload, max(1, len(e.workloads)))
	return e
}

// judge works on one cluster.
type judge struct {
	*dump
	strict   bool
	warnings []error
	// unchecked is true if a function counts as ready from a dump that has no Deployments at all.
	unchecked bool
}

// join finds each expectation's counterparts. The surer ways go first, and a way that fits two objects picks neither.
func (j *judge) join(expected []*expectation) {
	ofType := map[string]int{}
	for _, e := range expected {
		ofType[plain(e.Type)]++
	}
	whole := func(test func(*expectation, *workload) bool) func(*expectation, int, *workload) bool {
		return func(e *expectation, _ int, w *workload) bool {
			return e.Package == nil && w.isNF && w.siteID == "" && test(e, w)
		}
	}
	for _, fits := range []func(e *expectation, i int, w *workload) bool{
		func(e *expectation, _ int, w *workload) bool { return w.siteID == e.ID && len(e.found) == 1 },
		func(e *expectation, i int, w *workload) bool {
			return i < len(e.workloads) && e.workloads[i].isNF == w.isNF && e.workloads[i].from.ID.Name == w.from.ID.Name &&
				cmp.Or(e.workloads[i].from.ID.Namespace, w.from.ID.Namespace) == w.from.ID.Namespace
		},
		whole(func(e *expectation, w *workload) bool {
			return slices.Contains([]string{e.ID, e.Name, e.Name + "-" + e.Cluster}, w.from.ID.Name)
		}),
		whole(func(e *expectation, w *workload) bool {
			return slices.ContainsFunc(e.uses, func(u survey.Use) bool { return u.VLAN == 0 && has(w.uses, u) })
		}),
		whole(func(e *expectation, w *workload) bool {
			return e.Type != "" && ofType[plain(e.Type)] == 1 && plain(e.Type) == plain(roster.TypeOf(w.provider))
		}),
	} {
		for _, e := range expected {
			for i := range e.found {
				candidates := slices.DeleteFunc(slices.Clone(j.workloads), func(w *workload) bool { return e.found[i] != nil || w.matched || !fits(e, i, w) })
				if len(candidates) == 1 {
					e.found[i], candidates[0].matched = candidates[0], true
				}
			}
		}
	}
}

func plain(nfType string) string {
	return strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(nfType))
}

func has(uses []survey.Use, u survey.Use) bool {
	return slices.ContainsFunc(uses, func(other survey.Use) bool {
		return other.Network == u.Network && other.Value == u.Value && other.VLAN == u.VLAN
	})
}

func (j *judge) verdict(e *expectation) health.Verdict {
	switch {
	case j.unusable != "":
		return health.Verdict{State: health.Unknown, Reason: j.unusable}
	case e.Package != nil && e.workloads == nil:
		return health.Verdict{State: health.Unknown, Reason: "its package has no NFDeployment or Deployment to judge it by"}
	}
	var parts []health.Verdict
	for i, w := range e.found {
		switch {
		case w == nil && e.Package == nil:
			parts = append(parts, health.Verdict{State: health.Missing, Reason: fmt.Sprintf(
				"no NFDeployment in the dump of cluster %s can be told to be it; if one is, label that %s=%s", e.Cluster, roster.SiteIDLabel, e.ID)})
		case w == nil:
			parts = append(parts, health.Verdict{State: health.Missing, Reason: fmt.Sprintf(
				"%s is not in the dump of cluster %s; check the cluster's GitOps agent", e.workloads[i].from.ID, e.Cluster)})
		case e.Package == nil:
			parts = append(parts, awaiting(j.running(w), lackedValue(e.uses, w)))
		default:
			parts = append(parts, awaiting(j.running(w), difference(e.workloads[i], w)))
		}
	}
	return health.Worst(parts)
}

// awaiting amends a verdict for a change that has not arrived. What runs now may well be available, or stalled.
func awaiting(v health.Verdict, change string) health.Verdict {
	const lead = "the change has not arrived: "
	switch {
	case change == "":
	case v.State == health.Stalled:
		v.Reason += "; and " + lead + change
	default:
		v.State, v.Reason = health.Outdated, lead+change
	}
	return v
}

// running judges a workload as it is in the cluster.
func (j *judge) running(w *workload) health.Verdict {
	parts := []*workload{w}
	if w.isNF && !j.strict {
		parts = append(parts, j.deploymentsOf(w)...)
	}
	var rollouts []health.Deployment
	for _, part := range parts {
		switch {
		case part.fault != nil:
			first, _, _ := strings.Cut(part.fault.Error(), "\n")
			return health.Verdict{State: health.Unknown, Reason: first}
		case part.deleting:
			return health.Verdict{State: health.Missing, Reason: part.from.ID.String() + " is being deleted"}
		case !part.isNF:
			rollouts = append(rollouts, part.rollout)
		}
	}
	switch {
	case !w.isNF:
		return w.rollout.Verdict()
	case j.strict:
		return health.Strict(w.conditions)
	}
	v := health.Translated(w.provider, w.conditions, rollouts)
	switch {
	case v.State != health.Ready || rollouts != nil || !health.HasDeployment(w.provider):
	case !slices.ContainsFunc(j.workloads, func(w *workload) bool { return !w.isNF }):
		j.unchecked = true
	default:
		j.warnings = append(j.warnings, w.from.Errorf("", "has no Deployment in the dump, and counts as ready only on its operator's word; check that it has pods"))
	}
	return v
}
