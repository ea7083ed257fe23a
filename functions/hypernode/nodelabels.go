package hypernode

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/specialize/specialize/functions/hypernode/internal/fold"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// levelPrefix starts the labels that tell Kueue about a cabled fabric.
const levelPrefix = "topology.specialize.krm/"

// nodeLabels returns a label key for each tier, widest first, and the note that gives each node its values.
func (s *site) nodeLabels(name string, groups []fold.Group) (keys []string, note *krm.Object) {
	below := fold.NodesBelow(groups)
	have := map[string]map[string]string{}
	for _, node := range s.nodes {
		have[node.Name] = node.Labels
	}
	var entries []krm.Value
	var pending []string
	for _, t := range tiersOf(groups) {
		key := levelPrefix + cmp.Or(t.name, "tier-"+strconv.Itoa(t.number))
		keys = slices.Insert(keys, 0, key)
		s.addLevel(t.name, key)
		for _, g := range groups {
			nodes := nodesAt(t.number, g, groups, below)
			if len(nodes) == 0 {
				continue
			}
			entry := krm.Map().With("key", krm.Str(key)).With("value", krm.Str(g.Name))
			if g.Tier == t.number {
				entry.With("tier", krm.Int(g.Tier)).With("origin", krm.OptStr(g.Origin))
			}
			entries = append(entries, entry.With("nodes", krm.SeqOf(slices.Sorted(slices.Values(nodes)), krm.Str).Flow()))
			pending = append(pending, slices.DeleteFunc(slices.Clone(nodes), func(node string) bool { return have[node][key] == g.Name })...)
		}
	}
	if len(pending) > 0 && s.Only == "" {
		pending = slices.Compact(slices.Sorted(slices.Values(pending)))
		s.report(krm.Info, fmt.Errorf("apply the labels in NodeLabels %s, since no job is placed on a node without them (%s)",
			name, diag.Some(pending, ", ")))
	}
	note = krm.New(layout.NodeLabelsType(), name).SetAnnotation(krm.LocalConfig, "true")
	note.Get("spec", "labels").Set(krm.Seq(entries...))
	return keys, note
}

// nodesAt returns the nodes that get a group's name as their label of a tier. Kueue uses only nodes that have every
// level, so where a branch lacks the tier, its nearest group stands in: the one below, or else the one above.
func nodesAt(tier int, g fold.Group, groups []fold.Group, below map[string][]string) []string {
	if g.Tier > tier {
		return g.Nodes
	}
	if g.Tier < tier {
		isParent := func(other fold.Group) bool { return other.Tier <= tier && slices.Contains(other.Children, g.Name) }
		if slices.ContainsFunc(groups, isParent) {
			return nil
		}
	}
	return below[g.Name]
}

// groupsOfLabels reads the groups back from a note, whose entries are in the order of their tiers.
func groupsOfLabels(note *krm.Object) (groups []fold.Group) {
	top := map[string]string{} // the highest group so far of each node
	for _, entry := range note.Get("spec", "labels").Items() {
		if !entry.Get("tier").Exists() {
			continue
		}
		g := fold.Group{Name: entry.Get("value").Text(), Origin: entry.Get("origin").Text(), Tier: entry.Get("tier").Int()}
		for _, node := range entry.Get("nodes").Strings() {
			if child := top[node]; child == "" {
				g.Nodes = append(g.Nodes, node)
			} else {
				g.Children = append(g.Children, child)
			}
			top[node] = g.Name
		}
		g.Children = slices.Compact(slices.Sorted(slices.Values(g.Children)))
		groups = append(groups, g)
	}
	return groups
}
