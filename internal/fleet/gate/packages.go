package gate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/layout"
)

func (g Gate) refuseCutOff(c change.Change) error {
	p, id := g.New.Packages[c.Name], topology.ID(c.Name.Package, c.Name.Cluster)
	if g.Scope == "" {
		return p.From.Errorf("", "gives %s no network in common with %s any more, and leaves it no peer; correct the networks of their interfaces, "+
			"or run once with --prune=%s", id, c.Old, c.Name)
	}
	return p.Cluster.Errorf("metadata.labels", "has %s=%s, and %s is cut off from %s and left with no peer; correct the label or the networks of their interfaces, "+
		"or run once with --prune=%s", g.Scope, p.Region, id, c.Old, c.Name)
}

// checkRemovals wants --prune for each package that would go, since a mistyped label must not take a site away.
func (g Gate) checkRemovals(list change.List) error {
	refused := uncovered(list.Of(change.Removed), g.Prune)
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
	return g.Old.Packages[first].From.Errorf("", "would be removed, since %s is no longer generated for cluster %s%s; %s, and if it is meant run once with --prune=%s",
		first.Package, first.Cluster, others, advice, g.narrowest(list.Of(change.Removed)))
}

func (g Gate) checkSwitch(list change.List) error {
	switched := list.Of(change.Switched)
	if len(switched) == 0 || g.OutputIsGiven && len(uncovered(list.Of(change.Switched), g.Prune)) == 0 {
		return nil
	}
	used := "variants"
	if g.Output == used {
		used = "packages"
	}
	return g.Old.Packages[switched[0].Name].From.Errorf("", "would be removed, since output=%s writes the other form; give or store the output=%s that this fleet uses, "+
		"or to switch run once with output=%[1]s --prune=true", g.Output, used)
}

func namesOf(list change.List) []string {
	names := make([]string, len(list))
	for i, c := range list {
		names[i] = c.Name.String()
	}
	return names
}

// offerRename returns the advice for a run in which something goes and something like it comes, or "".
func (g Gate) offerRename(list change.List) string {
	oldClusters, _ := g.Old.Names()
	newClusters, newPackages := g.New.Names()
	gone, come := map[string][]string{}, map[string][]string{} // clusters under "", and packages under their cluster
	for _, c := range list {
		switch {
		case c.Sort == change.Removed && !newClusters[c.Name.Cluster]:
			gone[""] = append(gone[""], c.Name.Cluster)
		case c.Sort == change.Removed:
			gone[c.Name.Cluster] = append(gone[c.Name.Cluster], c.Name.Package)
		case c.Sort == change.Added && !oldClusters[c.Name.Cluster]:
			come[""] = append(come[""], c.Name.Cluster)
		case c.Sort == change.Added:
			come[c.Name.Cluster] = append(come[c.Name.Cluster], c.Name.Package)
		}
	}
	var pairs []string
	for _, cluster := range slices.Sorted(maps.Keys(gone)) {
		from, to := slices.Compact(gone[cluster]), slices.Compact(come[cluster])
		switch {
		case len(to) == 0:
		case len(from) > 1 || len(to) > 1:
			return fmt.Sprintf("run once with --rename=<old>:<new> to keep the values if any of %s was renamed to one of %s", diag.Some(from, ", "), diag.Some(to, ", "))
		case cluster != "" && newPackages[from[0]]:
			pairs = append(pairs, cluster+"/"+from[0]+":"+to[0])
		case !slices.Contains(pairs, from[0]+":"+to[0]):
			pairs = append(pairs, from[0]+":"+to[0])
		}
	}
	if pairs == nil {
		return ""
	}
	return "run once with --rename=" + strings.Join(pairs, ",") + " to keep the values if that is a rename"
}

func warnOfRenamedClusters(list change.List) error {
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
func warnOfMoves(list change.List) error {
	return eachOfTheFirst(list, "values change", func(c change.Change) error {
		return fmt.Errorf("%s: %s changes from %s to %s", c.Name, c.Field, c.Old, c.New)
	})
}
