package fold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/topology"
)

// follow keeps the levels of a declared tree. Switches of one level that share a child are one group.
func (net *fabric) follow(leaves []*group) ([]*group, error) {
	groupOf, parentOf := make([]*group, len(net.switches)), map[*group]*group{}
	for _, g := range leaves {
		for _, s := range g.switches {
			groupOf[s] = g
		}
	}
	levels, err := net.levels(groupOf)
	if err != nil {
		return nil, err
	}
	all := leaves
	for _, level := range levels {
		joined, firstAbove := newSets(len(level)), map[*group]int{}
		var tops []*group
		for i, s := range level {
			for _, child := range net.links[s] {
				top := groupOf[child]
				for parentOf[top] != nil {
					top = parentOf[top]
				}
				if other, shared := firstAbove[top]; shared {
					joined.join(i, other)
				} else if top != nil {
					firstAbove[top], tops = i, append(tops, top)
				}
			}
		}
		children := make([][]*group, len(level))
		for _, top := range tops {
			at := joined.find(firstAbove[top])
			children[at] = append(children[at], top)
		}
		for i, s := range level {
			groupOf[s] = groupOf[level[joined.find(i)]]
			if groupOf[s] == nil {
				groupOf[s] = net.newGroup(s, nil, children[i])
				all = append(all, groupOf[s])
			}
			groupOf[s].switches = append(groupOf[s].switches, s)
			for _, child := range children[i] {
				parentOf[child] = groupOf[s]
			}
		}
	}
	return all, nil
}

// levels sorts the switches above the leaves by their height. Those with no host below them have none.
func (net *fabric) levels(leafGroup []*group) ([][]int, error) {
	height := make([]int, len(net.switches))
	for s, g := range leafGroup {
		if g != nil && len(net.links[s]) > 0 {
			return nil, fmt.Errorf("switch %s has both hosts and child switches; give its hosts a leaf switch of their own", net.switches[s].Name)
		} else if g != nil {
			height[s] = 1
		}
	}
	for changed := true; changed; {
		changed = false
		for s, children := range net.links {
			for _, child := range children {
				if height[child] >= maxTiers {
					return nil, tooDeep()
				} else if height[child] > 0 && height[child] >= height[s] {
					height[s], changed = height[child]+1, true
				}
			}
		}
	}
	levels := make([][]int, maxTiers+1)
	for s, h := range height {
		levels[h] = append(levels[h], s)
	}
	return levels[2:], nil
}

// domains takes groups that form a tree already, less those with no host below them.
func (f *folder) domains(domains []topology.Domain, nodeOf map[string]string) (all []*group, err error) {
	domains = slices.SortedFunc(slices.Values(domains), func(a, b topology.Domain) int {
		return cmp.Or(cmp.Compare(a.Tier, b.Tier), strings.Compare(a.ID, b.ID))
	})
	var faults diag.Faults
	byID, holder := map[string]*group{}, map[string]*group{}
	for _, d := range domains {
		if byID[d.ID] != nil || d.Tier < 1 {
			faults.Addf("the provider's domain %q repeats, or has a tier below 1; report that to its maker", d.ID)
		}
		name := cmp.Or(d.Name, d.ID)
		byID[d.ID] = &group{id: d.ID, label: name, origin: cmp.Or(d.Description, name), tier: d.Tier, tierName: d.TierName}
	}
	for _, d := range domains {
		g := byID[d.ID]
		for _, host := range slices.Sorted(slices.Values(d.Hosts)) {
			if node := nodeOf[host]; node == "" || holder[node] == g || !f.Switches.picks(g.label, g.origin) {
				continue
			} else if other := holder[node]; other != nil {
				faults.Addf("node %s is claimed by both %s and %s; take it out of one", node, other.origin, g.origin)
			} else {
				holder[node], g.nodes = g, append(g.nodes, node)
			}
		}
		if len(g.nodes)+len(g.children) == 0 {
			continue
		}
		if parent := byID[d.Parent]; d.Parent != "" && (parent == nil || parent.tier <= g.tier) {
			faults.Addf("the parent of the provider's domain %q is missing, or not of a higher tier; report that to its maker", d.ID)
		} else if d.Parent != "" {
			parent.children = append(parent.children, g)
		}
		all = append(all, g)
	}
	return all, faults.Err()
}
