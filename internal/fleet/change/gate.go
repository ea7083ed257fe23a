package change

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// Gate decides whether a run may make its changes.
type Gate struct {
	Old, New *Snapshot
	Prune    layout.Coverage
	// Output is the run's setting. OutputIsGiven is false if that is only the default.
	Output        string
	OutputIsGiven bool
	Scope         string
}

// Judge returns an error for each change that the settings do not allow, and a warning for each that may surprise.
func (g Gate) Judge(list List) krm.Results {
	var results krm.Results
	results.Add(krm.Error, g.checkRemovals(list))
	results.Add(krm.Error, g.checkSwitch(list))
	for _, c := range g.uncovered(list.Of(CutOff)) {
		results.Add(krm.Error, g.refuseCutOff(c))
	}
	if results.Failed() {
		return results
	}
	results.Add(krm.Warning, warnOfOrphans(list.Of(Orphaned)))
	if offer := g.offerRename(list); offer != "" {
		results.Add(krm.Warning, fmt.Errorf("packages go and others come, with new values; undo this run, and %s", offer))
	}
	results.Add(krm.Warning, warnOfRenamedClusters(list.Of(Renamed)))
	results.Add(krm.Warning, warnOfMoves(list.Of(Moved)))
	return results
}

func (g Gate) refuseCutOff(c Change) error {
	p, id := g.New.Packages[c.Name], topology.ID(c.Name.Package, c.Name.Cluster)
	if g.Scope == "" {
		return p.From.Errorf("", "gives %s no network in common with %s any more, and leaves it no peer; correct the networks of their interfaces, "+
			"or run once with prune=%s", id, c.Old, c.Name)
	}
	return p.Cluster.Errorf("metadata.labels", "has %s=%s, and %s is cut off from %s and left with no peer; correct the label or the networks of their interfaces, "+
		"or run once with prune=%s", g.Scope, p.Region, id, c.Old, c.Name)
}

func (g Gate) uncovered(list List) List {
	return slices.DeleteFunc(list, func(c Change) bool { return g.Prune.Covers(c.Name.Cluster, c.Name.Package) })
}

// checkRemovals wants prune for each package that would go, since a mistyped label must not take a site away.
func (g Gate) checkRemovals(list List) error {
	refused := g.uncovered(list.Of(Removed))
	if len(refused) == 0 {
		return nil
	}
	first, others := refused[0].Name, ""
	if len(refused) > 1 {
		others = ", and so would " + diag.Some(namesOf(refused[1:]), ", ")
	}
	advice := "check the labels and the selectors"
	if offer := g.offerRename(list); offer != "" {
		advice = offer + "; otherwise " + advice
	}
	return g.Old.Packages[first].From.Errorf("", "would be removed, since %s is no longer generated for cluster %s%s; %s, and if it is meant run once with prune=%s",
		first.Package, first.Cluster, others, advice, g.narrowest(list.Of(Removed)))
}

func (g Gate) checkSwitch(list List) error {
	switched := list.Of(Switched)
	if len(switched) == 0 || g.OutputIsGiven && len(g.uncovered(list.Of(Switched))) == 0 {
		return nil
	}
	used := "variants"
	if g.Output == used {
		used = "packages"
	}
	return g.Old.Packages[switched[0].Name].From.Errorf("", "would be removed, since output=%s writes the other form; give or store the output=%s that this fleet uses, "+
		"or to switch run once with output=%[1]s prune=true", g.Output, used)
}

func namesOf(list List) []string {
	names := make([]string, len(list))
	for i, c := range list {
		names[i] = c.Name.String()
	}
	return names
}

// narrowest returns a short value for prune that covers the removals and no package that stays.
func (g Gate) narrowest(removals List) string {
	const few = 5
	clusters, packages := g.New.names()
	count := map[string]int{}
	for _, c := range removals {
		count[c.Name.Package]++
	}
	var names []string
	for _, c := range removals {
		switch {
		case !packages[c.Name.Package] && count[c.Name.Package] > few:
			names = append(names, "*/"+c.Name.Package)
		case !clusters[c.Name.Cluster]:
			names = append(names, layout.WholeCluster(c.Name.Cluster))
		default:
			names = append(names, c.Name.String())
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ",")
}

func (s *Snapshot) names() (clusters, packages map[string]bool) {
	clusters, packages = map[string]bool{}, map[string]bool{}
	for name := range s.Packages {
		clusters[name.Cluster], packages[name.Package] = true, true
	}
	return clusters, packages
}

// offerRename returns the advice for a run in which something goes and something like it comes, or "".
func (g Gate) offerRename(list List) string {
	oldClusters, _ := g.Old.names()
	newClusters, newPackages := g.New.names()
	gone, come := map[string][]string{}, map[string][]string{} // clusters under "", and packages under their cluster
	for _, c := range list {
		switch {
		case c.Sort == Removed && !newClusters[c.Name.Cluster]:
			gone[""] = append(gone[""], c.Name.Cluster)
		case c.Sort == Removed:
			gone[c.Name.Cluster] = append(gone[c.Name.Cluster], c.Name.Package)
		case c.Sort == Added && !oldClusters[c.Name.Cluster]:
			come[""] = append(come[""], c.Name.Cluster)
		case c.Sort == Added:
			come[c.Name.Cluster] = append(come[c.Name.Cluster], c.Name.Package)
		}
	}
	var pairs []string
	for _, cluster := range slices.Sorted(maps.Keys(gone)) {
		from, to := slices.Compact(gone[cluster]), slices.Compact(come[cluster])
		switch {
		case len(to) == 0:
		case len(from) > 1 || len(to) > 1:
			return fmt.Sprintf("run once with rename=<old>:<new> to keep the values if any of %s was renamed to one of %s", diag.Some(from, ", "), diag.Some(to, ", "))
		case cluster != "" && newPackages[from[0]]:
			pairs = append(pairs, cluster+"/"+from[0]+":"+to[0])
		case !slices.Contains(pairs, from[0]+":"+to[0]):
			pairs = append(pairs, from[0]+":"+to[0])
		}
	}
	if pairs == nil {
		return ""
	}
	return "run once with rename=" + strings.Join(pairs, ",") + " to keep the values if that is a rename"
}

func warnOfOrphans(list List) error {
	if len(list) == 0 {
		return nil
	}
	var kinds []string
	for _, c := range list {
		kinds = append(kinds, c.Field)
	}
	return fmt.Errorf("the CustomResourceDefinitions (CRDs) of %s go with %s, and objects of those kinds stay; "+
		"Kubernetes deletes such objects with their definition, so keep it, or let another package deploy it",
		diag.List(kinds), diag.Some(slices.Compact(namesOf(list)), ", "))
}

func warnOfRenamedClusters(list List) error {
	var errs []error
	for _, c := range list {
		if c.Was.Cluster != c.Name.Cluster {
			errs = append(errs, fmt.Errorf("%s/%s is now %[1]s/%[3]s; repoint the cluster's GitOps agent or Porch repository there, "+
				"since it gets no change until then", layout.Sites, c.Was.Cluster, c.Name.Cluster))
		}
	}
	return errors.Join(errs...)
}

// warnOfMoves gives a line for each value, with the old and the new.
func warnOfMoves(list List) error {
	const most = 20
	var errs []error
	for _, c := range list[:min(len(list), most)] {
		errs = append(errs, fmt.Errorf("%s: %s changes from %s to %s", c.Name, c.Field, c.Old, c.New))
	}
	if len(list) > most {
		errs = append(errs, fmt.Errorf("and %d more values change; `specialize diff` lists them all", len(list)-most))
	}
	return errors.Join(errs...)
}
