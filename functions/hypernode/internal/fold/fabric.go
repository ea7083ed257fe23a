package fold

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/specialize/specialize/lib/topology"
)

// fabric is the part of a graph that counts. Switches and hosts are numbered in the order of their names, so that
// nothing depends on the order of a capture.
type fabric struct {
	switches []topology.Switch
	hosts    []string
	links    [][]int  // by switch: its neighbours, or in a declared tree its children
	hostsOn  [][]int  // by switch
	ports    [][]port // by host
}

type port struct {
	to      int
	adapter string
}

func (f *folder) fabricOf(g topology.Graph, nodeOf map[string]string) *fabric {
	net := &fabric{switches: f.switchesOf(g), hosts: slices.Compact(slices.Sorted(maps.Values(nodeOf)))}
	switchAt, hostAt := make(map[string]int, len(net.switches)), make(map[string]int, len(net.hosts))
	for i, s := range net.switches {
		switchAt[s.ID] = i
	}
	for i, host := range net.hosts {
		hostAt[host] = i
	}

	net.links, net.hostsOn, net.ports = make([][]int, len(net.switches)), make([][]int, len(net.switches)), make([][]port, len(net.hosts))
	for _, l := range g.Links {
		from, hasFrom := switchAt[l.From]
		if to, hasTo := switchAt[l.To]; hasFrom && hasTo && from != to {
			net.links[from] = append(net.links[from], to)
			if !g.Declared {
				net.links[to] = append(net.links[to], from)
			}
		}
	}
	for _, p := range g.Ports {
		host, hasHost := hostAt[nodeOf[p.Host]]
		if to, hasSwitch := switchAt[p.Switch]; hasHost && hasSwitch && f.Adapters.picks(p.Adapter) {
			net.ports[host], net.hostsOn[to] = append(net.ports[host], port{to, p.Adapter}), append(net.hostsOn[to], host)
		}
	}
	for s := range net.switches {
		net.links[s], net.hostsOn[s] = sortedSet(net.links[s]), sortedSet(net.hostsOn[s])
	}
	for host, ports := range net.ports {
		slices.SortFunc(ports, func(a, b port) int { return cmp.Or(a.to-b.to, strings.Compare(a.adapter, b.adapter)) })
		net.ports[host] = slices.Compact(ports)
	}
	return net
}

func (f *folder) switchesOf(g topology.Graph) []topology.Switch {
	byID := map[string]topology.Switch{}
	order := func(a, b topology.Switch) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.ID, b.ID), strings.Compare(a.Description, b.Description))
	}
	for _, s := range g.Switches {
		s.Name = cmp.Or(s.Name, s.ID)
		s.Description = cmp.Or(s.Description, s.Name)
		if other, twice := byID[s.ID]; !twice || order(s, other) < 0 {
			byID[s.ID] = s
		}
	}
	mention := func(id string) {
		if _, listed := byID[id]; !listed {
			byID[id] = topology.Switch{ID: id, Name: id, Description: id}
		}
	}
	for _, p := range g.Ports {
		mention(p.Switch)
	}
	for _, l := range g.Links {
		mention(l.From)
		mention(l.To)
	}
	maps.DeleteFunc(byID, func(_ string, s topology.Switch) bool { return !f.Switches.picks(s.Name, s.Description, s.ID) })
	return slices.SortedFunc(maps.Values(byID), order)
}

// newGroup returns a group that is named after the given switch.
func (net *fabric) newGroup(after int, switches []int, children []*group) *group {
	s := net.switches[after]
	g := &group{id: s.ID, label: s.Name, origin: s.Description, tier: 1, switches: switches, children: children}
	for _, child := range children {
		g.tier = max(g.tier, child.tier+1)
	}
	if names := [...]string{"leaf", "spine", "core"}; g.tier <= len(names) {
		g.tierName = names[g.tier-1]
	} else {
		g.tierName = "tier-" + strconv.Itoa(g.tier)
	}
	return g
}

// railGroups makes tier 1: leaves that share a host are one group.
func (net *fabric) railGroups(isLeaf []bool) (groups []*group) {
	rails, leafOf := newSets(len(net.switches)), make([]int, len(net.hosts))
	for host, ports := range net.ports {
		leafOf[host] = none
		for _, p := range ports {
			if !isLeaf[p.to] {
				continue
			} else if leafOf[host] != none {
				rails.join(leafOf[host], p.to)
			}
			leafOf[host] = p.to
		}
	}
	byLeast := make([]*group, len(net.switches))
	for s, leaf := range isLeaf {
		if least := rails.find(s); leaf && least == s {
			byLeast[s] = net.newGroup(s, []int{s}, nil)
			groups = append(groups, byLeast[s])
		} else if leaf {
			byLeast[least].switches = append(byLeast[least].switches, s)
		}
	}
	for host, leaf := range leafOf {
		if leaf != none {
			g := byLeast[rails.find(leaf)]
			g.nodes, g.hosts = append(g.nodes, net.hosts[host]), append(g.hosts, host)
		}
	}
	return groups
}

func (net *fabric) switchNames(switches []int) []string {
	names := make([]string, len(switches))
	for i, s := range switches {
		names[i] = net.switches[s].Name
	}
	return names
}
