package fleet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/fleet/output"
	"github.com/specialize/specialize/lib/krm"
)

// summary returns the closing line of a run.
func (r *run) summary(entries []*output.Entry) string {
	clusters := map[string]bool{}
	for _, e := range entries {
		clusters[e.Cluster] = true
	}
	packages := len(entries)
	for _, s := range r.unchangedSites() {
		clusters[s.cluster] = true
		packages += len(s.placements())
	}
	var added, changed, removed []string
	var planned, retired int
	for _, c := range r.changes {
		switch c.Sort {
		case change.Added:
			added = append(added, c.Name.String())
		case change.Edited:
			if c.Object == (krm.ID{}) {
				changed = append(changed, c.Name.String())
			}
		case change.Planned:
			planned++
		case change.Retired:
			retired++
		case change.Removed, change.Switched:
			removed = append(removed, c.Name.String())
		case change.Renamed:
			added, removed = append(added, c.Name.String()), append(removed, c.Was.String())
		}
	}
	return fmt.Sprintf("clusters: %d; packages: %d, with %s, %s, %s; plan entries: %d new, %d retired", len(clusters), packages,
		counted("added", added), counted("changed", changed), counted("removed", removed), planned, retired)
}

func counted(verb string, names []string) string {
	const few = 3
	if len(names) == 0 || len(names) > few {
		return fmt.Sprintf("%d %s", len(names), verb)
	}
	slices.Sort(names)
	return fmt.Sprintf("%d %s (%s)", len(names), verb, strings.Join(names, ", "))
}
