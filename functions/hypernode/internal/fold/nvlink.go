package fold

import (
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/hypernode/internal/labels"
	"github.com/specialize/specialize/internal/diag"
)

// NVLinkTier is the name of the tier that [Options.NVLink] adds.
const NVLinkTier = "nvlink"

// cliquePrefix starts the origin of a group of that tier, and the label's value follows.
const cliquePrefix = labels.Clique + "="

// addNVLink puts each NVLink domain below its leaf, and moves the switches up a tier. A tree has no room for a domain
// that spans leaves.
func (f *folder) addNVLink() {
	cliqueOf := map[string]string{}
	for _, node := range f.Nodes {
		cliqueOf[node.Name] = node.Labels[labels.Clique]
	}
	members, leafOf := map[string][]string{}, map[string]int{}
	var spanning []string
	for i, g := range f.Groups {
		for _, node := range g.Nodes {
			clique := cliqueOf[node]
			if clique == "" {
				continue
			}
			if leaf, seen := leafOf[clique]; seen && leaf != i {
				spanning = append(spanning, clique)
			}
			members[clique], leafOf[clique] = append(members[clique], node), i
		}
	}
	if len(spanning) > 0 {
		f.warnf("the tree has no tier for NVLink, since some domains span several leaves (%s); check the cables, and the Nodes' label %s",
			diag.List(spanning), labels.Clique)
	}
	if len(spanning) > 0 || len(members) == 0 {
		return
	}
	for i := range f.Groups {
		f.Groups[i].Tier++
		f.Groups[i].Nodes = slices.DeleteFunc(f.Groups[i].Nodes, func(node string) bool { return cliqueOf[node] != "" })
	}
	var domains []Group
	for _, clique := range slices.Sorted(maps.Keys(members)) {
		name := f.clean(NVLinkTier+"-"+clique, "")
		domains = append(domains, Group{Name: name, Origin: cliquePrefix + clique, Tier: 1, TierName: NVLinkTier, Nodes: members[clique]})
		leaf := &f.Groups[leafOf[clique]]
		leaf.Children = append(leaf.Children, name)
		slices.Sort(leaf.Children)
	}
	slices.SortFunc(domains, func(a, b Group) int { return strings.Compare(a.Name, b.Name) })
	f.Groups = append(domains, f.Groups...)
}

// WithoutNVLink gives the leaves their nodes back, by which a later fold knows them.
func WithoutNVLink(groups []Group) []Group {
	nodesOf := map[string][]string{}
	var switches []Group
	for _, g := range groups {
		if strings.HasPrefix(g.Origin, cliquePrefix) {
			nodesOf[g.Name] = g.Nodes
		} else {
			switches = append(switches, g)
		}
	}
	for i, g := range switches {
		switches[i].Children = nil
		for _, child := range g.Children {
			if nodes, isDomain := nodesOf[child]; isDomain {
				switches[i].Nodes = slices.Concat(switches[i].Nodes, nodes)
			} else {
				switches[i].Children = append(switches[i].Children, child)
			}
		}
	}
	return switches
}

// NodesBelow returns all the nodes of each group, by its name.
func NodesBelow(groups []Group) map[string][]string {
	below := make(map[string][]string, len(groups))
	for _, g := range slices.SortedStableFunc(slices.Values(groups), func(a, b Group) int { return a.Tier - b.Tier }) {
		nodes := slices.Clone(g.Nodes)
		for _, child := range g.Children {
			nodes = append(nodes, below[child]...)
		}
		below[g.Name] = nodes
	}
	return below
}
