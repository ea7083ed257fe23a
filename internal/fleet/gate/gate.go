// Package gate decides whether a run may leave its result. It reads the list of changes, and refuses those that lose
// something or that a cluster would not take, unless a flag names their package.
package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// Gate holds what a run's settings allow.
type Gate struct {
	Old, New        *change.Snapshot
	Prune, Recreate layout.Coverage
	// Output is the run's setting. OutputIsGiven is false if that is only the default.
	Output        string
	OutputIsGiven bool
	Scope         string
	// IsPreview is true if the changes are only shown, with the dangerous ones first.
	IsPreview bool
}

// Judge returns an error for each change that the settings do not allow, and a warning for each that may surprise.
func (g Gate) Judge(list change.List) krm.Results {
	var results krm.Results
	results.Add(krm.Error, g.checkRemovals(list))
	results.Add(krm.Error, g.checkSwitch(list))
	for _, c := range uncovered(list.Of(change.CutOff), g.Prune) {
		results.Add(krm.Error, g.refuseCutOff(c))
	}
	if !g.IsPreview {
		results.Add(krm.Error, refuseOrphans(list))
		results.Add(krm.Error, g.checkDeletions(list))
		results.Add(krm.Error, g.checkImmutables(list))
	}
	if results.Failed() {
		return results
	}
	if offer := g.offerRename(list); offer != "" && len(list.Of(change.Retired)) > 0 {
		results.Add(krm.Warning, fmt.Errorf("packages go and others come, with new values; undo this run, and %s", offer))
	}
	results.Add(krm.Warning, warnOfRenamedClusters(list.Of(change.Renamed)))
	results.Add(krm.Warning, warnOfMoves(list.Of(change.Moved)))
	results.Add(krm.Warning, warnOfDeletionsByHand(list.Of(change.Immutable)))
	return results
}

func uncovered(list change.List, by layout.Coverage) change.List {
	return slices.DeleteFunc(list, func(c change.Change) bool { return by.Covers(c.Name.Cluster, c.Name.Package) })
}

// narrowest returns a short value for a flag that covers the packages of the changes, and no other package that stays.
func (g Gate) narrowest(list change.List) string {
	const few = 5
	clusters, _ := g.New.Names()
	changed, count, spared := map[change.Name]bool{}, map[string]int{}, map[string]bool{}
	for _, c := range list {
		if !changed[c.Name] {
			changed[c.Name] = true
			count[c.Name.Package]++
		}
	}
	for name := range g.New.Packages {
		spared[name.Package] = spared[name.Package] || !changed[name]
	}
	var names []string
	for name := range changed {
		switch {
		case !spared[name.Package] && count[name.Package] > few:
			names = append(names, "*/"+name.Package)
		case !clusters[name.Cluster]:
			names = append(names, layout.WholeCluster(name.Cluster))
		default:
			names = append(names, name.String())
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ",")
}
