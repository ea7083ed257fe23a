package fold

import (
	"fmt"
	"slices"

	"github.com/specialize/specialize/internal/diag"
)

// portsIn returns a host's ports on the leaves of its group.
func (net *fabric) portsIn(g *group, host int) []port {
	return slices.DeleteFunc(slices.Clone(net.ports[host]), func(p port) bool {
		_, inGroup := slices.BinarySearch(g.switches, p.to)
		return !inGroup
	})
}

// reportRails warns of hosts with fewer rails than is usual in their group, and of groups with fewer than in the fabric.
func (f *folder) reportRails(net *fabric, groups []*group) {
	rails, everywhere := make([]int, len(net.hosts)), map[int]int{}
	inGroup := make([]int, len(groups))
	for i, g := range groups {
		counts := map[int]int{}
		for _, host := range g.hosts {
			rails[host] = len(net.portsIn(g, host))
			counts[rails[host]]++
			everywhere[rails[host]]++
		}
		inGroup[i] = usual(counts)
	}
	inFabric := usual(everywhere)
	var lone, together []string
	for i, g := range groups {
		for _, host := range g.hosts {
			if rails[host] < inGroup[i] {
				lone = append(lone, fmt.Sprintf("%s (%d of %d)", net.hosts[host], rails[host], inGroup[i]))
			} else if rails[host] < inFabric {
				together = append(together, fmt.Sprintf("%s (%d of %d)", net.hosts[host], rails[host], inFabric))
			}
		}
	}
	if len(lone) > 0 {
		f.warnf("some hosts have fewer rails than their peers: %s; check their cables", diag.List(lone))
	}
	if len(together) > 0 {
		f.warnf("the hosts of a whole group have fewer rails than their peers: %s; check for a leaf that is down", diag.List(together))
	}
}

// usual returns the most common value, and of two such the greater.
func usual(counts map[int]int) (value int) {
	for v, n := range counts {
		if n > counts[value] || n == counts[value] && v > value {
			value = v
		}
	}
	return value
}
